"""Fits another tool's positions to our nodes, which are larger than most tools draw them."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bnstudio import progress
from bnstudio.model.diagram import Point, TextNote, node_size
from bnstudio.model.network import Network

_GAP = np.array([16.0, 20.0])
_FARTHEST = 1e9
_MOST_STRETCH = 6.0  # beyond it, a few crowded nodes would scatter the whole picture


def fitted_positions(
    net: Network, given: Mapping[str, Point], notes: Sequence[TextNote] = ()
) -> tuple[dict[str, Point], list[TextNote]]:
    """The same picture, stretched just enough that no nodes overlap. Positions that fit stay exactly as they are.

    Nodes that share one spot get no position, so that automatic layout places them.
    """
    spots: dict[Point, list[str]] = {}
    for name, point in given.items():
        if _is_sane(point):
            spots.setdefault(point, []).append(name)
    names = [sharing[0] for sharing in spots.values() if len(sharing) <= 2 and (len(spots) > 1 or len(sharing) == 1)]
    points = np.array([given[name] for name in names], float).reshape(-1, 2)
    sizes = np.array([node_size(net.nodes[name]) for name in names], float).reshape(-1, 2)
    stretch = np.ones(2)
    if any(len(first) for first, _ in _overlaps(points, sizes)):
        stretch = _stretch(points, sizes + _GAP)
        points = _pushed_apart((points * stretch).round(), sizes + _GAP / 2)
    moved = [
        dataclasses.replace(note, position=tuple((note.position * stretch).tolist()))
        for note in notes
        if _is_sane((*note.position, note.width))
    ]
    return {name: (x, y) for name, (x, y) in zip(names, points.tolist(), strict=True)}, moved


def _is_sane(numbers: Sequence[float]) -> bool:
    return all(abs(number) < _FARTHEST for number in numbers)


def _overlaps(points: np.ndarray, sizes: np.ndarray, reach: int = 10**9) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of boxes that overlap, by a sweep along the picture's longer side."""
    if len(points) < 2:
        return
    axis = int(np.argmax(np.ptp(points, axis=0) / sizes.max(axis=0)))
    order = np.argsort(points[:, axis], kind="stable")
    points, sizes, largest = points[order], sizes[order], sizes[:, axis].max()
    for step in range(1, min(len(points), reach)):
        progress.check()
        apart = np.abs(points[step:] - points[:-step])
        if apart[:, axis].min() >= largest:
            return
        first = np.flatnonzero((apart < (sizes[step:] + sizes[:-step]) / 2).all(axis=1))
        yield order[first], order[first + step]


def _stretch(points: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The factors for x and y that part all but the most crowded pairs in the least area."""
    # Some tools draw on a tiny scale, so the limit on stretching counts from a picture with room for its nodes.
    extent = np.ptp(points, axis=0).max()
    base = max(1.0, min(math.sqrt(sizes.prod(axis=1).sum()) / max(extent, 1e-3), 1e4))
    pairs = list(_overlaps(points * base, sizes, reach=200))
    if not sum(len(first) for first, _ in pairs):
        return np.array([base, base])
    first, second = map(np.concatenate, zip(*pairs, strict=True))
    needed = (sizes[first] + sizes[second]) / 2 / np.maximum(base * np.abs(points[first] - points[second]), 1e-9)
    needed = needed[needed.min(axis=1) <= _MOST_STRETCH]
    options = []
    for across in np.geomspace(1, _MOST_STRETCH, 24):
        down = needed[needed[:, 0] > across, 1].max(initial=1.0)
        # Neither axis may grow more than twice as much as the other, or the picture would lose its shape.
        options.append((max(across, down / 2), max(down, across / 2)))
    return base * np.minimum(min(options, key=math.prod), _MOST_STRETCH)


def _pushed_apart(points: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From the top, moves each box that still overlaps another down below it."""
    if not any(len(first) for first, _ in _overlaps(points, sizes)):
        return points
    lane_width = 8
    floors: dict[int, float] = {}  # how far down each narrow upright lane is filled
    for index in np.argsort(points[:, 1] - sizes[:, 1] / 2, kind="stable").tolist():
        (x, y), (width, height) = points[index].tolist(), sizes[index].tolist()
        lanes = range(math.floor((x - width / 2) / lane_width), math.ceil((x + width / 2) / lane_width))
        points[index, 1] = y = max(y, max(floors.get(lane, -math.inf) for lane in lanes) + height / 2)
        floors.update(dict.fromkeys(lanes, y + height / 2))
    return points
