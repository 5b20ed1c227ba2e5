"""A layered layout in near-linear time, for graphs that are too large or too wide for Graphviz.

Boxes are ordered within layers by the barycentre rule (Sugiyama, Tagawa and Toda, 1981), and wide layers are wrapped.
They are numbered from 0, parents first; a link that runs against that order does not bear on the layers.
"""

import itertools
import math
from collections.abc import Sequence

from bnstudio import progress
from bnstudio.model.diagram import Point

Size = tuple[float, float]
Link = tuple[int, int]

ASPECT = 1.6  # the width that is aimed at, for a height of 1
GAP = 32
LAYER_GAP = 56
_SWEEPS = 8
_SLACK = 1.35  # lets boxes move towards their neighbours even in the fullest row


def components(count: int, links: Sequence[Link]) -> list[tuple[list[int], list[Link]]]:
    """Each connected part: its boxes in order, and its links numbered within it."""
    parts: list[tuple[list[int], list[Link]]] = []
    place: dict[int, tuple[int, int]] = {}
    for walk in _walks(_neighbours(count, links)):
        walk.sort()
        place.update({box: (len(parts), index) for index, box in enumerate(walk)})
        parts.append((walk, []))
    for parent, child in links:
        parts[place[parent][0]][1].append((place[parent][1], place[child][1]))
    return parts


def depths(count: int, links: Sequence[Link]) -> list[int]:
    """Each box lies below its parents, and just above its children where that shortens its links."""
    children: list[list[int]] = [[] for _ in range(count)]
    depth, parent_count = [0] * count, [0] * count
    for parent, child in sorted(link for link in links if link[0] < link[1]):
        depth[child] = max(depth[child], depth[parent] + 1)
        children[parent].append(child)
        parent_count[child] += 1
    for box in reversed(range(count)):
        if len(children[box]) >= max(parent_count[box], 1):
            depth[box] = min(depth[child] for child in children[box]) - 1
    return depth


def centres(
    sizes: Sequence[Size], links: Sequence[Link], depth: Sequence[int], start: Sequence[float] | None = None
) -> list[Point]:
    """`start` gives a first order from left to right."""
    neighbours = _neighbours(len(sizes), links)
    order = sorted(range(len(sizes)), key=start.__getitem__) if start else list(itertools.chain(*_walks(neighbours)))
    by_depth: dict[int, list[int]] = {}
    for box in order:
        by_depth.setdefault(depth[box], []).append(box)
    layers = [by_depth[level] for level in sorted(by_depth)]
    widths = [width + GAP for width, _ in sizes]
    totals = [sum(widths[box] for box in layer) for layer in layers]
    area = sum((width + GAP) * (height + LAYER_GAP) for width, height in sizes)
    fullest = min(max(totals), max(math.sqrt(ASPECT * _SLACK * area), *widths))
    span = _SLACK * fullest
    row_counts = [math.ceil(total / fullest) for total in totals]

    x = [0.0] * len(sizes)
    for rank, box in enumerate(order):
        x[box] = span * (rank + 0.5) / len(order)
    for sweep in range(_SWEEPS):
        for layer, row_count in list(zip(layers, row_counts, strict=True))[:: -1 if sweep % 2 else 1]:
            progress.check()
            wanted = {box: sum(map(x.__getitem__, neighbours[box])) / len(neighbours[box]) for box in layer}
            layer.sort(key=wanted.__getitem__)
            for row in range(row_count):
                _spread(layer[row::row_count], wanted, widths, span, x)

    y, top = [0.0] * len(sizes), 0.0
    for layer, row_count in zip(layers, row_counts, strict=True):
        for boxes in filter(None, (layer[row::row_count] for row in range(row_count))):
            height = max(sizes[box][1] for box in boxes)
            for box in boxes:
                y[box] = top + height / 2
            top += height + GAP
        top += max(LAYER_GAP - GAP, min(span / 40, span / ASPECT / 4 / len(layers)))
    return list(zip(x, y, strict=True))


def _spread(row: list[int], wanted: dict[int, float], widths: Sequence[float], span: float, x: list[float]) -> None:
    """Puts a row's boxes as near to where they want to be as they fit, by pooling adjacent violators."""
    pools: list[tuple[float, int]] = []  # the sum of the wanted shifts, and the number of boxes
    packed, total = [], 0.0
    for box in row:
        packed.append(total + widths[box] / 2)
        total += widths[box]
        shift, count = wanted[box] - packed[-1], 1
        while pools and pools[-1][0] * count > shift * pools[-1][1]:
            before = pools.pop()
            shift, count = shift + before[0], count + before[1]
        pools.append((shift, count))
    shifts = (max(min(shift / count, span - total), 0) for shift, count in pools for _ in range(count))
    for box, place, shift in zip(row, packed, shifts, strict=True):
        x[box] = place + shift


def _neighbours(count: int, links: Sequence[Link]) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(count)]
    for parent, child in links:
        neighbours[parent].append(child)
        neighbours[child].append(parent)
    return neighbours


def _walks(neighbours: Sequence[Sequence[int]]) -> list[list[int]]:
    """Each connected part in depth-first order, which keeps branches together."""
    walks, seen = [], set()
    for first in range(len(neighbours)):
        walk, stack = [], [first]
        while stack:
            if (box := stack.pop()) not in seen:
                seen.add(box)
                walk.append(box)
                stack += neighbours[box]
        if walk:
            walks.append(walk)
    return walks
