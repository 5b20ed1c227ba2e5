"""Automatic layout: arcs that point down, no overlaps, groups in one piece, and a shape that suits a screen."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence

from bnstudio import progress
from bnstudio.editor import layout_compact, layout_layers
from bnstudio.editor.layout_dot import dot_centres
from bnstudio.editor.layout_layers import ASPECT, GAP, LAYER_GAP, Link, Size
from bnstudio.model.diagram import Point, node_size
from bnstudio.model.edits import move_nodes
from bnstudio.model.network import Network

# Graphviz draws best, but its time grows fast with the nodes plus the layers that arcs cross. These bound that count.
_WORK_IN_PROCESS = 200
_WORK_ON_OPENING = 1_500
_WORK_ON_REQUEST = 12_000
_COMPACT_WORK = 600  # a compact layout takes about as long as Graphviz does for this much
_FRAME = 36  # room round a group for its frame and label
_RIBBON = 3.0  # the largest ratio of sides, once a side is longer than a screen
_SCREEN = 1_600
_READABLE = (2_400, 1_100)  # the largest diagram that can be read when it is fitted to a small screen
_COMPACT_BOXES = range(13, 151)

Block = tuple[dict[int, Point], Size]  # centres, measured from the top left corner, and the size of the whole


def arrange(net: Network) -> Network:
    """Place every node anew. It can take seconds, so call it on a worker thread; it can be cancelled."""
    return move_nodes(net, _centres(net, net.dag.order, _WORK_ON_REQUEST))


def with_positions(net: Network) -> Network:
    """Place the nodes that have no position, quickly, beside those that have one."""
    placed = net.diagram.positions
    if len(placed) == len(net.nodes):
        return net
    centres = _centres(net, [name for name in net.dag.order if name not in placed], _WORK_ON_OPENING)
    left = max((x + node_size(net.nodes[name])[0] / 2 + 2 * GAP for name, (x, _) in placed.items()), default=0)
    top = min((y - node_size(net.nodes[name])[1] / 2 for name, (_, y) in placed.items()), default=0)
    return move_nodes(net, {name: (x + left, y + top) for name, (x, y) in centres.items()})


def _centres(net: Network, names: Sequence[str], allowed_work: int) -> dict[str, Point]:
    """Lays out each group on its own, and then everything, with one box for each group. Parents come first in names."""
    if not names:
        return {}
    progress.report("Arranging the nodes")
    group_of = {member: group for group in reversed(net.diagram.groups) for member in group.members}
    units: dict[object, list[str]] = {}
    for name in names:
        units.setdefault(id(group_of[name]) if name in group_of else name, []).append(name)
    effort = _Effort(allowed_work)

    def links(box_of: dict[str, int]) -> list[Link]:
        pairs = ((box_of[p], box) for name, box in box_of.items() for p in net.nodes[name].parents if p in box_of)
        return [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]

    blocks: list[Block] = []
    for members in units.values():
        sizes = [node_size(net.nodes[name]) for name in members]
        if members[0] in group_of:
            inner = _place(sizes, links({name: box for box, name in enumerate(members)}), effort)
            blocks.append(_block(inner[0].items(), sizes, _FRAME))
        else:
            blocks.append(_block([(0, (0, 0))], sizes))
    unit_of = {name: unit for unit, members in enumerate(units.values()) for name in members}
    outer, _ = _place([size for _, size in blocks], links(unit_of), effort)
    centres = {}
    for unit, (members, (inside, (width, height))) in enumerate(zip(units.values(), blocks, strict=True)):
        left, top = outer[unit][0] - width / 2, outer[unit][1] - height / 2
        centres.update(
            {name: (round(left + inside[i][0]), round(top + inside[i][1])) for i, name in enumerate(members)}
        )
    return {name: centres[name] for name in net.nodes if name in centres}


class _Effort:
    """The work that the slower methods may still be given, over all the parts of one layout."""

    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> bool:
        enough = work <= self.left
        self.left -= work * enough
        return enough


def _place(sizes: Sequence[Size], links: Sequence[Link], effort: _Effort) -> Block:
    """Lays out each connected part, and packs the parts on shelves."""
    parts = []
    for boxes, inner in layout_layers.components(len(sizes), links):
        centres, size = _place_connected([sizes[box] for box in boxes], inner, effort)
        parts.append(({boxes[index]: centre for index, centre in centres.items()}, size))
    parts.sort(key=lambda part: -part[1][1])
    area = sum((width + GAP) * (height + GAP) for _, (width, height) in parts)
    shelf = max(math.sqrt(ASPECT * area), *(width for _, (width, _) in parts))
    placed: dict[int, Point] = {}
    left = top = bottom = 0.0
    for centres, (width, height) in parts:
        if left and left + width > shelf:
            left, top = 0, bottom + GAP
        placed.update({box: (left + x, top + y) for box, (x, y) in centres.items()})
        left, bottom = left + width + GAP, max(bottom, top + height)
    return _block(placed.items(), sizes)


def _place_connected(sizes: Sequence[Size], links: Sequence[Link], effort: _Effort) -> Block:
    if not links:
        return _block([(0, (0, 0))], sizes)
    depths = layout_layers.depths(len(sizes), links)
    if _is_better_compact(sizes, depths) and effort.spend(_COMPACT_WORK):
        layered = layout_layers.centres(sizes, links, depths)
        return _block(enumerate(layout_compact.centres(sizes, links, layered)), sizes)
    work = len(sizes) + sum(abs(depths[child] - depths[parent]) for parent, child in links)
    centres = dot_centres(sizes, links, in_process=work <= _WORK_IN_PROCESS) if effort.spend(work) else None
    if centres:
        width, height = _block(enumerate(centres), sizes)[1]
        stretch = min(max(width / height / 2.4, 1), 2.6)  # steeper arcs are easier to follow
        if width > max(_RIBBON * stretch * height, _SCREEN):
            centres = layout_layers.centres(sizes, links, depths, [x for x, _ in centres])
        else:
            centres = [(x, y * stretch) for x, y in centres]
    placed, (width, height) = _block(enumerate(centres or layout_layers.centres(sizes, links, depths)), sizes)
    if height <= max(_RIBBON * width / ASPECT, _SCREEN):
        return placed, (width, height)
    # A long chain is cut into columns.
    pitch = width + 2 * GAP
    length = height / max(round(math.sqrt(ASPECT * height / pitch)), 2)
    return _block(((box, (x + y // length * pitch, y % length)) for box, (x, y) in placed.items()), sizes)


def _is_better_compact(sizes: Sequence[Size], depths: Sequence[int]) -> bool:
    """Whether layers would be too large to read, and the boxes are alike enough to be laid as bricks."""
    layers = Counter(depths)
    width, height = (statistics.fmean(side) for side in zip(*sizes, strict=True))
    too_wide = max(layers.values()) * (width + GAP) > _READABLE[0]
    too_high = len(layers) * (height + LAYER_GAP) > _READABLE[1]
    return len(sizes) in _COMPACT_BOXES and (too_wide or too_high) and max(sizes)[0] < 1.5 * width


def _block(centres: Iterable[tuple[int, Point]], sizes: Sequence[Size], margin: float = 0) -> Block:
    boxes = [(box, x, y, sizes[box][0] / 2 + margin, sizes[box][1] / 2 + margin) for box, (x, y) in centres]
    left, right = min(x - dx for _, x, _, dx, _ in boxes), max(x + dx for _, x, _, dx, _ in boxes)
    top, bottom = min(y - dy for _, _, y, _, dy in boxes), max(y + dy for _, _, y, _, dy in boxes)
    return {box: (x - left, y - top) for box, x, y, _, _ in boxes}, (right - left, bottom - top)
