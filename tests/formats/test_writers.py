import dataclasses
import itertools
import re

import numpy as np
import pytest
from hypothesis import given

import bnstudio as bn
from bnstudio.formats.identifiers import Naming
from bnstudio.formats.placement import Page, fitted_picture
from bnstudio.model.diagram import node_size
from bnstudio.model.distributions import Table
from tests import brute_force
from tests.formats.models import AWKWARD, SUFFIXES, awkward_networks, farm, furnished
from tests.networks import random_network


@pytest.fixture(scope="module")
def through(tmp_path_factory):
    """The network as it comes back from a format, and the notices of its export."""
    folder = tmp_path_factory.mktemp("exports")

    def run(net, suffix):
        notices = bn.save(net, folder / f"model.{suffix}")
        return bn.load(folder / f"model.{suffix}"), " ".join(notices)

    return run


@pytest.mark.parametrize("suffix", SUFFIXES)
@given(net=awkward_networks())
def test_awkward_names_and_tiny_numbers(through, suffix, net):
    back, notices = through(net, suffix)
    renamed = dict(zip(net.nodes, back.nodes, strict=True))
    for old, new in zip(net.nodes.values(), back.nodes.values(), strict=True):
        assert new.parents == tuple(map(renamed.get, old.parents))
        assert new.rows.tolist() == old.rows.tolist()
        assert (new.name, new.states) == (old.name, old.states) or notices
        if suffix != "uai" and old.name.isprintable():
            assert new.title == old.name


@pytest.mark.parametrize("suffix", SUFFIXES[:-1])
@pytest.mark.parametrize("seed", range(6))
def test_every_kind_of_node_keeps_its_beliefs(through, suffix, seed):
    net = random_network(seed, noisy=0.3)
    back, _ = through(net, suffix)
    for name, node in net.nodes.items():
        found = dict(zip(back.nodes[name].states, brute_force.posterior(back, [name]), strict=True))
        assert [found[state] for state in node.states] == pytest.approx(brute_force.posterior(net, [name]))


@pytest.mark.parametrize(
    ("suffix", "kept"),
    [
        ("bif", "findings"),
        ("xmlbif", "findings"),
        ("net", "intervals"),
        ("xdsl", "colours canvas groups cases deterministic noisy-MAX"),
        ("dne", "findings intervals colours canvas deterministic"),
    ],
)
def test_each_thing_is_kept_or_named_as_lost(through, suffix, kept):
    net = furnished()
    back, notices = through(net, suffix)
    soil = back.nodes["Soil"]
    assert (back.name, back.notes, soil.label, soil.notes) == (
        net.name,
        net.notes,
        "Soil type",
        net.nodes["Soil"].notes,
    )
    shifts = {tuple(np.subtract(back.diagram.positions[name], at)) for name, at in net.diagram.positions.items()}
    assert len(shifts) == 1
    survived = {
        "findings": back.evidence == {"Mud": "yes"},
        "intervals": back.nodes["Rain"].intervals == net.nodes["Rain"].intervals,
        "colours": back.diagram.colors == net.diagram.colors,
        "canvas": back.diagram.notes == net.diagram.notes,
        "groups": back.diagram.groups == net.diagram.groups,
        "cases": back.cases == (dataclasses.replace(net.cases[0], expectations=()),),
        "deterministic": back.nodes["Mud"].distribution == net.nodes["Mud"].distribution,
        "noisy-MAX": back.nodes["Rot"].distribution == net.nodes["Rot"].distribution,
    }
    assert {thing for thing, same in survived.items() if same} == set(kept.split())
    lost = notices.replace("negative findings", "").replace("muted findings", "")
    assert {thing for thing in survived if thing not in lost} == set(kept.split())
    assert all(thing in notices for thing in ("muted", "likelihoods", "formulas", "locks", "expectations"))


def test_a_noisy_or_stays_one_in_genie(through):
    causes = [bn.Node.chance(f"c{index}", ["no", "yes"], table=[0.5, 0.5]) for index in range(40)]
    effect = bn.Node.noisy_max("e", ["no", "yes"], [cause.name for cause in causes], [0.25] * 40, 0.125)
    back, notices = through(bn.Network([effect, *causes]), "xdsl")
    node = back.nodes["e"]
    assert list(back.nodes)[-1] == "e" and node.states == ("yes", "no") and "reordered in: e" in notices
    assert node.distribution.links[0].tolist() == [[0, 1], [0.25, 0.75]]


def test_uai_findings_go_beside_it_and_do_not_linger(through):
    assert through(farm().replace(evidence={"Rain": "high"}), "uai")[0].evidence == {"1": "2"}
    assert through(farm(), "uai")[0].evidence == {}


def test_a_cell_without_a_number_stops_an_export_and_leaves_the_old_file(tmp_path):
    net = farm().with_nodes(dataclasses.replace(farm().nodes["Soil"], distribution=Table([[np.nan, 1]])))
    (tmp_path / "a.bif").write_text("old")
    with pytest.raises(bn.UnfinishedModel, match="Soil"):
        bn.save(net, tmp_path / "a.bif")
    assert (tmp_path / "a.bif").read_text() == "old"


def test_identifiers_are_legal_distinct_and_telling():
    names = [*AWKWARD, "a b", "a_b", "<5", ">5", "-1", "x" * 40, "x" * 41]
    legal = dict(zip(names, Naming(longest=30).legalise(names, "s"), strict=True))
    assert len(set(legal.values())) == len(names)
    assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,29}", name) for name in legal.values())
    assert [legal[name] for name in ("a_b", "<5", ">5", "-1", "größe")] == ["a_b", "lt_5", "gt_5", "minus_1", "grosse"]


@pytest.mark.parametrize(("seed", "extent"), [(0, 1), (1, 300), (2, 3000), (3, 300)])
def test_imported_nodes_never_overlap(seed, extent):
    net, rng = random_network(seed, size=40), np.random.default_rng(seed)
    points = [(name, tuple(extent * rng.random(2))) for name in net.nodes]
    positions, _ = fitted_picture(net, [Page(dict(points[:30])), Page(dict(points[30:]))])
    assert positions.keys() == net.nodes.keys()
    for a, b in itertools.combinations(net.nodes, 2):
        room = np.add(node_size(net.nodes[a]), node_size(net.nodes[b])) / 2
        assert (np.abs(np.subtract(positions[a], positions[b])) >= room).any()
