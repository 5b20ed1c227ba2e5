import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.inference import execution
from bnstudio.inference.planning import ORDERS
from tests import brute_force
from tests.networks import random_evidence, random_network, restaurant

YES_NO = ["yes", "no"]


@pytest.mark.parametrize("order", [*ORDERS, ["Q", "C", "L"], ["L", "C", "Q"], ["C"], []])
def test_the_restaurant_under_every_order(order):
    assert bn.query(restaurant(), ["N"], order=order).table == pytest.approx([0.4452, 0.5548])
    assert bn.query(restaurant(), "N", {"L": "good"}, order=order).table == pytest.approx([0.312, 0.688])


@pytest.mark.parametrize("seed", range(300))
def test_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    net = random_network(seed, size=9, zeros=0.3, max_parents=5 if seed % 3 else 2)
    evidence = random_evidence(net, seed, count=seed % 6)
    names = rng.permutation(list(net.nodes)).tolist()
    targets = names[: rng.integers(4)]
    expected = brute_force.marginal(net, targets, evidence)
    for order, prune in [("auto", True), (ORDERS[seed % 5], False), (names[::-1][: seed % 10], True)]:
        if expected.sum() == 0:
            with pytest.raises(bn.ImpossibleEvidence):
                bn.query(net, targets, evidence, order=order, prune=prune)
        else:
            found = bn.query(net, targets, evidence, order=order, prune=prune)
            assert found.table.shape == expected.shape
            assert np.allclose(found.table, expected / expected.sum(), rtol=1e-10, atol=0)


@pytest.mark.parametrize("in_logs", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_products_formed_in_blocks_and_as_matrices_give_the_same(seed, in_logs, monkeypatch):
    monkeypatch.setattr(execution, "BLOCK_CELLS", 8 if seed % 2 else 256)
    monkeypatch.setattr(execution, "_MATRIX_CELLS", 0)
    net = random_network(seed, size=11, max_parents=5)
    targets = list(net.nodes)[:4]
    run = execution.execute(bn.plan(net, targets, order=list(net.nodes), prune=False), in_logs=in_logs)
    assert np.allclose(run.normalized(), brute_force.posterior(net, targets).squeeze())


@pytest.mark.parametrize("weights", [(1e300, 4e300), (1e-300, 4e-300)])
def test_likelihoods_of_any_scale(weights):
    names = ["A", "B", "C"]
    net = Network(Node.chance(name, YES_NO, table=[0.5, 0.5]) for name in names)
    evidence = {name: dict(zip(YES_NO, weights, strict=True)) for name in names}
    assert bn.query(net, ["A"], evidence, prune=False).table == pytest.approx([0.2, 0.8])


def test_a_noisy_or_with_a_hundred_parents():
    causes = [Node.chance(f"c{i}", YES_NO, table=[0.02, 0.98]) for i in range(100)]
    net = Network([*causes, Node.noisy_max("e", YES_NO, [c.name for c in causes], [0.5] * 100, 0.1)])
    expected = 0.02 * (1 - 0.9 * 0.5 * 0.99**99) / (1 - 0.9 * 0.99**100)
    assert bn.query(net, ["c7"], {"e": "yes"})["yes"] == pytest.approx(expected)


def test_a_pruned_part_that_is_too_large_does_not_stop_a_query():
    rng = np.random.default_rng(0)
    causes = [f"c{i}" for i in range(60)]
    signs = [Node.noisy_max(f"s{i}", YES_NO, rng.permutation(causes)[:20].tolist(), [0.5] * 20) for i in range(60)]
    net = Network([*(Node.chance(name, YES_NO, table=[0.3, 0.7]) for name in [*causes, "lone"]), *signs])
    assert bn.query(net, ["lone"], {sign.name: "yes" for sign in signs})["yes"] == pytest.approx(0.3)


def test_too_large_gives_the_figure_and_the_nodes():
    net = Network(Node.chance(f"n{i}", YES_NO, table=[0.5, 0.5]) for i in range(40))
    with pytest.raises(bn.TooLarge, match="8 TB") as error:
        bn.query(net, list(net.nodes))
    assert error.value.nodes == tuple(net.nodes)
    with pytest.raises(bn.TooLarge, match="8 TB"):
        bn.query(net, list(net.nodes), dict.fromkeys(net.nodes, "yes"))


def test_can_be_cancelled():
    net = Network(Node.chance(f"n{i}", YES_NO, table=[0.5, 0.5]) for i in range(22))
    monitor = bn.Monitor(lambda what, fraction: monitor.cancel())
    with monitor, pytest.raises(bn.Cancelled):
        bn.query(net, list(net.nodes))
