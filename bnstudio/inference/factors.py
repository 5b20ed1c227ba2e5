"""Nodes as factors, for every engine: first the scopes and sizes, and only on request the arrays.

Variables are numbers. The nodes come first, in the order given, and auxiliary variables follow. A variable with one
state keeps its number but is in no scope. A wide noisy-MAX node becomes a chain of small non-negative factors, each
of which takes in one more parent (Heckerman, "Causal independence for knowledge acquisition and inference", 1993).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from bnstudio import progress
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.frozen import FrozenDict
from bnstudio.model.network import Network
from bnstudio.model.node import Node

Scope = tuple[int, ...]

_ALWAYS_EXPANDED_CELLS = 64
_ROUNDING = 1e-15
_ALL = slice(None)
_NOTHING: Mapping[str, int] = FrozenDict()


@dataclass(frozen=True)
class Factorization:
    """Equal for networks that differ only in their numbers."""

    index: dict[str, int]  # each node's variable
    sizes: list[int]  # each variable's number of states
    owners: list[str]  # each variable's node; for an auxiliary one, the noisy-MAX node that it serves
    scopes: dict[str, tuple[Scope, ...]]  # each node's factors: (*parents, node), or the links of its chain


def factorize(net: Network, names: Iterable[str] | None = None, given: Iterable[str] = ()) -> Factorization:
    """The factors of all nodes, or of the named ones. Builds no array.

    Nodes in `given` get a variable and no factor. Every parent of a named node must be named or given.
    """
    nodes = list(net.nodes.values()) if names is None else [net.nodes[name] for name in names]
    owners = [*[node.name for node in nodes], *given]
    index = {name: variable for variable, name in enumerate(owners)}
    sizes = [len(net.nodes[name].states) for name in owners]
    scopes: dict[str, tuple[Scope, ...]] = {}
    for variable, node in enumerate(nodes):
        progress.check()
        parents = [index[parent] for parent in node.parents]
        if is_chained(node):
            chain = [*range(len(sizes), len(sizes) + len(parents) - 1), variable]
            sizes += [sizes[variable]] * (len(chain) - 1)
            owners += [node.name] * (len(chain) - 1)
            scopes[node.name] = ((parents[0], chain[0]), *zip(chain, parents[1:], chain[1:], strict=False))
        else:
            scopes[node.name] = ((*parents, variable),)
    if 1 in sizes:
        for name, family in scopes.items():
            scopes[name] = tuple(tuple(v for v in scope if sizes[v] > 1) for scope in family)
    return Factorization(index, sizes, owners, scopes)


def is_chained(node: Node) -> bool:
    """Whether this is a noisy-MAX node whose chain is smaller than its table."""
    if not isinstance(node.distribution, NoisyMax) or len(node.parents) < 2:
        return False
    states = len(node.states)
    return node.row_count * states > max(_ALWAYS_EXPANDED_CELLS, sum(node.parent_sizes) * states**2)


def node_arrays(node: Node, observed: Mapping[str, int] = _NOTHING) -> list[np.ndarray]:
    """One array for each of the node's scopes, with an axis for each variable that is not `observed`. Do not write.

    Rows may be up to 1e-6 off in the model. Here they sum to 1, so that leaving out a barren node changes nothing.
    With nothing observed, the arrays are C-ordered.
    """
    distribution = node.distribution
    own = observed.get(node.name, _ALL if len(node.states) > 1 else 0)
    if not isinstance(distribution, NoisyMax):
        rows = reduced_rows(node, node.rows, observed)
        return [(normalized(rows) if node.row_error > _ROUNDING else rows)[..., own]]
    if node.row_error > _ROUNDING:
        distribution = distribution.with_parameters(normalized(distribution.parameters))
    if not is_chained(node):
        return [reduced_rows(node, distribution.expand(len(node.states)), observed)[..., own]]
    links = [link[:, observed.get(p, _ALL)] for p, link in zip(node.parents, _chain(distribution), strict=True)]
    return [link.squeeze() for link in (*links[:-1], links[-1][..., own])]


def reduced_rows(node: Node, rows: np.ndarray, observed: Mapping[str, int]) -> np.ndarray:
    """A view of a node's rows, with an axis for each unobserved parent that has several states, and one for itself."""
    parents, sizes = node.parents, node.parent_sizes
    if 1 in sizes:
        parents = tuple(parent for parent, size in zip(parents, sizes, strict=True) if size > 1)
        sizes = tuple(size for size in sizes if size > 1)
    table = rows.reshape((*sizes, -1))
    return table if observed.keys().isdisjoint(parents) else table[tuple([observed.get(p, _ALL) for p in parents])]


def normalized(rows: np.ndarray) -> np.ndarray:
    return rows / np.add.reduce(rows, -1, keepdims=True)


def _chain(noisy: NoisyMax) -> list[np.ndarray]:
    """Arrays with axes (strongest state so far, parent, strongest state now). The first starts from the leak."""
    certain = np.eye(len(noisy.leak))
    starts = [noisy.leak[None], *[certain] * (len(noisy.links) - 1)]
    return [noisy.combined(start, link) for start, link in zip(starts, noisy.links, strict=True)]
