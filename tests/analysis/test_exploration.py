"""Impact, information and arc strength against enumeration."""

import itertools
import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio.analysis import impact
from tests import brute_force
from tests.analysis.situations import situations
from tests.networks import restaurant


@pytest.mark.parametrize("retractions_per_gradient", [0, 1000], ids=["by gradients", "one by one"])
def test_impact_is_the_answer_without_each_finding(monkeypatch, retractions_per_gradient):
    monkeypatch.setattr(impact, "_RETRACTIONS_PER_GRADIENT", retractions_per_gradient)
    for net, target, evidence in itertools.chain(situations(60), situations(60, zeros=0, deterministic=0.05)):
        result = bn.finding_impact(net, target, "s0", evidence)
        assert {each.node for each in result.impacts} == set(evidence)
        changes = [abs(each.change or 0) for each in result.impacts]
        assert changes == sorted(changes, reverse=True)
        now = brute_force.marginal(net, [target], evidence)
        for each in result.impacts:
            rest = brute_force.marginal(net, [target], {n: f for n, f in evidence.items() if n != each.node})
            if not rest.any():
                assert each.without is None
                continue
            assert list(each.without.values()) == pytest.approx(rest / rest.sum())
            if all(part[0] and part[1:].any() for part in (now, rest)):
                likelihood_ratio = (now[0] / rest[0]) / (now[1:].sum() / rest[1:].sum())
                assert each.weight == pytest.approx(math.log2(likelihood_ratio), abs=1e-9)


def test_impact_among_two_thousand_findings():
    children = [bn.Node.chance(f"x{i}", ["s0", "s1"], ["C"], [[0.6, 0.4], [0.4, 0.6]]) for i in range(2000)]
    net = bn.Network([bn.Node.chance("C", ["s0", "s1"], table=[0.5, 0.5]), *children])
    result = bn.finding_impact(net, "C", evidence={f"x{i}": "s1" if i <= 1000 else "s0" for i in range(2000)})
    assert (result.state, result.belief["s1"]) == ("s1", pytest.approx(9 / 13))
    weights = {each.node: each.weight for each in result.impacts}
    assert (weights["x0"], weights["x1999"]) == pytest.approx((math.log2(1.5), -math.log2(1.5)))


def test_ranking_is_by_mutual_information():
    for net, target, evidence in situations(80):
        ranking = bn.rank_observations(net, target, evidence)
        assert list(ranking.bits.values()) == sorted(ranking.bits.values(), reverse=True)
        assert set(ranking.bits) == net.nodes.keys() - {target} - bn.bayes_ball(net, [], evidence).observed
        for name, bits in ranking.bits.items():
            pair = brute_force.posterior(net, [target, name], evidence)
            product = np.outer(pair.sum(axis=1), pair.sum(axis=0))
            assert bits == pytest.approx(pair[pair > 0] @ np.log2(pair[pair > 0] / product[pair > 0]), abs=1e-12)
            assert bool(ranking.outcomes(name)) == (bits > 0)
            for outcome, column in zip(ranking.outcomes(name), pair.T, strict=False):
                assert outcome.probability == pytest.approx(column.sum())
                after = list(outcome.belief.values()) if outcome.belief else None
                assert after == (pytest.approx(column / column.sum()) if column.any() else None)


def test_a_copy_of_a_very_rare_target_tells_all():
    net = bn.Network(
        [
            bn.Node.chance("Fault", ["yes", "no"], table=[1e-20, 1]),
            bn.Node.deterministic("Copy", ["yes", "no"], ["Fault"], ["yes", "no"]),
            bn.Node.chance("Other", ["yes", "no"], table=[0.5, 0.5]),
        ]
    )
    ranking = bn.rank_observations(bn.Engine(net), "Fault")
    assert (ranking.share("Copy"), ranking.share("Other")) == (pytest.approx(1, rel=0.03), 0)
    assert list(bn.rank_observations(net, "Fault", candidates=["Other"]).bits) == ["Other"]


def test_arc_strengths_by_their_definition():
    for net, _, evidence in situations(40, noisy=0):
        strengths = bn.arc_strengths(net, evidence)
        assert set(strengths) == set(net.arcs)
        cut = bn.bayes_ball(net, [], evidence).intervened
        for parent, child in net.arcs:
            node = net.nodes[child]
            others = [name for name in node.parents if name != parent]
            table = np.moveaxis(node.table, node.parents.index(parent), -2)
            expected = sum(
                weight * max(np.abs(a - b).max() for a, b in itertools.product(table[context], repeat=2))
                for context, weight in np.ndenumerate(brute_force.posterior(net, others, evidence))
            )
            assert strengths[parent, child] == pytest.approx(0 if child in cut else expected)


def test_an_arc_into_a_noisy_or_has_the_strength_of_its_link():
    causes = [bn.Node.chance(name, ["yes", "no"], table=[0.1, 0.9]) for name in "AB"]
    net = bn.Network([*causes, bn.Node.noisy_max("E", ["yes", "no"], ["A", "B"], [0.8, 0.3], 0.01)])
    assert dict(bn.arc_strengths(net)) == pytest.approx({("A", "E"): 0.8, ("B", "E"): 0.3})


@pytest.mark.parametrize(
    "analyse",
    [
        lambda net, evidence: bn.finding_impact(net, "N", evidence=evidence),
        lambda net, evidence: bn.rank_observations(net, "N", evidence),
        lambda net, evidence: bn.sensitivity(net, "N", evidence=evidence),
        bn.arc_strengths,
        bn.conflict_measure,
    ],
)
def test_every_analysis_refuses_bad_findings_and_can_be_cancelled(analyse):
    net = restaurant().with_nodes(bn.Node.chance("Apart", ["yes", "no"], table=[0, 1]))
    with pytest.raises(bn.ImpossibleEvidence):
        analyse(net, {"Apart": "yes"})
    with pytest.raises(bn.EvidenceError, match="Did you mean 'good'"):
        analyse(net, {"L": "god"})
    with bn.Monitor() as monitor, pytest.raises(bn.Cancelled):
        monitor.cancel()
        analyse(net, {"L": "good"})
