"""The chain rule from the factors of a noisy-MAX node back to its parameters."""

import numpy as np

from bnstudio.inference.factors import is_chained, normalized
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.node import Node


def parameter_gradient(node: Node, gradient: np.ndarray) -> np.ndarray:
    """`gradient` is with respect to the node's factors, laid end to end. Other kinds of node need no change."""
    if not isinstance(node.distribution, NoisyMax):
        return gradient
    noisy = node.distribution.with_parameters(normalized(node.distribution.parameters))
    states = len(noisy.leak)
    strength = -np.argsort(noisy.ranking)
    so_far, caused = np.indices((states, states))
    stronger = np.where(strength[so_far] > strength[caused], so_far, caused)

    def step_back(before: np.ndarray, link: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From the gradient of the rows that take in one more link, those of the rows before and of the link."""
        by_pair = after.reshape(len(before), len(link), states)[..., stronger]
        return np.einsum("rpij,pj->ri", by_pair, link), np.einsum("rpij,ri->pj", by_pair, before)

    if is_chained(node):
        starts = [noisy.leak[None], *[np.eye(states)] * (len(noisy.links) - 1)]
        ends = np.cumsum([len(start) * link.size for start, link in zip(starts, noisy.links, strict=True)])
        steps = list(map(step_back, starts, noisy.links, np.split(gradient, ends[:-1])))
        return np.vstack([*(of_link for _, of_link in steps), steps[0][0]])
    of_links = []
    for count in reversed(range(len(noisy.links))):
        before = NoisyMax(noisy.links[:count], noisy.leak, noisy.ranking).expand(states)
        gradient, of_link = step_back(before, noisy.links[count], gradient)
        of_links.append(of_link)
    return np.vstack([*reversed(of_links), gradient.reshape(1, states)])
