"""Turns a node into another kind, with the same distribution wherever that kind can hold it."""

import dataclasses
from typing import get_args

import numpy as np

from bnstudio.errors import ModelError
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.edits import carry
from bnstudio.model.network import Network
from bnstudio.model.node import Kind, Node
from bnstudio.model.states import off_state

_UNFILLED_STRENGTH = 0.5
_SAME = 1e-9  # the largest difference between probabilities that counts as rounding


def set_kind(net: Network, name: str, kind: Kind) -> Network:
    """Rows that the new kind cannot hold exactly are flagged: a deterministic node takes the likeliest state."""
    node = net.node(name)
    if kind not in get_args(Kind):
        raise ModelError(f"A node's kind is chance, deterministic or noisy-max, not {kind!r}.")
    if kind == node.kind:
        return net
    new: Distribution
    if kind == "noisy-max":
        new = _noisy_max(node)
    else:
        rows, flags = node.rows, carry.table_flags(node)
        if kind == "deterministic":
            flags[~carry.certain_rows(rows) & (flags != Flag.UNFILLED)] = Flag.INVENTED
            new = Function(np.nan_to_num(rows).argmax(axis=1), flags)
        else:
            new = Table(np.full(rows.shape, 1 / len(node.states)) if carry.is_unfilled(node) else rows, flags)
    return net.with_nodes(dataclasses.replace(node, distribution=new))


def _noisy_max(node: Node) -> Distribution:
    blank = Node.noisy_max(node.name, node.states, node.parents, [_UNFILLED_STRENGTH] * len(node.parents)).distribution
    assert isinstance(blank, NoisyMax)
    count = sum(node.parent_sizes) + 1
    if carry.is_unfilled(node):
        return dataclasses.replace(blank, flags=np.full(count, Flag.UNFILLED))
    fits = [_fitted(node, ranking) for ranking in (blank.ranking, blank.ranking[::-1])]
    for fit in fits:
        if np.allclose(fit.expand(len(node.states)), node.rows, rtol=_SAME, atol=_SAME * 1e-6):
            return dataclasses.replace(fit, flags=np.full(count, carry.flags_of(node).any() * Flag.INVENTED))
    return dataclasses.replace(fits[0], flags=np.full(count, Flag.INVENTED))


def _fitted(node: Node, ranking: tuple[int, ...]) -> NoisyMax:
    """Reads the leak off the weakest row, and each link off the rows that differ from it in one parent.

    The chance of at most a given state is a product over the causes (Díez, 1993), so a link is a ratio of two rows.
    """
    weakest_first = list(ranking[::-1])
    at_most = np.clip(np.nan_to_num(node.rows[:, weakest_first]).cumsum(axis=1), 0, 1)
    at_most[:, -1] = 1
    base = 0
    for states in node.parent_states or ():
        base = base * len(states) + off_state(states)
    weakness = at_most.sum(axis=1)
    if weakness.max() > weakness[base] + _SAME:
        base = int(weakness.argmax())

    def distributions(cumulative: np.ndarray) -> np.ndarray:
        rising = np.maximum.accumulate(np.minimum(cumulative, 1), axis=-1)
        return np.diff(rising, prepend=0, axis=-1)[..., np.argsort(weakest_first)]

    links, stride = [], node.row_count
    for size in node.parent_sizes:
        stride //= size
        varied = at_most[base + (np.arange(size) - base // stride % size) * stride]
        links.append(distributions(np.divide(varied, at_most[base], out=varied.copy(), where=at_most[base] > 0)))
    return NoisyMax(tuple(links), distributions(at_most[base]), ranking)
