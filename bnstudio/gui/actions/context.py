"""The toolbar, the context menus, and clicks on a node's states and handles."""

from PySide6.QtCore import QObject, QPointF, QSize, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from bnstudio.gui.actions import evidence
from bnstudio.gui.actions.base import Action, Workspace
from bnstudio.gui.actions.binding import Binder
from bnstudio.gui.canvas.hits import Hit
from bnstudio.gui.widgets.tools import pop_up

# Keys of actions and titles of submenus. "" is a separator.
_ICONS_ONLY = ("open", "save", "", "undo", "redo", "")
_TOOLBAR = (
    "tool_select",
    "tool_chance",
    "tool_deterministic",
    "tool_arc",
    "",
    "arrange",
    "fit",
    "bars",
    "",
    "clear_evidence",
    "find",
)
_NODE_MENU = (
    *("target", "assume", "", "Observe", "Rule out", "Intervene", "likelihood", "mute", "retract", ""),
    *("rename", "connect", "Select", "Colour", "Align", "group", ""),
    *("cut", "copy", "duplicate", "delete"),
)
_ARC_MENU = ("reverse_arc", "Remove arc, keeping the rows for", "delete")
_CANVAS_MENU = ("", "paste", "select_all", "", "arrange", "fit", "bars")


def make_toolbar(workspace: Workspace) -> QToolBar:
    bar = QToolBar("Tools", movable=False, iconSize=QSize(18, 18))
    bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
    for key in _ICONS_ONLY + _TOOLBAR:
        if not key:
            bar.addSeparator()
            continue
        bar.addAction(action := workspace.actions[key])
        if key in _TOOLBAR and isinstance(tool := bar.widgetForAction(action), QToolButton):
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return bar


class CanvasMenus(QObject):
    def __init__(self, binder: Binder) -> None:
        super().__init__(binder)
        self.binder, self.workspace = binder, binder.workspace
        self.workspace.canvas.menu_requested.connect(self._show_menu)
        self.workspace.canvas.node_clicked.connect(self._click)

    def _click(self, hit: Hit, modified: bool) -> None:
        if hit.part == "target":
            self.workspace.session.toggle_targets((hit.node,))
        elif hit.state is not None:
            (evidence.rule_out if modified else evidence.observe)(self.workspace, hit.node, hit.state)
        else:
            choices = evidence.state_choices(self.workspace, hit.node, "rule out" if modified else "observe")
            canvas = self.workspace.canvas
            pop_up(canvas, lambda menu: self.binder.add_passing(menu, choices), canvas.mapFromGlobal(QCursor.pos()))

    def _show_menu(self, hit: Hit, position: QPointF) -> None:
        pop_up(self.workspace.canvas, lambda menu: self._fill(menu, hit, position), position.toPoint())

    def _fill(self, menu: QMenu, hit: Hit, position: QPointF) -> None:
        canvas = self.workspace.canvas
        entries: tuple[str, ...]
        if hit.node:
            entries = _NODE_MENU
        elif hit.selection.arcs:
            entries = _ARC_MENU
        elif hit.selection:
            entries = ("rename", "Colour", "delete") if hit.part == "group" else ("rename", "delete")
        else:
            entries, here = _CANVAS_MENU, canvas.camera.to_diagram(position)
            additions = (
                Action("", "Add chance node here", lambda w: canvas.naming.add_node(False, here)),
                Action("", "Add deterministic node here", lambda w: canvas.naming.add_node(True, here)),
                Action("", "Add note here", lambda w: canvas.naming.add_note(here)),
            )
            self.binder.add_passing(menu, additions)
        for entry in entries:
            if not entry:
                menu.addSeparator()
            elif entry in self.binder.submenus:
                if entry != "Align" or len(self.workspace.picked) > 1:
                    menu.addAction(self.binder.submenus[entry].menuAction())  # addMenu would take it, and delete it
            elif (action := self.workspace.actions[entry]).isEnabled():
                menu.addAction(action)
