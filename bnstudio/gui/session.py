"""All that the parts of one window share. They talk through it, and never to each other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from bnstudio.editor.asking import Asking
from bnstudio.editor.marks import Tone, finding_marks, target_marks, unfinished_marks
from bnstudio.editor.selection import Selection, renamed_nodes, surviving, toggled
from bnstudio.gui.checks import Checks
from bnstudio.gui.document import Document
from bnstudio.gui.live import LiveBeliefs
from bnstudio.gui.overlays import Overlays
from bnstudio.gui.worker import Worker
from bnstudio.model.network import Network
from bnstudio.model.node import Node


@dataclass(frozen=True)
class Notice:
    """A line over the canvas, with a button for each (text, callback) choice."""

    text: str
    tone: Tone = "accent"
    choices: tuple[tuple[str, Callable[[], object]], ...] = ()


class Session(QObject):
    selection_changed = Signal()
    targets_changed = Signal()
    assumed_changed = Signal()
    asking_changed = Signal()
    window_requested = Signal(object)  # a network to open in a window of its own
    noticed = Signal(Notice)
    reveal_requested = Signal(tuple)  # names of nodes for the canvas to bring into view
    cell_requested = Signal(str, int, int)  # node, row, column, for the table editor
    panel_requested = Signal(str)  # a panel's key

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(self)
        self.overlays = Overlays(self)
        self.analyses = Worker("analyses", self)  # for the panels' live results
        self.jobs = Worker("jobs", self)  # for what the user starts and waits for: fitting, layout
        self.disk = Worker("disk", self)  # so that saving never waits for a fit
        self.selection = Selection()
        self.targets: tuple[str, ...] = ()  # what the user is asking about, in every panel
        self.assumed: tuple[str, ...] = ()  # what Bayes-Ball treats as observed, with no state chosen
        self.asking = Asking()
        # First to hear of a change, so that no view sees a name that is gone.
        self.document.changed.connect(self._follow)
        self.live = LiveBeliefs(self.document, self)
        self.checks = Checks(self.document, self.live, self.analyses, self)
        self.document.refused.connect(self.refuse)

    @property
    def net(self) -> Network:
        return self.document.net

    @property
    def node(self) -> Node | None:
        """The node that the inspector and the table editor show: the one picked last."""
        return self.net.nodes[self.selection.nodes[-1]] if self.selection.nodes else None

    @property
    def workers(self) -> tuple[Worker, ...]:
        return self.live.worker, self.analyses, self.jobs, self.disk

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def select_nodes(self, names: Iterable[str], reveal: bool = False) -> None:
        self.select(Selection(surviving(names, self.net, {})))
        if reveal:
            self.reveal_requested.emit(self.selection.nodes)

    def set_targets(self, names: Iterable[str]) -> None:
        if (targets := surviving(dict.fromkeys(names), self.net, {})) != self.targets:
            self.targets = targets
            self.overlays.show("targets", target_marks(targets))
            self.targets_changed.emit()

    def toggle_targets(self, names: tuple[str, ...]) -> None:
        self.set_targets(toggled(self.targets, names))

    def set_assumed(self, names: Iterable[str]) -> None:
        self.assumed = surviving(dict.fromkeys(names), self.net, {})
        self.assumed_changed.emit()

    def ask(self, **changes: Any) -> None:
        """Change fields of `asking`."""
        if (asking := replace(self.asking, **changes)) != self.asking:
            self.asking = asking
            self.asking_changed.emit()

    def go_to_cell(self, name: str, row: int = 0, column: int = 0) -> None:
        self.select_nodes([name], reveal=True)
        self.panel_requested.emit("table")
        self.cell_requested.emit(name, row, column)

    def tell(self, text: str, tone: Tone = "accent", *choices: tuple[str, Callable[[], object]]) -> None:
        self.noticed.emit(Notice(text, tone, choices))

    def refuse(self, reason: object) -> None:
        """Say why something was not done. Takes text or an exception, so that it can serve as a worker's `failed`."""
        self.tell(str(reason), "red")

    def close(self) -> None:
        self.document.history.blockSignals(True)  # it would announce its own destruction to views that are gone
        for worker in self.workers:
            worker.stop()

    def _follow(self, old: Network, new: Network) -> None:
        before = self.selection, self.targets
        if self.document.opening:
            self.selection, self.targets, self.assumed = Selection(), (), ()
            self.asking = replace(self.asking, own=(), strategy="auto", prune=True)
        else:
            renamed = renamed_nodes(old, new)
            self.asking = replace(self.asking, own=tuple(renamed.get(name, name) for name in self.asking.own))
            self.selection = self.selection.following(old, new, renamed)
            self.targets, self.assumed = (surviving(names, new, renamed) for names in (self.targets, self.assumed))
        if old.nodes is not new.nodes:
            self.overlays.show("unfinished", unfinished_marks(new))
        self.overlays.show("findings", finding_marks(new))
        self.overlays.show("targets", target_marks(self.targets))
        if self.selection != before[0]:
            self.selection_changed.emit()
        if self.targets != before[1]:
            self.targets_changed.emit()
