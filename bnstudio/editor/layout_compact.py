"""A compact layout for graphs whose layers would be too many or too wide to read on one screen.

Boxes lie like bricks in a wall, and trade places by simulated annealing (Davidson and Harel, 1996) until their links
are short, point downwards, and pass under few boxes.
"""

import math
from collections.abc import Sequence

import numpy as np

from bnstudio import progress
from bnstudio.editor.layout_layers import Link, Size
from bnstudio.model.diagram import Point

_ASPECT = 2.4  # of the canvas between its panels
_GAPS = np.array([40, 42])
_CELLS_PER_BOX = 1.27  # links pass through the empty ones
_MOVES = 3_500  # that are weighed in all
_HOT, _COLD = 7.0, 0.4
# What a link costs, in units of its length by one cell.
_SIDEWAYS, _UPWARDS, _UNDER_A_BOX = 1.5, 5.0, 3.0


def centres(sizes: Sequence[Size], links: Sequence[Link], start: Sequence[Point]) -> list[Point]:
    """`start` is a first arrangement, of any size."""
    widths, heights = np.array(sizes).T
    box = np.array([widths.max(), heights.mean()])
    pitch = box + _GAPS
    rows = max(round(math.sqrt(_CELLS_PER_BOX * len(sizes) * pitch[0] / pitch[1] / _ASPECT)), 2)
    columns = math.ceil(_CELLS_PER_BOX * len(sizes) / rows)
    row, column = np.divmod(np.arange(rows * columns), columns)
    cells = np.column_stack([column + row % 2 / 2, row])
    wall = _Wall(cells, box / pitch, links, _nearest_cells(np.array(start), cells))
    rng = np.random.default_rng(0)
    for temperature in (*np.geomspace(_HOT, _COLD, min(max(_MOVES // len(sizes), 35), 100)), 0):
        progress.check()
        for number, luck in enumerate(rng.gumbel(0, temperature, (len(sizes), len(cells)))):
            wall.move(number, int((wall.costs_of_moving(number) - luck).argmin()))
    row_heights = np.zeros(rows)
    np.maximum.at(row_heights, row[wall.place], heights + _GAPS[1])
    middles = row_heights.cumsum() - row_heights / 2
    return list(zip((cells[wall.place, 0] * pitch[0]).tolist(), middles[row[wall.place]].tolist(), strict=True))


def _nearest_cells(points: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """A cell for each point, once the points are spread evenly over the wall."""
    spread = points.argsort(axis=0, kind="stable").argsort(axis=0) / len(points) * cells.max(axis=0)
    distances = ((spread[:, None] - cells) ** 2).sum(axis=2)
    place = np.empty(len(points), int)
    for number in range(len(points)):
        place[number] = distances[number].argmin()
        distances[:, place[number]] = np.inf
    return place


class _Wall:
    """Which box is in which cell, and what a link between any two cells would cost."""

    def __init__(self, cells: np.ndarray, box: np.ndarray, links: Sequence[Link], place: np.ndarray) -> None:
        self.place = place
        self.parents, self.children = np.array(links).T
        self.blocks = _blocking(cells, box)
        across, down = np.moveaxis(cells - cells[:, None], 2, 0)
        slope = np.select([down < 0, down == 0], [_UPWARDS, _SIDEWAYS])
        self.cost = np.hypot(1.3 * across, down) ** 1.5 + slope + _UNDER_A_BOX * self.blocks[place].sum(axis=0)
        np.fill_diagonal(self.cost, 0)
        self._count_links()

    def _count_links(self) -> None:
        self.tails, self.heads = self.place[self.parents], self.place[self.children]
        count, costs = len(self.cost), self.cost[self.tails, self.heads]
        self.paid = np.bincount(self.tails, costs, count) + np.bincount(self.heads, costs, count)
        self.in_the_way = _UNDER_A_BOX * self.blocks[:, self.tails, self.heads].sum(axis=1)
        self.empty = np.bincount(self.place, minlength=count) == 0

    def costs_of_moving(self, number: int) -> np.ndarray:
        """For each cell, the change in the total if the box went there, and the box that is there came here."""
        here, cost, tails, heads = self.place[number], self.cost, self.tails, self.heads
        below, above = heads[tails == here], tails[heads == here]
        going = cost[:, below].sum(axis=1) + cost[above].sum(axis=0)
        coming = np.bincount(tails, cost[here, heads], len(cost)) + np.bincount(heads, cost[tails, here], len(cost))
        change = going + coming - self.paid - self.paid[here]
        for linked in (below, above):  # the link between the two was taken off twice, and turns round
            change[linked] += cost[here, linked] + cost[linked, here]
        return change + self.empty * (self.in_the_way - self.in_the_way[here])

    def move(self, number: int, cell: int) -> None:
        if (here := self.place[number]) == cell:
            return
        if self.empty[cell]:
            self.cost += _UNDER_A_BOX * (self.blocks[cell] - self.blocks[here])
        self.place[self.place == cell] = here
        self.place[number] = cell
        self._count_links()


def _blocking(cells: np.ndarray, box: np.ndarray) -> np.ndarray:
    """At [c, a, b], 1 if a box in cell c lies on the line from a to b, and 3 if the line would seem to come from it."""
    x, y = cells.T.astype(np.float32)
    dx, dy = x - x[:, None], y - y[:, None]
    reach = (np.abs(dy) * box[0] + np.abs(dx) * box[1]).astype(np.float32) / 2
    blocks = np.empty((len(cells),) * 3, np.int8)
    for cell, (to_x, to_y) in enumerate(zip(dx, dy, strict=True)):
        between = (to_x[:, None] * to_x <= 0) & (to_y[:, None] * to_y <= 0)
        aside = np.abs(to_x[:, None] * to_y - to_y[:, None] * to_x)
        blocks[cell] = between * ((aside < reach) + 2 * (aside == 0))
        blocks[cell, cell] = blocks[cell, :, cell] = 0
    return blocks
