"""Drawing nodes' states, parents first, for many samples at once."""

from collections.abc import Container, Mapping

import numpy as np

from bnstudio import progress
from bnstudio.inference.execution import log
from bnstudio.inference.factors import is_chained, node_arrays, normalized
from bnstudio.inference.question import Situation
from bnstudio.model.distributions import Function, NoisyMax
from bnstudio.model.node import Node

Codes = Mapping[str, np.ndarray]  # each node's state index in every sample
CODE = np.int16  # holds limits.MAX_STATES

_COUNTED_STATES = 8
_UNGUIDED = 0.2


def draw_rows(weights: np.ndarray, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A state from each of the given rows of weights, by inverting their running sums. Weight 0 is never drawn."""
    if len(weights) > len(rows):
        weights, rows = weights[rows], np.arange(len(rows))
    edges = weights.cumsum(1)
    edges /= edges[:, -1:].copy()
    chance, width = rng.random(len(rows)), edges.shape[1]
    if width <= _COUNTED_STATES:
        states = np.zeros(len(rows), CODE)
        for column in edges.T[:-1]:
            states += chance >= (column[0] if len(column) == 1 else column.take(rows))
        return states
    # A binary search in every row at once.
    flat, start = edges.ravel(), rows * width
    at, left = start.copy(), width
    while left > 1:
        half = left // 2
        at += half * (chance >= flat.take(at + (half - 1)))
        left -= half
    return (at - start).astype(CODE)


def draw_node(node: Node, codes: Codes, count: int, rng: np.random.Generator) -> np.ndarray:
    """A node's states, given its parents' codes."""
    distribution = node.distribution
    if isinstance(distribution, Function):
        return distribution.outcomes.astype(CODE).take(_row_numbers(node, codes, count))
    if isinstance(distribution, NoisyMax) and is_chained(node):
        ranking = list(distribution.ranking)
        strongest = draw_rows(distribution.leak[None, ranking], np.zeros(count, np.intp), rng)
        for parent, link in zip(node.parents, distribution.links, strict=True):
            progress.check()
            np.minimum(strongest, draw_rows(link[:, ranking], codes[parent].astype(np.intp), rng), out=strongest)
        return np.array(ranking, CODE).take(strongest)
    return draw_rows(node.rows, _row_numbers(node, codes, count), rng)


def weighted_batch(
    situation: Situation, tables: Container[str], guides: Mapping[str, np.ndarray], count: int, rng: np.random.Generator
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Samples of some nodes that agree with the findings, and the logarithm of each sample's weight.

    Without guides this is likelihood weighting (Shachter and Peot, 1990). The nodes' other parents must be observed.
    """
    net, findings = situation
    codes = {name: np.full(count, state, CODE) for name, state in findings.observed.items()}
    log_weights = np.zeros(count)
    for name in net.dag.order:
        if name not in tables:
            continue
        progress.check()
        node = net.nodes[name]
        if name in findings.observed:
            chances, rows = _distributions(node, codes, count)
            log_weights += log(chances[:, findings.observed[name]]).take(rows)
        elif name in findings.likelihoods or name in guides:
            chances, rows = _distributions(node, codes, count)
            if name in findings.likelihoods:
                likelihood = findings.likelihoods[name]
                chances = chances * (likelihood / likelihood.max())
                log_weights += np.log(likelihood.max())
            proposal = _proposal(chances, guides.get(name, 1.0))
            codes[name] = states = draw_rows(proposal, rows, rng)
            cells = rows * len(node.states) + states
            log_weights += log(chances.take(cells) / proposal.take(cells))
        else:
            codes[name] = draw_node(node, codes, count, rng)
    return codes, log_weights


def _proposal(chances: np.ndarray, guide: np.ndarray | float) -> np.ndarray:
    """Rows to draw from. A share of each is left unguided, so that a wrong guide cannot hide a possible state."""
    plain = normalized(np.where(chances.any(1, keepdims=True), chances, 1.0))  # in a row of zeros any state will do
    guided = plain * guide
    guided = normalized(np.where(guided.any(1, keepdims=True), guided, plain))
    return (1 - _UNGUIDED) * guided + _UNGUIDED * plain


def _distributions(node: Node, codes: Codes, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows of probabilities for a node, and which of them holds in each sample."""
    if not is_chained(node):
        return normalized(node.rows), _row_numbers(node, codes, count)
    states = len(node.states)
    chances = np.ones((count, 1))
    for parent, size, link in zip(node.parents, node.parent_sizes, node_arrays(node), strict=True):
        before, chances = chances, np.empty((count, states))
        for state, transition in enumerate(link.reshape(-1, size, states).swapaxes(0, 1)):
            progress.check()
            these = codes[parent] == state
            chances[these] = before[these] @ transition
    return chances, np.arange(count)


def _row_numbers(node: Node, codes: Codes, count: int) -> np.ndarray:
    if not node.parents:
        return np.zeros(count, np.intp)
    rows = codes[node.parents[0]].astype(np.intp)
    for parent, size in zip(node.parents[1:], node.parent_sizes[1:], strict=True):
        rows *= size
        rows += codes[parent]
    return rows
