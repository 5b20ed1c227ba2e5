"""The open data file, and its matching to the network, which follows every edit."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from bnstudio.editor.data_choices import Choices, Reading, same_vocabulary
from bnstudio.gui.data_work import deferred
from bnstudio.gui.session import Session
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.editor.data_matching import Matched
    from bnstudio.learning.table import DataTable


class DataSource(QObject):
    outdated = Signal()  # what was worked out from `matched` no longer holds
    replaced = Signal()  # the same, but not by an edit of the model, so no undo can bring it back
    question_changed = Signal()  # the data, a node or the targets, and so every prediction
    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.reading: Reading | None = None
        self.table: DataTable | None = None
        self.choices = Choices()
        self.matched: Matched | None = None  # the latest; it fits the network only if `fresh`
        self.fresh = False
        self._nets: list[Network] = []  # the one that the choices were made for, and the edits since
        session.document.changed.connect(self._follow)
        self.outdated.connect(self.question_changed)
        session.targets_changed.connect(self.question_changed)

    def take(self, reading: Reading | None, table: "DataTable | None") -> None:
        """The choices stay, since the next file is often laid out like the last."""
        self.reading, self.table, self.matched = reading, table, None
        self._nets = self._nets or [self.session.net]
        if table is None:
            self.choices, self._nets = Choices(), []
        self._match()
        self.replaced.emit()

    def choose(self, choices: Choices) -> None:
        """They are for the network as it is now."""
        self.choices, self._nets = choices, [self.session.net]
        self._match()
        self.replaced.emit()

    def _follow(self, old: Network, new: Network) -> None:
        if self.table is None:
            return
        if self.session.document.opening:
            self.matched = None
            self.choose(Choices())
        elif not same_vocabulary(old, new):
            self._nets += [old, new]
            self._match()
        elif old.nodes is not new.nodes:
            self.question_changed.emit()

    def _match(self) -> None:
        self.fresh = False
        if self.table is None:
            self.session.analyses.cancel(self)
        else:
            work = deferred("data_matching.match", self.table, self.choices, tuple(self._nets))
            self.session.analyses.submit(self, work, self._take_match, self.session.refuse)
        self.outdated.emit()
        self.changed.emit()

    def _take_match(self, matched: "Matched") -> None:
        self.matched, self.choices, self.fresh, self._nets = matched, matched.choices, True, [matched.mapping.net]
        self.changed.emit()
