"""What an action is, and what it may reach."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QWidget

from bnstudio.gui.canvas.view import Canvas
from bnstudio.gui.document import Document
from bnstudio.gui.panels.layout import PanelLayout
from bnstudio.gui.session import Session
from bnstudio.gui.storage import Storage
from bnstudio.model.network import Network


@dataclass
class Workspace:
    """One window's parts."""

    window: QMainWindow
    session: Session
    canvas: Canvas
    panels: PanelLayout
    storage: Storage
    open_window: Callable[[], "Workspace"]
    actions: dict[str, QAction] = field(default_factory=dict)  # by key; `data()` is the path of its menu

    @property
    def document(self) -> Document:
        return self.session.document

    @property
    def net(self) -> Network:
        return self.session.net

    @property
    def picked(self) -> tuple[str, ...]:
        """The selected nodes."""
        return self.session.selection.nodes


Test = Callable[[Workspace], object]
Keys = str | QKeySequence.StandardKey


@dataclass(frozen=True)
class Action:
    key: str
    text: str
    run: Callable[[Workspace], object]
    keys: Keys | tuple[Keys, ...] = ()
    icon: str = ""
    tip: str = ""
    enabled: Test | None = None
    checked: Test | None = None
    canvas_keys: bool = False  # its keys work only on the canvas, since they mean something else in a panel
    live_text: Callable[[Workspace], str] | None = None


@dataclass(frozen=True)
class Menu:
    """None among the items is a separator. Items given by a function are made anew each time the menu opens."""

    title: str
    items: Sequence["Action | Menu | None"] | Callable[[Workspace], Sequence["Action | None"]]


def has_nodes(workspace: Workspace) -> bool:
    return bool(workspace.net.nodes)


def picked_nodes(at_least: int = 1) -> Test:
    return lambda workspace: len(workspace.picked) >= at_least


def has_selection(workspace: Workspace) -> bool:
    return bool(workspace.session.selection)


def show_panel(key: str) -> Callable[[Workspace], None]:
    """Also gives it the keyboard."""

    def run(workspace: Workspace) -> None:
        panel = workspace.panels.show_panel(key)
        controls = (each for each in panel.findChildren(QWidget) if each.isVisible() and each.isEnabled())
        next((each for each in controls if each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value), panel).setFocus()

    return run
