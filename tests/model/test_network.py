import itertools
import pickle

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.model.problems import require_finished
from tests import brute_force
from tests.networks import random_network, restaurant

YES_NO = ["yes", "no"]


def test_tables_have_one_axis_for_each_parent_and_are_read_only():
    net = restaurant()
    assert net.nodes["C"].table[1, 2, 0] == 0.2
    assert brute_force.posterior(net, ["N"]) == pytest.approx([0.4452, 0.5548])
    with pytest.raises(ValueError, match="read-only"):
        net.nodes["C"].table[0, 0, 0] = 1


def test_a_callers_array_is_copied():
    numbers = np.array([0.2, 0.8])
    net = bn.Network([bn.Node.chance("A", YES_NO, table=numbers)])
    numbers[0] = 0.5
    assert net.nodes["A"].table.tolist() == [0.2, 0.8]


def test_a_transposed_table_is_refused():
    with pytest.raises(bn.ModelError, match=r"needs 3 rows of 2 numbers"):
        bn.Network([bn.Node.chance("A", list("abc")), bn.Node.chance("B", YES_NO, ["A"], np.full((2, 3), 0.5))])


def test_a_cycle_is_named():
    with pytest.raises(bn.ModelError, match="A → B → C → A"):
        bn.Network(bn.Node.chance(name, YES_NO, [parent]) for name, parent in ["AC", "BA", "CB"])


def test_an_edit_shares_what_it_left_alone():
    net = restaurant()
    moved = net.replace(diagram=bn.Diagram({"L": (1, 2)}))
    assert moved.nodes is net.nodes
    refilled = net.with_nodes(bn.Node.chance("L", ["bad", "good"], table=[0.5, 0.5]))
    assert refilled.dag is net.dag
    assert refilled.nodes["C"] is net.nodes["C"]


@pytest.mark.parametrize("seed", range(5))
def test_networks_pickle(seed):
    net = random_network(seed).replace(cases=[bn.Case("c", {"n0": "s0"}, ["P(n1 = s0) > 60%"])])
    copy = pickle.loads(pickle.dumps(net))
    assert copy == net
    assert not any(node.table.flags.writeable for node in copy.nodes.values())


def test_noisy_or_has_its_closed_form():
    causes = [bn.Node.chance("A", YES_NO), bn.Node.chance("B", ["no", "yes"])]
    net = bn.Network([*causes, bn.Node.noisy_max("E", ["absent", "present"], ["A", "B"], [0.8, 0.5], leak=0.1)])
    assert net.nodes["E"].table[..., 0] == pytest.approx(0.9 * np.outer([0.2, 1], [1, 0.5]))


@pytest.mark.parametrize("seed", range(5))
def test_noisy_max_is_the_strongest_of_independent_causes(seed):
    for node in random_network(seed, deterministic=0, noisy=1).nodes.values():
        noisy, expected = node.distribution, np.zeros(node.table.shape)
        for row in np.ndindex(node.parent_sizes):
            causes = [noisy.leak, *(link[state] for link, state in zip(noisy.links, row, strict=True))]
            for caused in itertools.product(noisy.ranking, repeat=len(causes)):
                chance = np.prod([cause[state] for cause, state in zip(causes, caused, strict=True)])
                expected[(*row, min(caused, key=noisy.ranking.index))] += chance
        assert node.table == pytest.approx(expected)


@pytest.mark.parametrize(
    ("row", "fault"), [([0.3, 0.4], "sums to 0.7"), ([1.2, -0.2], "negative"), ([np.nan, 0.5], "not a number")]
)
def test_a_bad_row_is_legal_but_stops_inference(row, fault):
    net = bn.Network([bn.Node.chance("A", YES_NO), bn.Node.chance("B", YES_NO, ["A"], [[0.5, 0.5], row])])
    assert [(p.node, p.row, p.blocks_inference) for p in bn.problems(net)] == [("B", 1, True), ("A", 0, False)]
    with pytest.raises(bn.UnfinishedModel, match=rf"'B'.*row 2 \(A = no\).*{fault}"):
        require_finished(net)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"Dice": "0"}, "Its states are '1', '2'"),
        ({"Dice": 1}, "no state 1"),
        ({"dise": "1"}, "Did you mean 'Dice'"),
        ({"Dice": {"1": -1, "2": 1}}, "'Dice'"),
        ({"Dice": {"1": np.nan, "2": 1}}, "'Dice'"),
        ({"Dice": {"1": 0, "2": 0}}, "only zero"),
        ({"Dice": {"1": 1}}, "no weight for its state '2'"),
        ({"Dice": set()}, "every state"),
    ],
)
def test_findings_that_do_not_fit_are_explained(evidence, message):
    with pytest.raises(bn.EvidenceError, match=message):
        bn.Network([bn.Node.chance("Dice", ["1", "2"])], evidence=evidence)


def test_a_number_finds_its_interval():
    net = bn.Network([bn.Node.chance("Age", ["young", "old"], intervals=[(0, 40), (40, 120)])])
    assert [net.checked_findings({"Age": age})["Age"] for age in (39.9, "40", 120)] == ["young", "old", "old"]
    with pytest.raises(bn.EvidenceError, match="none of the intervals"):
        net.checked_findings({"Age": -1})
