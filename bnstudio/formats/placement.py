"""Fits another tool's positions to our nodes, which are larger than most tools draw them."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from bnstudio import progress
from bnstudio.model.diagram import Point, TextNote, node_size
from bnstudio.model.network import Network

_GAP = np.array([16.0, 20.0])
_PAGE_GAP = 120.0
_FARTHEST = 1e9
_MOST_STRETCH = 6.0  # beyond it, a few crowded nodes would scatter the whole picture


@dataclasses.dataclass
class Page:
    """A part of a picture that has coordinates of its own."""

    positions: dict[str, Point] = dataclasses.field(default_factory=dict)
    notes: list[TextNote] = dataclasses.field(default_factory=list)


def fitted_picture(net: Network, pages: Sequence[Page]) -> tuple[dict[str, Point], list[TextNote]]:
    """All pages on one canvas, stretched just enough that no nodes overlap. A picture that fits stays as it is.

    Nodes that are piled on one spot get no position, so that automatic layout places them.
    """
    pages = [page for page in (_fitted(net, page.positions, page.notes) for page in pages) if page != Page()]
    shifts = _side_by_side(net, pages) if len(pages) > 1 else [(0.0, 0.0)] * len(pages)
    positions, notes = {}, []
    for page, (dx, dy) in zip(pages, shifts, strict=True):
        positions.update({name: (x + dx, y + dy) for name, (x, y) in page.positions.items()})
        notes += [dataclasses.replace(n, position=(n.position[0] + dx, n.position[1] + dy)) for n in page.notes]
    return positions, notes


def _side_by_side(net: Network, pages: Sequence[Page]) -> list[Point]:
    """A shift for each page that sets them in rows; none, if they keep clear of each other as they are."""
    boxes = [_boxes(net, page) for page in pages]
    lows = np.array([(centres - sizes / 2).min(axis=0) for centres, sizes in boxes])
    extents = np.array([(centres + sizes / 2).max(axis=0) for centres, sizes in boxes]) - lows
    # The first page is the top level, whose nodes may lie all around the frames of the others.
    centres, sizes = np.vstack([boxes[0][0], (lows + extents / 2)[1:]]), np.vstack([boxes[0][1], extents[1:]])
    if not any(len(first) for first, _ in _overlaps(centres, sizes)):
        return [(0.0, 0.0)] * len(pages)
    row_width = max(extents[:, 0].max(), 1.5 * math.sqrt((extents + _PAGE_GAP).prod(axis=1).sum()))
    shifts, x, y, bottom = [], 0.0, 0.0, 0.0
    for (left, top), (width, height) in zip(lows.tolist(), extents.tolist(), strict=True):
        if x and x + width > row_width:
            x, y = 0.0, bottom + _PAGE_GAP
        shifts.append((x - left, y - top))
        x, bottom = x + width + _PAGE_GAP, max(bottom, y + height)
    return shifts


def _boxes(net: Network, page: Page) -> tuple[np.ndarray, np.ndarray]:
    """The centres and sizes of a page's nodes, or of its notes if it has only those."""
    if page.positions:
        return np.array([*page.positions.values()]), np.array([node_size(net.nodes[name]) for name in page.positions])
    sizes = np.array([(note.width, 60.0) for note in page.notes])
    return np.array([note.position for note in page.notes]) + sizes / 2, sizes


def _fitted(net: Network, given: Mapping[str, Point], notes: Sequence[TextNote]) -> Page:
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
    return Page({name: (x, y) for name, (x, y) in zip(names, points.tolist(), strict=True)}, moved)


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


def in_rows(net: Network) -> Network:
    """For outputs that need every position: nodes without one go below the others, a row for each generation."""
    positions = dict(net.diagram.positions)
    if len(positions) == len(net.nodes):
        return net
    top = max((y + 300 for _, y in positions.values()), default=100.0)
    depths, filled = dict[str, int](), dict[int, int]()
    for name in net.dag.order:
        depth = depths[name] = max((depths[parent] + 1 for parent in net.nodes[name].parents), default=0)
        if name not in positions:
            filled[depth] = filled.get(depth, 0) + 1
            positions[name] = 300.0 * filled[depth], top + 160 * depth
    return net.replace(diagram=dataclasses.replace(net.diagram, positions=positions))
