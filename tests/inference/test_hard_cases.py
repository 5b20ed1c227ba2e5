"""Inputs that break other tools, put to every exact engine."""

import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node

S = ["s0", "s1"]
NOISY = [[0.8, 0.2], [0.3, 0.7]]


class Elimination:
    def __init__(self, method="max-sum", **options):
        self.method, self.options = method, options

    def belief(self, net, name, evidence=None):
        return bn.query(net, [name], evidence, **self.options).table.tolist()

    def log_evidence(self, net, evidence=None):
        return bn.map_query(net, [], evidence, method=self.method, **self.options).log_joint

    def mpe(self, net, evidence=None):
        return bn.map_query(net, None, evidence, method=self.method, **self.options)


class JunctionTree:
    def belief(self, net, name, evidence=None):
        return bn.Engine(net).beliefs(evidence).array(name).tolist()

    def log_evidence(self, net, evidence=None):
        return bn.Engine(net).beliefs(evidence).log_evidence

    def mpe(self, net, evidence=None):
        return bn.Engine(net).mpe(evidence)


class JunctionTreeForOneTarget(JunctionTree):
    def belief(self, net, name, evidence=None):
        return bn.Engine(net).beliefs(evidence, [name]).array(name).tolist()


ENGINES = {
    "elimination": Elimination(),
    "unpruned max-product": Elimination("max-product", prune=False, order="min-weight"),
    "junction tree": JunctionTree(),
    "junction tree, one target": JunctionTreeForOneTarget(),
}


@pytest.fixture(params=ENGINES)
def engine(request):
    return ENGINES[request.param]


def root(name, *table):
    return Node.chance(name, S, table=table or [0.5, 0.5])


def copy(name, parent, fidelity=1.0):
    return Node.chance(name, S, [parent], [[fidelity, 1 - fidelity], [1 - fidelity, fidelity]])


def chain(length):
    return Network([root("n0"), *(copy(f"n{i}", f"n{i - 1}", 0.999) for i in range(1, length))])


def noisy_pair():
    return Network([root("A", 0.3, 0.7), Node.chance("B", S, ["A"], NOISY)])


def assert_every_query_raises(engine, error, net, name, evidence, match=None):
    with pytest.raises(error, match=match):
        engine.belief(net, name, evidence)
    with pytest.raises(error, match=match):
        engine.mpe(net, evidence)


@pytest.mark.parametrize(
    ("fidelity", "belief", "log_evidence"), [(0.6, 9 / 13, -1427.036313), (0.9, 81 / 82, -2406.429261)]
)
def test_two_thousand_findings(engine, fidelity, belief, log_evidence):
    net = Network([root("class"), *(copy(f"c{i}", "class", fidelity) for i in range(2000))])
    evidence = {f"c{i}": "s1" if i <= 1000 else "s0" for i in range(2000)}
    assert engine.belief(net, "class", evidence)[1] == pytest.approx(belief, abs=1e-9)
    best = engine.mpe(net, evidence)
    assert best.assignment == {"class": "s1"}
    assert best.probability == pytest.approx(belief, abs=1e-9)
    assert best.log_evidence == pytest.approx(log_evidence, abs=1e-6)


def test_a_chain_of_three_thousand(engine):
    assert engine.belief(chain(3000), "n0", {"n2999": "s1"})[1] == pytest.approx(0.501234421, abs=1e-9)


def test_the_mpe_of_a_chain(engine):
    best = engine.mpe(chain(40), {"n39": "s1"})
    assert best.assignment == {f"n{i}": "s1" for i in range(39)}
    assert best.probability == pytest.approx(0.961732, abs=1e-6)


@pytest.mark.parametrize("target", ["A", "B"])
@pytest.mark.parametrize("finding", ["s1", {"s1"}, {"s0": 0, "s1": 2}])
def test_a_finding_of_probability_zero(engine, target, finding):
    net = Network([root("A", 1, 0), Node.chance("B", S, ["A"], NOISY)])
    assert_every_query_raises(engine, bn.ImpossibleEvidence, net, target, {"A": finding})


@pytest.mark.parametrize("asked", [Node.chance("Q", S, ["A"], NOISY), root("Q")])
@pytest.mark.parametrize("copier", [copy("B", "A"), Node.deterministic("B", S, ["A"], S)])
def test_pruning_hides_no_clash(engine, asked, copier):
    net = Network([root("A"), asked, copier, copy("C", "B")])
    for evidence in ({"A": "s0", "B": "s1"}, {"A": "s0", "C": "s1"}):
        assert_every_query_raises(engine, bn.ImpossibleEvidence, net, "Q", evidence)


