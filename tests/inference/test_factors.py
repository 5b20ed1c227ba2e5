import numpy as np
import pytest

from bnstudio import Network, Node
from bnstudio.inference.factors import factorize, is_chained, node_arrays
from tests import brute_force
from tests.networks import random_network


@pytest.mark.parametrize("seed", range(25))
def test_the_factors_multiply_to_the_joint(seed):
    net = random_network(seed, size=8, noisy=0.7, max_parents=7)
    parts = factorize(net)
    operands = []
    for name, node in net.nodes.items():
        for scope, array in zip(parts.scopes[name], node_arrays(node), strict=True):
            assert array.shape == tuple(parts.sizes[v] for v in scope)
            assert array.min() >= 0
            operands += [array, list(scope)]
    own = [v for v in parts.index.values() if parts.sizes[v] > 1]
    assert np.allclose(np.einsum(*operands, own, optimize="greedy"), brute_force.joint(net).squeeze())


def test_a_wide_noisy_or_stays_small():
    causes = [Node.chance(f"c{i}", ["yes", "no"], table=[0.1, 0.9]) for i in range(100)]
    net = Network([*causes, Node.noisy_max("e", ["yes", "no"], [c.name for c in causes], [0.5] * 100)])
    assert is_chained(net.nodes["e"])
    assert max(map(len, factorize(net).scopes["e"])) == 3
