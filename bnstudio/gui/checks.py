"""What is wrong or unfinished in the open model, kept up to date for the problems list and its count."""

from PySide6.QtCore import QObject, Signal

from bnstudio.gui.document import Document
from bnstudio.gui.live import LiveBeliefs
from bnstudio.gui.worker import Worker
from bnstudio.model.network import Network
from bnstudio.model.problems import Problem, problems


class Checks(QObject):
    changed = Signal()

    def __init__(self, document: Document, live: LiveBeliefs, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.live, self.worker = live, worker
        self.problems: list[Problem] = []
        document.changed.connect(self._follow)

    @property
    def count(self) -> int:
        return len(self.problems)

    def _follow(self, old: Network, new: Network) -> None:
        if old.nodes is not new.nodes:
            self.problems = problems(new)
            self.changed.emit()
