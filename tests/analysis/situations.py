"""Seeded random questions whose findings are possible."""

from tests import brute_force
from tests.networks import random_evidence, random_network


def situations(count, **shape):
    """(network, target, findings); the target may have a finding itself."""
    for seed in range(count):
        net = random_network(seed, **shape)
        evidence = random_evidence(net, seed, seed % 5)
        if brute_force.joint(net, evidence).any():
            yield net, next(iter(net.nodes)), evidence
