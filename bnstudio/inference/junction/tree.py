"""The plan of a junction tree, made from scopes and sizes alone."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from bnstudio import limits
from bnstudio.display import listed
from bnstudio.errors import TooLarge
from bnstudio.graph.moral import MoralGraph
from bnstudio.graph.ordering import CostedGraph, sweep_order, total_cells
from bnstudio.inference.factors import Factorization, Scope
from bnstudio.inference.junction.joining import join_in_order, list_axes
from bnstudio.inference.junction.records import AXIS, VERTEX
from bnstudio.inference.junction.shaping import Shape, improved, paces

_BYTES_PER_EDGE_CELL = 16  # a message each way
_BYTES_PER_TABLE_CELL = 12  # with its position
_MOST_MESSAGE_CELLS = 2**32  # offsets have 32 bits
_SEARCH_CAN_SAVE = 256  # a first order that is further than this past the limit is hopeless
_PLANNING_COST = 50_000  # planning for one variable takes as long as a pass over this many cells
_CELLS_WORTH_A_SWEEP = 2000  # for each variable
_SPARE_WIDTH = 4  # how many more variables an edge may take on during the search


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
    searched: bool

    @property
    def message_bytes(self) -> int:
        return 8 * self.message_cells

    @property
    def workspace_bytes(self) -> int:
        return self.message_bytes + _BYTES_PER_TABLE_CELL * self.table_starts[-1]

    @property
    def planning_cost(self) -> float:
        return _PLANNING_COST * (len(self.factors.sizes) + 10)

    @property
    def leaf_count(self) -> int:
        return len(self.table_starts) - 1


def plan_tree(factors: Factorization, observed: Collection[str] = (), search_below: float = math.inf) -> Tree:
    """A tree for any findings that include a state for each `observed` node. Raises `TooLarge` if it would not fit.

    It searches for a better shape if the first one costs less than `search_below`.
    """
    full_sizes = np.array(factors.sizes or [1], np.int64)  # an empty network still needs a root
    families = list(chain.from_iterable(factors.scopes.values()))
    leaves = [*((variable,) for variable in range(len(full_sizes))), *families]
    lengths = np.fromiter(map(len, leaves), np.int64)
    leaf_scopes = np.fromiter(chain.from_iterable(leaves), np.int64), np.add.accumulate(lengths)
    sizes = full_sizes
    if observed:
        known, sizes = {factors.index[name] for name in observed}, full_sizes.copy()
        sizes[list(known)] = 1
        families = [tuple(variable for variable in scope if variable not in known) for scope in families]

    leeway = _SEARCH_CAN_SAVE if search_below else 1
    rank, width = _first_ranks(factors, families, dict(enumerate(sizes.tolist())), leeway)
    shape = Shape.blank(np.zeros(2 * len(leaves) - 1, VERTEX), width + _SPARE_WIDTH)
    smallest_first = lengths.argsort(kind="stable")
    shape.cost = join_in_order(*shape.arrays, *leaf_scopes, smallest_first, sizes, rank, shape.scratch())
    if (search := shape.cost < search_below) and not shape.is_cheap:
        shape = improved(shape, sizes)

    needed, widest = _bytes_needed(shape), shape.cells.argmax()
    if needed > limits.memory_limit() or shape.cells[widest] >= _MOST_MESSAGE_CELLS:
        raise _too_large("Exact inference", factors, shape.scopes[widest, : shape.widths[widest]].tolist(), needed)
    axes, joints = np.empty(len(leaf_scopes[0]) + shape.widths.sum(), AXIS), np.empty(len(leaves) - 1, np.int64)
    pace = rank if shape.is_cheap else paces(shape, sizes)
    table_cells, message_cells = list_axes(*shape.arrays, *leaf_scopes, full_sizes, pace, axes, joints, shape.scratch())
    table_starts = [*shape.vertices["table"][: len(leaves)].tolist(), table_cells]
    starts = accumulate(map(len, factors.scopes.values()), initial=len(sizes))
    first_leaves = dict(zip(factors.scopes, starts, strict=False))
    return Tree(factors, shape.vertices, axes, joints, table_starts, first_leaves, message_cells, shape.cost, search)


def _bytes_needed(shape: Shape) -> float:
    """For the messages, and for the copy of the tables at the leaves."""
    leaves = shape.cells[: (len(shape.cells) + 1) // 2]
    return float(_BYTES_PER_EDGE_CELL * shape.cells.sum() + _BYTES_PER_TABLE_CELL * leaves.sum())


def _first_ranks(
    factors: Factorization, scopes: list[Scope], sizes: dict[int, int], leeway: int
) -> tuple[np.ndarray, int]:
    """Each variable's place in the min-fill order or a cheaper sweep, and the most variables that one step involves."""
    limit, dear = limits.memory_limit() / _BYTES_PER_EDGE_CELL, _CELLS_WORTH_A_SWEEP * (len(sizes) + 100)
    sweep: list[int] = []
    order, cells, width, sweep_cells = [], 0, 0, math.inf
    for variable, around in CostedGraph(scopes, sizes).eliminate_greedily(sizes):
        order.append(variable)
        width, message = max(width, len(around)), math.prod(map(sizes.__getitem__, around))
        cells += message * sizes[variable]
        if cells > dear and not sweep:
            sweep = sweep_order(scopes, sizes)
            sweep_cells = total if (total := total_cells(scopes, sizes, sweep, limit)) <= limit else math.inf
        if cells > sweep_cells:
            order, width = sweep, max(map(len, map(MoralGraph(scopes, sizes).eliminate, sweep)))
            break
        if len(around) > 2 and message > limit * leeway:
            raise _too_large("One step of exact inference", factors, around, _BYTES_PER_EDGE_CELL * message)
    return np.argsort(order), width + 1


def _too_large(what: str, factors: Factorization, variables: Collection[int], needed: float) -> TooLarge:
    nodes = list(dict.fromkeys(factors.owners[variable] for variable in sorted(variables)))
    advice = f"It has to consider these nodes together: {listed(nodes)}. Sampling can give approximate beliefs."
    return TooLarge.memory(what, needed, limits.memory_limit(), nodes, advice)
