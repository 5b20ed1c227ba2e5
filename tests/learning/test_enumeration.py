import numpy as np
import pytest

import bnstudio as bn
from bnstudio.learning import enumeration
from bnstudio.learning.batches import Batches
from tests import brute_force
from tests.networks import random_network


@pytest.mark.parametrize("lookups", [2, 10_000], ids=["partly by the engine", "all listed"])
@pytest.mark.parametrize("seed", range(8))
def test_expected_counts_agree_with_the_joint_table(monkeypatch, seed, lookups):
    monkeypatch.setattr(enumeration, "_LOOKUPS_PER_NODE", lookups)
    net, rng = random_network(seed, zeros=0.1, noisy=0), np.random.default_rng(seed)
    nodes = list(net.nodes.values())
    records = np.array([rng.integers(len(node.states), size=30) for node in nodes]).T
    records[rng.random(records.shape) < 0.5] = -1
    weights = rng.integers(1, 5, 30).astype(float)
    counts, log_evidence = Batches(net, 30).expected_counts(records, weights, list(net.nodes), "")

    cases = [{node.name: node.states[c] for node, c in zip(nodes, row, strict=True) if c >= 0} for row in records]
    chances = np.array([brute_force.joint(net, case).sum() for case in cases])
    assert np.exp(log_evidence) == pytest.approx(chances)
    for node in nodes:
        family = [*node.parents, node.name]
        expected = sum(weights[i] * brute_force.posterior(net, family, cases[i]) for i in np.flatnonzero(chances))
        assert counts[node.name].ravel() == pytest.approx(expected.ravel())


def test_a_blank_with_very_many_findings_does_not_underflow():
    signs = (bn.Node.chance(f"S{i}", ["a", "b"], ["C"], table=[0.01, 0.99, 0.01, 0.99]) for i in range(400))
    net = bn.Network([bn.Node.chance("C", ["x", "y"], table=[0.25, 0.75]), *signs])
    counts, log_evidence = enumeration.Enumerator(net).expected_counts(np.array([[-1] + [0] * 400]), np.ones(1), ["C"])
    assert counts["C"][0] == pytest.approx([0.25, 0.75]) and log_evidence[0] == pytest.approx(400 * np.log(0.01))
