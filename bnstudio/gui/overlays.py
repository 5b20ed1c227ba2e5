"""The marks on the canvas, in layers that their owners set and clear."""

from collections.abc import Hashable

from PySide6.QtCore import QObject, Signal

from bnstudio.editor.marks import NO_MARKS, Marks, merged


class Overlays(QObject):
    """Shared layers all show. Of the exclusive ones, which would clash, only the one last raised does."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._shared: dict[Hashable, Marks] = {}
        self._exclusive: dict[Hashable, Marks] = {}
        self._merged: Marks | None = NO_MARKS

    @property
    def marks(self) -> Marks:
        if self._merged is None:
            self._merged = merged([*list(self._exclusive.values())[-1:], *self._shared.values()])
        return self._merged

    def show(self, owner: Hashable, marks: Marks, exclusive: bool = False) -> None:
        layers = self._exclusive if exclusive else self._shared
        if layers.get(owner, NO_MARKS) != marks:
            layers[owner] = marks
            if marks == NO_MARKS:
                del layers[owner]
            self._invalidate()

    def raise_layer(self, owner: Hashable) -> None:
        if owner in self._exclusive:
            self._exclusive[owner] = self._exclusive.pop(owner)
            self._invalidate()

    def _invalidate(self) -> None:
        self._merged = None
        self.changed.emit()
