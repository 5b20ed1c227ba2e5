"""Lines nodes up, spaces them evenly, and snaps or nudges them. Nodes without a position are left alone.

`sizes` gives the width and height of nodes as they are shown, where that is not the bars view.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np

from bnstudio.model.diagram import Point, node_size
from bnstudio.model.edits import move_nodes
from bnstudio.model.network import Network

Edge = Literal["left", "centre", "right", "top", "middle", "bottom"]
Sizes = Mapping[str, tuple[float, float]] | None

GRID = 20.0
_AXIS_AND_SIDE = {
    "left": (0, -1),
    "centre": (0, 0),
    "right": (0, 1),
    "top": (1, -1),
    "middle": (1, 0),
    "bottom": (1, 1),
}
_LEAST_GAP = 10


def align(net: Network, names: Iterable[str], edge: Edge, sizes: Sizes = None) -> Network:
    """Move nodes to an edge or a centre line of the box round them all."""
    placed, centres, halves = _boxes(net, names, sizes)
    if len(placed) < 2:
        return net
    axis, side = _AXIS_AND_SIDE[edge]
    low, high = (centres - halves)[:, axis].min(), (centres + halves)[:, axis].max()
    centres[:, axis] = (low, (low + high) / 2, high)[side + 1] - side * halves[:, axis]
    return _moved(net, placed, centres)


def distribute(
    net: Network, names: Iterable[str], direction: Literal["horizontal", "vertical"], sizes: Sizes = None
) -> Network:
    """Make the gaps equal. The first and last nodes stay, unless the rest would not fit between them."""
    placed, centres, halves = _boxes(net, names, sizes)
    if len(placed) < 3:
        return net
    axis = ("horizontal", "vertical").index(direction)
    order = np.argsort(centres[:, axis], kind="stable")
    along, half = centres[order, axis], halves[order, axis]
    touching = half[:-1] + half[1:]
    gap = max((along[-1] - along[0] - touching.sum()) / len(touching), _LEAST_GAP)
    centres[order[1:], axis] = np.round(along[0] + np.cumsum(touching + gap), 6)
    return _moved(net, placed, centres)


def snapped(point: Point, grid: float = GRID) -> Point:
    return round(point[0] / grid) * grid, round(point[1] / grid) * grid


def nudge(net: Network, names: Iterable[str], dx: float, dy: float) -> Network:
    positions = ((name, net.diagram.positions[name]) for name in _placed(net, names))
    return move_nodes(net, {name: (x + dx, y + dy) for name, (x, y) in positions})


def _placed(net: Network, names: Iterable[str]) -> list[str]:
    return sorted(name for name in net.checked_names(names) if name in net.diagram.positions)


def _boxes(net: Network, names: Iterable[str], sizes: Sizes) -> tuple[list[str], np.ndarray, np.ndarray]:
    placed = _placed(net, names)
    halves = np.array([(sizes or {}).get(name) or node_size(net.nodes[name]) for name in placed]) / 2
    return placed, np.array([net.diagram.positions[name] for name in placed], float), halves


def _moved(net: Network, names: list[str], centres: np.ndarray) -> Network:
    return move_nodes(net, dict(zip(names, centres.tolist(), strict=True)))
