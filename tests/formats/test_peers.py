"""pgmpy and pyAgrum check the order of our tables, where they are installed."""

import dataclasses
import itertools
import sys

import numpy as np
import pytest

import bnstudio as bn
from tests.formats.models import farm, furnished


def cells(net):
    """Each probability, under the states of its whole family."""
    for name, node in net.nodes.items():
        family = (*node.parents, name)
        combinations = itertools.product(*(net.nodes[member].states for member in family))
        for states, probability in zip(combinations, node.rows.flat, strict=True):
            yield name, dict(zip(family, states, strict=True)), probability


def tiny():
    """With a tiny number, and notes that trip up simple readers. pyAgrum cannot read a quotation mark in NET."""
    soil = dataclasses.replace(furnished().nodes["Soil"], notes="The probability of a variable;\na = 100% {x}")
    return furnished().with_nodes(soil, bn.Node.chance("Hail", ["no", "yes"], table=[1e-30, 1]))


# pyAgrum reverses the parents in XDSL and UAI.
@pytest.mark.parametrize("suffix", ["bif", "bifxml", "net", None])
def test_pyagrum_reads_our_tables(tmp_path, suffix):
    agrum = pytest.importorskip("pyagrum")
    if suffix:
        bn.save(tiny(), tmp_path / f"a.{suffix}")
    model = agrum.loadBN(str(tmp_path / f"a.{suffix}")) if suffix else bn.to_pyagrum(tiny())
    for name, states, probability in cells(tiny()):
        assert model.cpt(name)[states] == pytest.approx(probability, rel=1e-6, abs=0)


@pytest.mark.parametrize("reader", ["BIF", "XMLBIF", "NET", "XDSL", None])
def test_pgmpy_reads_our_tables(tmp_path, reader):
    readers = pytest.importorskip("pgmpy.readwrite")
    if reader:
        bn.save(tiny(), path := tmp_path / f"a.{reader}")
    model = getattr(readers, f"{reader}Reader")(str(path)).get_model() if reader else bn.to_pgmpy(tiny())
    for name, states, probability in cells(tiny()):
        if reader == "XDSL" and name in ("Mud", "Rot", "Dry", "Hail"):
            continue
        assert model.get_cpds(name).get_value(**states) == pytest.approx(probability, rel=1e-12, abs=0)


def test_from_pgmpy_follows_each_tables_own_order_of_states():
    models, factors = pytest.importorskip("pgmpy.models"), pytest.importorskip("pgmpy.factors.discrete")
    model = models.DiscreteBayesianNetwork([(1, "b")])
    model.add_cpds(
        factors.TabularCPD(1, 3, [[0.2], [0.3], [0.5]], state_names={1: ["x", "y", "z"]}),
        factors.TabularCPD("b", 2, [[0.1, 0.2, 0.3], [0.9, 0.8, 0.7]], [1], [3], {"b": [0, 1], 1: ["z", "x", "y"]}),
    )
    node = bn.from_pgmpy(model).nodes["b"]
    assert (node.parents, node.states, node.rows[:, 0].tolist()) == (("1",), ("0", "1"), [0.2, 0.3, 0.1])
    assert bn.from_pgmpy(bn.to_pgmpy(farm())) == farm()


def test_from_pyagrum():
    model = pytest.importorskip("pyagrum").fastBN("a{x|y|z}->c{u|v}<-b[4]")
    for name, states, probability in cells(bn.from_pyagrum(model)):
        assert model.cpt(name)[states] == probability
    assert bn.from_pyagrum(bn.to_pyagrum(farm())) == farm()


def test_a_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyagrum", None)
    with pytest.raises(bn.Error, match="pip install pyagrum"):
        bn.to_pyagrum(farm())


def test_to_networkx():
    graph = bn.to_networkx(furnished())
    assert set(graph.edges) == set(furnished().arcs)
    assert graph.nodes["Soil"]["label"] == "Soil type"
    assert np.array_equal(graph.nodes["Mud"]["pos"], (250, -300))
