"""The plan of a junction tree, made from scopes and sizes alone, with a search in proportion to what it can save."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from bnstudio import limits, progress
from bnstudio.display import listed
from bnstudio.errors import TooLarge
from bnstudio.graph.ordering import CostedGraph
from bnstudio.inference.factors import Factorization, Scope
from bnstudio.inference.junction import joining
from bnstudio.inference.junction.records import AXIS, VERTEX

_BYTES_PER_EDGE_CELL = 16  # a message each way
_MOST_MESSAGE_CELLS = 2**32  # offsets have 32 bits
_SEARCH_CAN_SAVE = 256  # a first order that is further than this past the limit is hopeless
_SPARE_WIDTH = 3  # how many more variables an edge may take on during the search


@dataclass(frozen=True, eq=False)
class Tree:
    """See `records` for the arrays."""

    factors: Factorization
    vertices: np.ndarray
    axes: np.ndarray
    joints: np.ndarray
    table_starts: list[int]  # of each leaf, and the end of the last
    first_leaves: dict[str, int]  # of each node's factors
    message_cells: int
    cost: float  # of a full pass, in cells

    @property
    def message_bytes(self) -> int:
        return 8 * self.message_cells

    @property
    def leaf_count(self) -> int:
        return len(self.table_starts) - 1


@dataclass
class _Shape:
    """A tree while it is being searched for."""

    vertices: np.ndarray
    scopes: np.ndarray
    widths: np.ndarray
    cells: np.ndarray
    cost: float = 0.0

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return self.vertices, self.scopes, self.widths, self.cells


def plan_tree(factors: Factorization, observed: Collection[str] = (), effort: float = 1.0) -> Tree:
    """A tree for any findings that include a state for each `observed` node. Raises `TooLarge` if none would fit."""
    full_sizes = factors.sizes or [1]  # an empty network still needs a root
    sizes = list(full_sizes)
    for name in observed:
        sizes[factors.index[name]] = 1
    families = list(chain.from_iterable(factors.scopes.values()))
    leaves = [*((variable,) for variable in range(len(sizes))), *families]
    leaf_variables = np.fromiter(chain.from_iterable(leaves), np.int64)
    leaf_ends = np.fromiter(accumulate(map(len, leaves)), np.int64)
    size_array = np.array(sizes, np.int64)
    if observed:
        families = [tuple(variable for variable in scope if sizes[variable] > 1) for scope in families]

    vertex_count = 2 * len(leaves) - 1

    def joined(heuristic: str) -> tuple[_Shape, np.ndarray]:
        rank, width = _greedy_ranks(factors, families, sizes, heuristic)
        shape = _Shape(
            np.zeros(vertex_count, VERTEX),
            np.empty((vertex_count, width + _SPARE_WIDTH), np.int32),
            np.zeros(vertex_count, np.int32),
            np.empty(vertex_count),
        )
        smallest_first = np.argsort(np.diff(leaf_ends, prepend=0), kind="stable")
        shape.cost = joining.join_in_order(
            *shape.arrays, leaf_variables, leaf_ends, smallest_first, size_array, rank, _scratch(vertex_count)
        )
        return shape, rank

    shape, rank = joined("min-fill")
    if effort:
        shape = _improved(shape, size_array)

    needed = _BYTES_PER_EDGE_CELL * float(shape.cells.sum())
    if needed > limits.memory_limit() or shape.cells.max() >= _MOST_MESSAGE_CELLS:
        widest = int(shape.cells.argmax())
        raise _too_large(factors, shape.scopes[widest, : shape.widths[widest]].tolist(), needed)
    axes = np.empty(len(leaf_variables) + int(shape.widths.sum()), AXIS)
    joints = np.empty(len(leaves) - 1, np.int64)
    full_size_array = np.array(full_sizes, np.int64) if observed else size_array
    table_cells, message_cells = joining.list_axes(
        *shape.arrays, leaf_variables, leaf_ends, full_size_array, rank, axes, joints, _scratch(vertex_count)
    )
    table_starts = [*shape.vertices["table"][: len(leaves)].tolist(), table_cells]
    first_leaves = dict(
        zip(factors.scopes, accumulate(map(len, factors.scopes.values()), initial=len(sizes)), strict=False)
    )
    return Tree(factors, shape.vertices, axes, joints, table_starts, first_leaves, message_cells, shape.cost)


def _greedy_ranks(
    factors: Factorization, scopes: list[Scope], sizes: list[int], heuristic: str
) -> tuple[np.ndarray, int]:
    """Each variable's place in a greedy order, and the most variables that one step involves."""
    graph = CostedGraph(scopes, dict(enumerate(sizes)), heuristic)
    hopeless = limits.memory_limit() * _SEARCH_CAN_SAVE
    rank, width = [0] * len(sizes), 0
    for place, (variable, around) in enumerate(graph.eliminate_greedily(range(len(sizes)))):
        rank[variable] = place
        if len(around) > 1:
            needed = _BYTES_PER_EDGE_CELL * math.prod(map(sizes.__getitem__, around))
            if needed > hopeless:
                raise _too_large(factors, sorted(around), needed)
            width = max(width, len(around))
    return np.array(rank, np.int64), width + 2


MOVES_PER_CELL = 0.01
MOST_MOVES = 3e6
T0, T1, FLOOR, HOT, ROUNDS = 0.5, 0.02, 1e-3, 1e-4, 4


def _improved(shape: _Shape, sizes: np.ndarray) -> _Shape:
    if shape.cost < 1e5:
        return shape
    random = np.random.default_rng(0)
    leaf_count = (len(shape.vertices) + 1) // 2
    spent = 0
    best = shape
    while spent < (budget := min(best.cost * MOVES_PER_CELL, MOST_MOVES)):
        progress.check()
        shape = _Shape(*(array.copy() for array in best.arrays), best.cost)
        v = shape.vertices[leaf_count:-1]
        local = shape.cells[leaf_count:-1] + shape.cells[v["parent"]] + shape.cells[v["left"]] + shape.cells[v["right"]]
        movable = leaf_count + np.flatnonzero(local > HOT * shape.cost)
        if not len(movable):
            break
        sweeps = int(budget / ROUNDS / len(movable)) + 2
        temperatures = np.geomspace(T0, T1, sweeps)
        temperatures[-1 - sweeps // 20 :] = 0
        shape.cost += joining.anneal(
            *shape.arrays,
            sizes,
            movable,
            temperatures,
            random.standard_exponential(10007),
            FLOOR * shape.cost,
            _scratch(len(shape.vertices)),
        )
        spent += sweeps * len(movable)
        if shape.cost < best.cost:
            best = shape
    return best


def _scratch(vertex_count: int) -> np.ndarray:
    return np.zeros((3, vertex_count + 2), np.int64)


def _too_large(factors: Factorization, variables: list[int], needed: float) -> TooLarge:
    nodes = list(dict.fromkeys(factors.owners[variable] for variable in sorted(variables)))
    advice = f"It has to consider these nodes together: {listed(nodes)}. Sampling can give approximate beliefs."
    return TooLarge.memory("Exact inference", needed, limits.memory_limit(), nodes, advice)