def test_map_mpe_and_likeliest_states_differ(engine):
    b, h = Node.chance("B", S, ["A"], [[0.1, 0.9], [0.55, 0.45]]), Node.chance("H", S, ["A"], [[0.6, 0.4], [0.9, 0.1]])
    net = Network([root("A", 0.4, 0.6), b, h])
    marginal, whole = bn.map_query(net, ["A", "B"]), engine.mpe(net)
    assert (marginal.assignment, marginal.probability) == ({"A": "s0", "B": "s1"}, pytest.approx(0.36))
    assert (whole.assignment, whole.probability) == ({"A": "s1", "B": "s0", "H": "s0"}, pytest.approx(0.297))
    assert [np.argmax(engine.belief(net, name)) for name in "AB"] == [1, 1]


def test_seventy_single_state_parents(engine):
    parents = [Node.chance(f"p{i}", ["only"], table=[1]) for i in range(70)]
    net = Network([*parents, Node.chance("X", S, [p.name for p in parents], [0.3, 0.7])])
    assert engine.belief(net, "X") == pytest.approx([0.3, 0.7])
    assert engine.belief(net, "p3", {"X": "s0"}) == [1]
    assert engine.mpe(net).assignment == {**{p.name: "only" for p in parents}, "X": "s1"}


def test_several_components(engine):
    net = noisy_pair().with_nodes(root("C", 0.1, 0.9), copy("D", "C", 0.8), root("lone", 0.25, 0.75))
    evidence = {"B": "s1", "D": "s0"}
    assert math.exp(engine.log_evidence(net, evidence)) == pytest.approx(0.55 * 0.26)
    assert engine.belief(net, "A", evidence)[1] == pytest.approx(0.49 / 0.55)
    assert engine.belief(net, "lone", evidence) == pytest.approx([0.25, 0.75])


def test_an_empty_network(engine):
    assert engine.log_evidence(Network()) == 0
    best = engine.mpe(Network())
    assert (best.assignment, best.probability) == ({}, 1)


def test_asking_about_an_observed_node(engine):
    assert engine.belief(noisy_pair(), "B", {"B": "s1"}) == [0, 1]


@pytest.mark.parametrize("weights", [(1, 4), (0.2, 0.8)])
def test_a_likelihood(engine, weights):
    evidence = {"B": dict(zip(S, weights, strict=True))}
    assert engine.belief(noisy_pair(), "A", evidence)[1] == pytest.approx(0.818868, abs=1e-6)


@pytest.mark.parametrize("weights", [(-1, 4), (math.nan, 1), (0, 0)])
def test_a_bad_likelihood(engine, weights):
    evidence = {"B": dict(zip(S, weights, strict=True))}
    assert_every_query_raises(engine, bn.EvidenceError, noisy_pair(), "A", evidence, "'B'")


def test_identical_tables_both_count(engine):
    net = noisy_pair().with_nodes(Node.chance("C", S, ["A"], NOISY))
    assert engine.belief(net, "A", {"B": "s1", "C": "s1"})[1] == pytest.approx(0.343 / (0.343 + 0.012))


@pytest.mark.parametrize("row", [(0.3, 0.4), (1.2, -0.2), (math.nan, 0.5)])
def test_a_bad_row(engine, row):
    net = Network([root("A"), Node.chance("B", S, ["A"], [[0.5, 0.5], row])])
    assert_every_query_raises(engine, bn.UnfinishedModel, net, "A", None, r"'B'.*row 2 \(A = s1\)")


def test_a_name_is_never_a_position(engine):
    net = Network([Node.chance("A", ["1", "2"], table=[0.5, 0.5])])
    assert_every_query_raises(engine, bn.EvidenceError, net, "A", {"A": "0"}, "'1', '2'")


def test_an_intervention_overrides_a_zero_and_tells_nothing_of_causes(engine):
    net = Network([root("A", 1, 0), copy("B", "A"), Node.chance("C", S, ["B"], NOISY)])
    assert engine.belief(net, "A", {"B": bn.do("s1")}) == [1, 0]
    assert engine.belief(net, "C", {"B": bn.do("s1")}) == pytest.approx([0.3, 0.7])
