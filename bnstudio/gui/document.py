"""The open network and its history. `apply` is the one way to change it, and `changed` the one way to hear of it."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from bnstudio.errors import Error
from bnstudio.model.network import Network


class Document(QObject):
    changed = Signal(object, object)  # the old network and the new; compare their parts by identity
    opened = Signal()  # another model took its place; follows `changed`
    status_changed = Signal()  # the path, or whether there is unsaved work
    refused = Signal(str)  # why an edit was not made

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.net = Network()
        self.path: Path | None = None  # the native file that Save writes
        self.source: Path | None = None  # the import or sample that it came from, which is never written
        self.saved: Network | None = self.net  # None if the work exists in no file
        self.opening = False  # true during the `changed` that brings another model
        self.history = QUndoStack(self)

    @property
    def modified(self) -> bool:
        return self.net is not self.saved

    @property
    def title(self) -> str:
        if self.path:
            return self.path.name
        return self.source.name.split(".")[0] if self.source else "Untitled"

    def apply(self, label: str, net: Network, merge: Hashable = None) -> None:
        """Make `net` the open network, as one undo step. Steps in a row with the same `merge` key become one."""
        if net is not self.net:
            self.history.push(_Step(self, label, net, merge))

    def edit(
        self, label: str, change: Callable[..., Network], /, *args: Any, merge: Hashable = None, **kw: Any
    ) -> bool:
        """Apply `change(net, *args, **kw)`. If that raises a `bn.Error`, the user is told and the result is False."""
        try:
            net = change(self.net, *args, **kw)
        except Error as error:
            self.refused.emit(str(error))
            return False
        self.apply(label, net, merge)
        return True

    def open(self, net: Network, path: Path | None = None, source: Path | None = None, unsaved: bool = False) -> None:
        self.history.clear()
        self.path, self.source, self.saved = path, source, None if unsaved else net
        self._show(net, opening=True)
        self.opened.emit()

    def mark_saved(self, net: Network, path: Path) -> None:
        """`net` is what was written, which the user may since have edited."""
        self.path, self.saved = path, net
        self.status_changed.emit()

    def _show(self, net: Network, opening: bool = False) -> None:
        old, self.net = self.net, net
        self.opening = opening
        self.changed.emit(old, net)
        self.opening = False
        self.status_changed.emit()


class _Step(QUndoCommand):
    def __init__(self, document: Document, label: str, after: Network, merge: Hashable) -> None:
        super().__init__(" ".join(label.split()))
        self.document, self.before, self.after, self.merge = document, document.net, after, merge

    def redo(self) -> None:
        self.document._show(self.after)

    def undo(self) -> None:
        self.document._show(self.before)

    def id(self) -> int:
        return -1 if self.merge is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        # Undo must be able to come back to what was saved.
        if not isinstance(other, _Step) or other.merge != self.merge or self.after is self.document.saved:
            return False
        self.after = other.after
        self.setObsolete(self.after is self.before)
        return True
