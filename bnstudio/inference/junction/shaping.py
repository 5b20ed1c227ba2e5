"""The search for a cheap shape of tree, with an effort in proportion to what it can save."""

from dataclasses import dataclass

import numpy as np

from bnstudio import progress
from bnstudio.inference.junction.joining import anneal

_CHEAP_VERTEX = 200  # below this many cells a vertex, the time goes on overhead that no shape can save
_MOVES_PER_CELL = 0.01  # so that the search takes about as long as a full pass or two
_MOST_MOVES_IN_A_ROUND, _MOST_ROUNDS, _MOVES_BETWEEN_CHECKS, _FEWEST_SWEEPS = 1_500_000, 4, 200_000, 20
_HOTTEST, _COOLEST = 0.6, 0.02
_NEGLIGIBLE, _FROZEN = 1e-3, 1e-6  # shares of the whole cost, below which a joint moves freely, or is left alone


@dataclass
class Shape:
    """A tree in the form that the kernels of `joining` work on."""

    vertices: np.ndarray
    scopes: np.ndarray
    widths: np.ndarray
    cells: np.ndarray  # of each edge
    cost: float = 0.0

    @classmethod
    def blank(cls, vertices: np.ndarray, width: int) -> "Shape":
        count = len(vertices)
        return cls(vertices, np.empty((count, width), np.int32), np.zeros(count, np.int32), np.empty(count))

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        return self.vertices, self.scopes, self.widths, self.cells

    @property
    def is_cheap(self) -> bool:
        return self.cost < _CHEAP_VERTEX * len(self.vertices) + 100_000

    def scratch(self) -> np.ndarray:
        return np.zeros((3, len(self.vertices) + 2), np.int64)

    def edges_around_joints(self) -> np.ndarray:
        """A row for each joint: its left and right child, and itself."""
        joints = np.arange((len(self.vertices) + 1) // 2, len(self.vertices))
        return np.stack([self.vertices["left"][joints], self.vertices["right"][joints], joints], axis=1)


def improved(best: Shape, sizes: np.ndarray) -> Shape:
    """The cheapest shape that some rounds of annealing find. They are seeded, and count moves, not time."""
    random, spent = np.random.default_rng(0), 0
    for _ in range(_MOST_ROUNDS):
        budget = best.cost * _MOVES_PER_CELL
        if spent >= budget:
            break
        moves = int(min(budget / 2, _MOST_MOVES_IN_A_ROUND)) + 1
        best, spent = min(best, _annealed(best, sizes, moves, random), key=lambda shape: shape.cost), spent + moves
    return best


def _annealed(start: Shape, sizes: np.ndarray, moves: int, random: np.random.Generator) -> Shape:
    shape = Shape(start.vertices.copy(), start.scopes.copy(), start.widths.copy(), start.cells.copy(), start.cost)
    around = shape.edges_around_joints()[:-1]  # the root has no sibling
    at_stake = shape.cells[around].sum(axis=1) + shape.cells[shape.vertices["parent"][around[:, 2]]]
    dearest = np.argsort(-at_stake, kind="stable")[: moves // _FEWEST_SWEEPS]
    movable = np.sort(around[dearest[at_stake[dearest] > _FROZEN * shape.cost], 2])
    if not len(movable):
        return shape
    temperatures = np.geomspace(_HOTTEST, _COOLEST, moves // len(movable))
    temperatures[-len(temperatures) // _FEWEST_SWEEPS :] = 0
    floor, scratch = _NEGLIGIBLE * shape.cost, shape.scratch()
    for some in np.array_split(temperatures, 1 + moves // _MOVES_BETWEEN_CHECKS):
        progress.check()
        dice = random.standard_exponential(min(moves, 10_007))
        shape.cost += anneal(*shape.arrays, sizes, movable, some, dice, floor, scratch)
    return shape


def paces(shape: Shape, sizes: np.ndarray) -> np.ndarray:
    """Ranks the variables by how fast they should run in memory.

    A contraction has long contiguous loops when the fastest variables are absent from its smallest message.
    """
    around = shape.edges_around_joints()
    around = np.take_along_axis(around, shape.cells[around].argsort(axis=1, kind="stable"), axis=1)
    work = np.sqrt(shape.cells[around].prod(axis=1))

    def work_by_variable(edges: np.ndarray) -> np.ndarray:
        filled = np.arange(shape.scopes.shape[1]) < shape.widths[edges, None]
        return np.bincount(shape.scopes[edges][filled], work.repeat(shape.widths[edges]), len(sizes))

    in_smallest, in_middle, in_largest = map(work_by_variable, around.T)
    merit = np.log(sizes) * (in_middle + in_largest - 2 * in_smallest) / (in_middle + in_largest + 1)
    return merit.argsort(kind="stable").argsort()
