"""Adds nodes, notes and groups to the canvas, and edits their text in place."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF

from bnstudio.editor.alignment import GRID, snapped
from bnstudio.editor.selection import Selection
from bnstudio.gui.canvas.inline_editor import InlineEditor
from bnstudio.model import edits
from bnstudio.model.node import Node
from bnstudio.model.states import DEFAULT_STATES

if TYPE_CHECKING:
    from bnstudio.gui.canvas.view import Canvas

_NEW_NODE_ROOM = QRectF(-110, -56, 220, 112)


class Naming:
    """Adding something and giving it its first text are one undo step: they share a `merge` key."""

    def __init__(self, canvas: "Canvas") -> None:
        self.canvas, self.session, self.document = canvas, canvas.session, canvas.session.document
        self.editor = InlineEditor(canvas)
        canvas.camera.moved.connect(self.editor.finish)
        self.document.changed.connect(self.editor.abandon)

    def add_node(self, deterministic: bool = False, at: QPointF | None = None) -> None:
        self.editor.finish()
        make = Node.deterministic if deterministic else Node.chance
        node, step, at = (
            make(edits.unique_name(self.session.net, "Node"), DEFAULT_STATES),
            object(),
            at or self._free_spot(),
        )
        place = snapped((at.x(), at.y()), GRID if self.canvas.snap else 1)
        if self.document.edit("Add node", edits.add_node, node, place, merge=step):
            self.session.select_nodes([node.name])
            self.edit(self.session.selection, step)

    def add_note(self, at: QPointF | None = None) -> None:
        step, at = object(), at or self._free_spot() + _NEW_NODE_ROOM.topLeft()
        self.document.edit("Add note", edits.add_note, "Note", (round(at.x()), round(at.y())), merge=step)
        self.session.select(Selection(notes=(len(self.session.net.diagram.notes) - 1,)))
        self.edit(self.session.selection, step)

    def add_group(self) -> None:
        step = object()
        self.document.edit("Group", edits.add_group, "Group", self.session.selection.nodes, merge=step)
        self.session.select(Selection(groups=(len(self.session.net.diagram.groups) - 1,)))
        self.edit(self.session.selection, step)

    def edit(self, selection: Selection, step: Hashable = None) -> None:
        scene, diagram, change = self.canvas.scene, self.session.net.diagram, self.document.edit
        if selection.nodes:
            node = self.session.net.nodes[selection.nodes[-1]]
            box = scene.box(node.name)
            box.setTop(box.center().y() - 14 if scene.ovals else box.top())
            self._open(box, node.title, lambda text: self._retitle(node, text, step))
        elif selection.notes:
            number, note = selection.notes[-1], diagram.notes[selection.notes[-1]]

            def set_text(text: str) -> bool:
                if not text:
                    return change("Delete note", edits.remove_notes, [number], merge=step)
                return change("Edit note", edits.set_note, number, text=text, merge=step)

            self._open(scene.note_box(note), note.text, set_text, paragraph=True)
        elif selection.groups:
            number, group = selection.groups[-1], diagram.groups[selection.groups[-1]]
            header = QRectF(scene.group_box(group).topLeft(), scene.group_box(group).topLeft() + QPointF(200, 30))
            self._open(
                header,
                group.label,
                lambda text: change("Rename group", edits.set_group, number, label=text, merge=step),
            )

    def _open(self, box: QRectF, text: str, commit: Callable[[str], bool], paragraph: bool = False) -> None:
        camera = self.canvas.camera
        camera.reveal(box)
        self.editor.open(camera.transform.mapRect(box).toRect(), text, commit, paragraph)

    def _retitle(self, node: Node, text: str, step: Hashable) -> bool:
        """Changes what the canvas shows: the label if there is one, and otherwise the name."""
        if node.label:
            return self.document.edit("Change label", edits.set_details, node.name, label=text)
        return not text or self.document.edit("Rename node", edits.rename_node, node.name, text, merge=step)

    def _free_spot(self) -> QPointF:
        """The empty place nearest to just below the selected node, or to the middle of the view; in view if any is."""
        scene, node = self.canvas.scene, self.session.node
        start = scene.box(node.name).center() + QPointF(0, 130) if node else self.canvas.camera.area.center()
        steps = sorted(
            ((x, y) for x in range(-12, 13) for y in range(-12, 13)), key=lambda s: s[0] ** 2 + 2 * s[1] ** 2
        )
        spots, view = [start + QPointF(120 * x, 65 * y) for x, y in steps], self.canvas.camera.area
        spots.sort(key=lambda spot: not view.contains(_NEW_NODE_ROOM.translated(spot)))
        return next((spot for spot in spots if not len(scene.nodes_in(_NEW_NODE_ROOM.translated(spot)))), start)
