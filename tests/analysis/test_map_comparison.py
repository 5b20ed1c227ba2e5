import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.analysis.map_comparison import MEANINGS, compare_map
from tests import brute_force
from tests.networks import random_evidence, random_network

S = ["s0", "s1"]


def test_three_different_answers():
    b, h = Node.chance("B", S, ["A"], [[0.1, 0.9], [0.55, 0.45]]), Node.chance("H", S, ["A"], [[0.6, 0.4], [0.9, 0.1]])
    comparison = compare_map(Network([Node.chance("A", S, table=[0.4, 0.6]), b, h]), ["A", "B"])
    assert list(comparison.answers) == list(MEANINGS)
    assert comparison.grid().rows == [
        ("A", "s1", "s0", "s1", "differs"),
        ("B", "s0", "s1", "s1", "differs"),
        ("P(these states | e)", "0.33", "0.36", "0.27", ""),
    ]
    assert comparison.mpe.probability == pytest.approx(0.297)


@pytest.mark.parametrize("seed", range(30))
def test_each_probability_agrees_with_brute_force(seed):
    net = random_network(seed, zeros=0.05, deterministic=0.1)
    evidence, targets = random_evidence(net, seed, kinds=("likelihood", "do")), list(net.nodes)[:5]
    table = brute_force.posterior(net, targets, evidence)
    for answer in compare_map(net, targets, evidence).answers.values():
        cell = tuple(net.nodes[name].index(answer.assignment[name]) for name in targets)
        assert answer.probability == pytest.approx(table[cell])


def test_an_mpe_that_is_too_large_is_left_out(monkeypatch):
    monkeypatch.setattr("bnstudio.limits.MAX_SEARCH_OPERATIONS", 0)
    roots = [Node.chance(f"r{i}", S, table=[0.4, 0.6]) for i in range(32)]
    pairs = [Node.chance(f"p{i}_{j}", S, [f"r{i}", f"r{j}"]) for i in range(32) for j in range(i)]
    comparison = compare_map(Network(roots + pairs), ["r0"], order="min-fill")
    assert isinstance(comparison.too_large, bn.TooLarge)
    assert comparison.grid().rows[0] == ("r0", "s1", "s1", "")


@pytest.mark.parametrize("targets", [None, ["n1", "n4"]])
def test_an_engine_gives_the_same_comparison(targets):
    net, evidence = random_network(3, zeros=0, deterministic=0), {"n2": "s0"}
    expected, found = (compare_map(model, targets, evidence) for model in (net, bn.Engine(net)))
    for key, answer in expected.answers.items():
        assert found.answers[key].assignment == answer.assignment
        assert found.answers[key].probability == pytest.approx(answer.probability)
