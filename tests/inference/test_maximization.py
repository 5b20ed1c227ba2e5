import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node, limits
from bnstudio.inference import beam, bounding
from bnstudio.inference.maximization import METHODS, explanations
from bnstudio.inference.planning import ORDERS, quick_plan
from bnstudio.inference.question import Situation, pose
from tests import brute_force
from tests.networks import random_evidence, random_network, restaurant

YES_NO = ["yes", "no"]


@pytest.mark.parametrize("method", METHODS)
def test_the_restaurant(method):
    net = restaurant()
    assert bn.map_query(net, ["N"], method=method).assignment == {"N": "high"}
    assert bn.map_query(net, ["N"], {"L": "bad"}, method=method).assignment == {"N": "low"}
    tied = bn.map_top(net, None, None, 2, method=method)
    assert {tuple(each.assignment.values()) for each in tied} == {
        ("bad", "normal", "high", "low"),
        ("good", "normal", "high", "high"),
    }
    assert [each.probability for each in tied] == pytest.approx([0.108, 0.108])
    assert bn.map_query(net, method=method).assignment == tied[0].assignment


@pytest.mark.parametrize("method", METHODS)
def test_rounding_does_not_break_a_tie(method):
    net = Network([Node.chance("A", ["a", "b", "c", "d"], table=[0.2, 0.3, 0.1 + 0.2, 0.2])])
    assert bn.map_query(net, method=method).assignment == {"A": "b"}


def random_question(seed):
    net = random_network(seed, size=8, noisy=0.4, max_parents=6)
    evidence = random_evidence(net, seed, count=seed % 4)
    return net, evidence, list(net.nodes)[seed % 5 :][:4] if seed % 2 else None


def assert_are_the_best(found, count, net, evidence):
    targets = list(found[0].assignment)
    table = brute_force.marginal(net, targets, evidence)
    expected = np.sort(table[table > 0])[::-1][:count]
    assert [math.exp(each.log_joint) for each in found] == pytest.approx(expected, rel=1e-9)
    assert [each.probability for each in found] == pytest.approx(expected / table.sum(), rel=1e-9)
    cells = [tuple(net.nodes[name].index(each.assignment[name]) for name in targets) for each in found]
    assert [table[cell] for cell in cells] == pytest.approx(expected, rel=1e-9)
    assert len(set(cells)) == len(cells)


@pytest.mark.parametrize("seed", range(120))
def test_agrees_with_brute_force(seed):
    net, evidence, targets = random_question(seed)
    if brute_force.joint(net, evidence).sum() == 0:
        with pytest.raises(bn.ImpossibleEvidence):
            bn.map_query(net, targets, evidence)
        return
    for method in METHODS:
        found = bn.map_query(net, targets, evidence, method=method, order=ORDERS[seed % 5])
        assert_are_the_best([found], 1, net, evidence)
    observed = Situation.of(net, evidence).findings.observed
    assert list(found.assignment) == (targets or [name for name in net.nodes if name not in observed])
    ranked = bn.map_top(net, targets, evidence, 30, order=list(net.nodes), prune=seed % 3 > 0)
    assert_are_the_best(ranked, 30, net, evidence)


@pytest.mark.parametrize("seed", range(60))
def test_branch_and_bound_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(bounding, "_POSTPONED_CELLS", 1 if seed % 4 < 2 else 64)
    net, evidence, targets = random_question(seed)
    question = pose(Situation.of(net, evidence), targets, maximize=True)
    count = 1 + seed % 3 * 6
    found = bounding.bounded_search(question, count)
    if brute_force.joint(net, evidence).sum() == 0:
        assert found == []
    else:
        assert_are_the_best(explanations(question, found), count, net, evidence)


@pytest.mark.parametrize("seed", range(60))
def test_the_beam_agrees_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(beam, "_FIRST_CELLS", 1)
    monkeypatch.setattr(beam, "_FIRST_WIDTH", 0)
    net, evidence, targets = random_question(seed)
    question = pose(Situation.of(net, evidence), targets, maximize=True)
    count = 1 + seed % 3 * 6
    found = beam.beam_search(quick_plan(question), count, math.inf)
    if brute_force.joint(net, evidence).sum() == 0:
        assert found == []
    else:
        assert_are_the_best(explanations(question, found), count, net, evidence)


