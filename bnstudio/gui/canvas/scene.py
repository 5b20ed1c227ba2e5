"""Where everything is: the geometry of one network in one view.

A scene is a value made from the network alone, so it cannot drift from it. Its arrays let the canvas find what is
visible, or under the mouse, among thousands of nodes without a Python object for each.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, repeat

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from bnstudio.editor.marks import Arc
from bnstudio.gui.canvas import text
from bnstudio.model.diagram import Group, TextNote, node_size
from bnstudio.model.network import Network
from bnstudio.model.node import Node

NOTE_PADDING = 10
GROUP_HEADER = 30
_GROUP_PADDING = 18
_ARC_GAP = 3  # between a node and the end of an arc


class Scene:
    def __init__(self, net: Network, ovals: bool = False, previous: "Scene | None" = None) -> None:
        """`previous` only saves time: what it worked out for the same nodes and arcs is reused."""
        self.net, self.ovals = net, ovals
        if previous and previous.net.dag is net.dag:
            self.names: list[str] = previous.names
            self.index: dict[str, int] = previous.index
            self.arc_ends: np.ndarray = previous.arc_ends
        else:
            self.names = list(net.nodes)
            self.index = {name: number for number, name in enumerate(self.names)}
            self.arc_ends = np.array([self.index[end] for arc in net.arcs for end in arc], int).reshape(-1, 2)
        self.sizes: np.ndarray = self._sizes(previous if previous and previous.ovals == ovals else None)
        positions = net.diagram.positions
        places = chain.from_iterable(map(positions.get, self.names, repeat((0.0, 0.0))))
        self.centres = np.fromiter(places, float, 2 * len(self.names)).reshape(-1, 2)
        self.bounds = np.hstack([self.centres - self.sizes / 2, self.centres + self.sizes / 2])
        self.segments = self.segments_between(self.arc_ends)

    def _sizes(self, previous: "Scene | None") -> np.ndarray:
        if previous and previous.net.nodes is self.net.nodes:
            return previous.sizes
        measure = _oval_size if self.ovals else node_size
        old_nodes = previous.net.nodes if previous else {}
        old_sizes = dict(zip(previous.names, previous.sizes.tolist(), strict=True)) if previous else {}
        sizes = [old_sizes[n] if old_nodes.get(n) is node else measure(node) for n, node in self.net.nodes.items()]
        return np.array(sizes, float).reshape(-1, 2)

    def segments_between(self, ends: np.ndarray) -> np.ndarray:
        """For pairs of node numbers, the lines (x1, y1, x2, y2) from the border of one to the border of the other."""
        start, end = self.centres[ends[:, 0]], self.centres[ends[:, 1]]
        step = end - start
        leave, enter = (self._share_inside(ends[:, side], step) for side in (0, 1))
        apart = (leave + enter < 1)[:, None]  # between overlapping nodes there is nothing to see
        return np.hstack([start + step * leave[:, None] * apart, end - step * enter[:, None] * apart])

    def segments_stopping_at(self, bounds: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """The arcs' lines, cut short where a box that belongs to their child would hide the arrowhead."""
        near = np.flatnonzero(np.isin(self.arc_ends[:, 1], owners))
        among_near, boxes = np.nonzero(self.arc_ends[near, 1, None] == owners)
        arcs = near[among_near]
        start, step = self.segments[:, :2], self.segments[:, 2:] - self.segments[:, :2]
        corners = bounds[boxes].reshape(-1, 2, 2) + np.array([[-1], [1]])
        crossings = (corners - start[arcs, None]) / np.where(step[arcs], step[arcs], 1e-9)[:, None]
        enter, leave = crossings.min(axis=1).max(axis=1), crossings.max(axis=1).min(axis=1)
        hidden, share = (enter > 0) & (enter < leave), np.ones(len(step))
        np.minimum.at(share, arcs[hidden], enter[hidden])
        return np.hstack([start, start + step * share[:, None]])

    def _share_inside(self, nodes: np.ndarray, step: np.ndarray) -> np.ndarray:
        reach = np.abs(step) / (self.sizes[nodes] / 2 + _ARC_GAP)
        return 1 / np.maximum((np.hypot if self.ovals else np.maximum)(*reach.T), 1e-9)

    def segment(self, arc: Arc) -> tuple[QPointF, QPointF]:
        x1, y1, x2, y2 = self.segments_between(np.array([[self.index[end] for end in arc]]))[0].tolist()
        return QPointF(x1, y1), QPointF(x2, y2)

    def box(self, name: str) -> QRectF:
        return _rect(self.bounds[self.index[name]])

    def box_around(self, names: Iterable[str]) -> QRectF:
        return _around(self.bounds[[self.index[name] for name in names]])

    def group_box(self, group: Group) -> QRectF:
        pad = _GROUP_PADDING
        return self.box_around(group.members).adjusted(-pad, -GROUP_HEADER - 6, pad, pad) if group.members else QRectF()

    @staticmethod
    def note_box(note: TextNote) -> QRectF:
        height = text.paragraph_height(note.text, note.width - 2 * NOTE_PADDING) + 2 * NOTE_PADDING
        return QRectF(*note.position, note.width, height)

    @cached_property
    def extent(self) -> QRectF:
        whole = _around(self.bounds)
        for box in (*map(self.group_box, self.net.diagram.groups), *map(self.note_box, self.net.diagram.notes)):
            whole = whole.united(box)
        return whole

    def nodes_in(self, area: QRectF) -> np.ndarray:
        """The numbers of the nodes that touch an area, the topmost last."""
        return _touching(self.bounds[:, :2], self.bounds[:, 2:], area)

    def arcs_in(self, area: QRectF) -> np.ndarray:
        starts, ends = self.segments[:, :2], self.segments[:, 2:]
        near = _touching(np.minimum(starts, ends), np.maximum(starts, ends), area)
        # Of those whose bounding box touches it, keep the ones whose line passes between its corners.
        (dx, dy), (x, y) = (ends - starts)[near].T, (area.center().toTuple() - starts[near]).T
        return near[np.abs(dx * y - dy * x) <= (np.abs(dy) * area.width() + np.abs(dx) * area.height()) / 2]

    def node_at(self, point: QPointF) -> str | None:
        found = self.nodes_in(QRectF(point, point))
        return self.names[found[-1]] if len(found) else None

    def arc_at(self, point: QPointF, tolerance: float) -> Arc | None:
        if not len(self.segments):
            return None
        start, step = self.segments[:, :2], self.segments[:, 2:] - self.segments[:, :2]
        offset = np.array([point.x(), point.y()]) - start
        along = np.clip((offset * step).sum(1) / np.maximum((step * step).sum(1), 1e-9), 0, 1)
        distances = np.hypot(*(offset - step * along[:, None]).T)
        nearest = int(distances.argmin())
        return self.net.arcs[nearest] if distances[nearest] <= tolerance else None

    def bend(self, first: str, second: str) -> QPointF | None:
        """The control point of a curve between two nodes that passes beside the others; None if a line will do."""
        ends = [self.index[first], self.index[second]]
        (start, end), others = self.centres[ends], np.delete(self.bounds, ends, axis=0)
        along = np.linspace(0.1, 0.9, 17)[:, None]

        def control(bow: float) -> np.ndarray:
            return (start + end) / 2 + bow * (end - start)[::-1] * (1, -1)

        def is_clear(bow: float) -> bool:
            points = ((1 - along) ** 2 * start + 2 * along * (1 - along) * control(bow) + along**2 * end)[:, None]
            return not ((points > others[:, :2] - 6) & (points < others[:, 2:] + 6)).all(axis=2).any()

        bow = next(filter(is_clear, (0, 0.25, -0.25, 0.45, -0.45)), 0)
        return QPointF(*control(bow).tolist()) if bow else None

    def neighbour(self, name: str, direction: tuple[int, int]) -> str | None:
        """The nearest node that lies roughly in a direction."""
        offsets = self.centres - self.centres[self.index[name]]
        ahead, aside = offsets @ direction, np.abs(offsets @ direction[::-1])
        cost = np.where(ahead > 1, ahead + 2 * aside, np.inf)
        return self.names[cost.argmin()] if np.isfinite(cost.min()) else None


def _oval_size(node: Node) -> tuple[float, float]:
    width = text.width_of(node.title, text.OVAL)
    return (max(round(width) + 40, 80), 64) if width <= 140 else (180, 76)


def _rect(bounds: np.ndarray) -> QRectF:
    left, top, right, bottom = bounds.tolist()
    return QRectF(left, top, right - left, bottom - top)


def _around(bounds: np.ndarray) -> QRectF:
    left, top, right, bottom = bounds.T
    return _rect(np.array([left.min(), top.min(), right.max(), bottom.max()])) if len(bounds) else QRectF()


def _touching(low: np.ndarray, high: np.ndarray, area: QRectF) -> np.ndarray:
    across = (low[:, 0] <= area.right()) & (high[:, 0] >= area.left())
    return np.flatnonzero(across & (low[:, 1] <= area.bottom()) & (high[:, 1] >= area.top()))
