"""What lies under the mouse."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QLineF, QPointF

from bnstudio.editor.marks import Arc
from bnstudio.editor.selection import Selection
from bnstudio.gui.canvas.paint_nodes import FULL_DETAIL_ZOOM
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.canvas.scene import GROUP_HEADER, Scene

Part = Literal[
    "nothing", "node", "state", "more", "target", "connect", "arc", "tail", "head", "note", "resize", "group"
]
HANDLE_RADIUS = 8
_REACH_PIXELS = 6


@dataclass(frozen=True)
class Hit:
    part: Part = "nothing"
    node: str = ""
    state: str | None = None
    arc: Arc = ("", "")
    number: int = 0  # of a note or a group

    @property
    def selection(self) -> Selection:
        if self.node:
            return Selection(nodes=(self.node,))
        if self.part in ("arc", "tail", "head"):
            return Selection(arcs=(self.arc,))
        if self.part in ("note", "resize"):
            return Selection(notes=(self.number,))
        return Selection(groups=(self.number,)) if self.part == "group" else Selection()


def node_handles(scene: Scene, name: str) -> dict[Part, QPointF]:
    """The buttons that appear on the node under the mouse."""
    box = scene.box(name)
    target = QPointF(box.right(), box.center().y() if scene.ovals else box.top() + 16)
    return {"target": target, "connect": QPointF(box.center().x(), box.bottom() + 3)}


def hit_at(picture: Picture, point: QPointF, zoom: float, hovered: str = "") -> Hit:
    """`hovered` is the node whose handles are showing."""
    scene, reach = picture.scene, _REACH_PIXELS / zoom
    if len(picture.selection.arcs) == 1:
        arc = picture.selection.arcs[0]
        parts: tuple[Part, Part] = "tail", "head"
        for part, end in zip(parts, scene.segment(arc), strict=True):
            if QLineF(end, point).length() <= 1.5 * reach:
                return Hit(part, arc=arc)
    name = scene.node_at(point)
    if zoom >= FULL_DETAIL_ZOOM and (owner := name or hovered) in scene.index:
        for part, place in node_handles(scene, owner).items():
            if QLineF(place, point).length() <= HANDLE_RADIUS + 1:
                return Hit(part, owner)
    if name is not None:
        if zoom >= FULL_DETAIL_ZOOM and not scene.ovals:
            for number, line in enumerate(picture.state_lines(name)):
                if picture.state_box(name, number).contains(point):
                    return Hit("more" if line.state is None else "state", name, line.state)
        return Hit("node", name)
    for number, note in reversed(list(enumerate(scene.net.diagram.notes))):
        if (box := scene.note_box(note)).contains(point):
            return Hit("resize" if point.x() > box.right() - reach else "note", number=number)
    if found := scene.arc_at(point, reach):
        return Hit("arc", arc=found)
    for number, group in enumerate(scene.net.diagram.groups):
        if (box := scene.group_box(group)).contains(point) and point.y() < box.top() + GROUP_HEADER:
            return Hit("group", number=number)
    return Hit()
