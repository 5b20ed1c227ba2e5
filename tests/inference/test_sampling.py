import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.inference import sampling
from bnstudio.inference.sampling import forward_sample
from tests import brute_force
from tests.networks import random_evidence, random_network, restaurant

YES_NO = ["yes", "no"]
COUNT = 20_000


def assert_drawn_from(codes, expected):
    counts = np.zeros(expected.shape)
    np.add.at(counts, tuple(codes), 1)
    assert not counts[expected == 0].any()
    assert (np.abs(counts - COUNT * expected) <= 5 * np.sqrt(COUNT * expected) + 3).all()


def random_case(seed):
    net = random_network(seed, noisy=0.5, max_parents=6)
    return net, random_evidence(net, seed, count=seed % 4)


@pytest.mark.parametrize("seed", range(40))
def test_samples_follow_the_whole_posterior(seed):
    net, evidence = random_case(seed)
    joint = brute_force.joint(net, evidence)
    if joint.sum() == 0:
        with pytest.raises(bn.ImpossibleEvidence):
            forward_sample(net, COUNT, evidence)
    else:
        assert_drawn_from(forward_sample(net, COUNT, evidence, seed=seed).values(), joint / joint.sum())


@pytest.mark.parametrize("width", [9, 16, 37])
def test_nodes_with_many_states(width):
    rng = np.random.default_rng(width)
    rows = rng.random((2, width)) * (rng.random((2, width)) < 0.6)
    child = Node.chance("B", map(str, range(width)), ["A"], rows / rows.sum(1, keepdims=True))
    net = Network([Node.chance("A", YES_NO, table=[0.4, 0.6]), child])
    assert_drawn_from(forward_sample(net, COUNT).values(), brute_force.joint(net))


def test_a_wide_noisy_or_is_never_expanded():
    causes = [Node.chance(f"c{i}", YES_NO, table=[0.02, 0.98]) for i in range(100)]
    net = Network([*causes, Node.noisy_max("e", YES_NO, [c.name for c in causes], [0.5] * 100, 0.1)])
    absent = 0.9 * 0.99**100
    assert_drawn_from([forward_sample(net, COUNT)["e"]], np.array([1 - absent, absent]))
    estimate = bn.approximate_beliefs(net, {"e": "yes"}, samples=5000)
    assert math.exp(estimate.log_evidence) == pytest.approx(1 - absent, abs=0.02)


def test_the_seed_decides():
    first, again, other = (forward_sample(restaurant(), 50, seed=seed)["Q"].tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_odd_counts():
    assert forward_sample(restaurant(), 0)["N"].shape == (0,)
    assert forward_sample(restaurant(), 1, {"N": "low"})["N"].tolist() == [0]
    assert forward_sample(Network(), 5) == {}
    with pytest.raises(bn.ModelError, match="whole number"):
        forward_sample(restaurant(), -1)
    with pytest.raises(bn.TooLarge):
        forward_sample(restaurant(), 10**12)


@pytest.mark.parametrize("seed", range(40))
def test_estimates_lie_within_their_errors(seed):
    net, evidence = random_case(seed)
    total = brute_force.joint(net, evidence).sum()
    if total == 0:
        with pytest.raises(bn.ImpossibleEvidence):
            bn.approximate_beliefs(net, evidence, samples=100)
        return
    estimate = bn.approximate_beliefs(net, evidence, samples=COUNT, seed=seed)
    exact = np.concatenate([brute_force.posterior(net, [name], evidence) for name in net.nodes])
    assert (np.abs(estimate.flat - exact) <= 5 * estimate.errors + 1e-12).all()
    assert estimate.error < 0.05
    assert estimate.log_evidence == pytest.approx(math.log(total), abs=5 / math.sqrt(estimate.effective_samples))
    assert repr(estimate).startswith("Approximate")


def test_guides_help_and_the_error_tells(monkeypatch):
    roots = [Node.chance(f"r{i}", YES_NO, table=[0.5, 0.5]) for i in range(60)]
    signs = [Node.chance(f"s{i}", YES_NO, [f"r{i}"], [[0.99, 0.01], [0.01, 0.99]]) for i in range(60)]
    net, evidence = Network(roots + signs), {sign.name: "yes" for sign in signs}
    assert bn.approximate_beliefs(net, evidence, samples=1000)["r0"]["yes"] == pytest.approx(0.99, abs=0.02)
    monkeypatch.setattr(sampling, "guides", lambda situation: {})
    assert bn.approximate_beliefs(net, evidence, samples=1000).error > 0.2


def test_rare_findings_are_not_called_impossible(monkeypatch):
    cause = Node.chance("A", YES_NO, table=[1e-12, 1 - 1e-12])
    net = Network([cause, Node.deterministic("B", YES_NO, ["A"], YES_NO)])
    assert bn.approximate_beliefs(net, {"B": "yes"}, samples=100)["A"]["yes"] == 1
    monkeypatch.setattr(sampling, "guides", lambda situation: {})
    with pytest.raises(bn.EvidenceError, match="possible, with probability 1e-12"):
        bn.approximate_beliefs(net, {"B": "yes"}, samples=100)
    assert not forward_sample(net, 10, {"B": "yes"})["A"].any()