def test_the_beam_answers_past_the_memory_limit(monkeypatch):
    net = random_network(1, size=70, zeros=0, deterministic=0, noisy=0, max_parents=5)
    expected = bn.map_top(net, None, None, 3, order=bn.plan(net, None, order="search").order)
    monkeypatch.setenv("BNSTUDIO_MEMORY_GB", "0.05")
    assert not bn.plan(net, None).affordable
    assert [each.assignment for each in bn.map_top(net, None, None, 3)] == [each.assignment for each in expected]
    assert bn.Engine(net).mpe().log_joint == pytest.approx(expected[0].log_joint)


def wide_noisy_or(priors, strengths):
    causes = [Node.chance(f"c{i}", YES_NO, table=[p, 1 - p]) for i, p in enumerate(priors)]
    return Network([*causes, Node.noisy_max("e", YES_NO, [cause.name for cause in causes], strengths)])


def test_a_noisy_or_with_forty_parents():
    rng = np.random.default_rng(0)
    priors, strengths = rng.uniform(0.01, 0.1, 40), rng.uniform(0.5, 0.9, 40)
    net = wide_noisy_or(priors, strengths)
    # With causes this rare, the best explanations have one cause each.
    single = np.prod(1 - priors) * priors / (1 - priors) * strengths
    for targets in (None, list(net.nodes)[:40]):
        found = bn.map_top(net, targets, {"e": "yes"}, 3)
        for each, cause in zip(found, np.argsort(-single)[:3], strict=True):
            assert [name for name, state in each.assignment.items() if state == "yes"] == [f"c{cause}"]
            assert each.probability == pytest.approx(single[cause] / (1 - np.prod(1 - priors * strengths)))


def test_forty_equal_parents_tie_without_trouble():
    found = bn.map_query(wide_noisy_or([0.3] * 40, [0.5] * 40), None, {"e": "yes"})
    assert found.log_joint == pytest.approx(math.log(0.7**39 * 0.3 * 0.5))


def test_a_search_that_runs_out_is_too_large(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCH_OPERATIONS", 10**6)
    with pytest.raises(bn.TooLarge, match="TB of memory"):
        bn.map_query(wide_noisy_or([0.3] * 40, [0.5] * 40), None, {"e": "yes"})


def test_asking_for_more_than_there_are():
    assert sum(each.probability for each in bn.map_top(restaurant(), None, None, 10**12)) == pytest.approx(1)
    with pytest.raises(bn.TooLarge, match="explanations"):
        bn.map_top(wide_noisy_or([0.3] * 40, [0.5] * 40), None, None, 10**12)


def test_bad_arguments_are_named():
    with pytest.raises(bn.ModelError, match="Did you mean 'max-product'"):
        bn.map_query(restaurant(), method="maxproduct")
    with pytest.raises(bn.ModelError, match="from 1 up"):
        bn.map_top(restaurant(), None, None, 0)


def test_a_wide_noisy_or_in_a_large_network():
    rows = [[0.9, 0.1], [0.2, 0.8]]
    tail = [Node.chance(f"t{i}", YES_NO, [f"t{i - 1}" if i else "c0"], rows) for i in range(600)]
    found = bn.map_query(wide_noisy_or([0.3] * 40, [0.5] * 40).with_nodes(*tail), None, {"e": "yes"})
    assert {name for name, state in found.assignment.items() if state == "no"} == {f"c{i}" for i in range(1, 40)}
    assert found.log_joint == pytest.approx(math.log(0.7**39 * 0.3 * 0.5 * 0.9**600))


def test_a_marginal_map_of_a_hundred_children():
    children = [Node.chance(f"x{i}", YES_NO, ["h"], [[0.9, 0.1], [0.2, 0.8]]) for i in range(100)]
    net = Network([Node.chance("h", YES_NO, table=[0.1, 0.9]), *children])
    found = bn.map_query(net, [child.name for child in children])
    assert set(found.assignment.values()) == {"yes"}
    assert found.probability == pytest.approx(0.1 * 0.9**100 + 0.9 * 0.2**100)
