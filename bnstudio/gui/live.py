"""Keeps the beliefs in step with the document, on a worker thread of their own."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from bnstudio.editor.belief_source import Answer, BeliefSource
from bnstudio.editor.selection import renamed_nodes
from bnstudio.errors import Cancelled, EvidenceError
from bnstudio.gui.document import Document
from bnstudio.gui.worker import Worker
from bnstudio.inference.results import Beliefs
from bnstudio.model.findings import Findings
from bnstudio.model.network import Network

_GREY_AFTER_MS = 40  # most answers come sooner, and greying for one frame would flicker


class LiveBeliefs(QObject):
    changed = Signal()

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = document
        self.worker = Worker("beliefs", self)
        self.source = BeliefSource()
        self.answer = Answer(document.net)  # the latest; it fits the document unless `pending`
        self.last_good = self.answer  # the latest that has beliefs, for grey bars
        self.pending = False
        self.activity = ""  # what the worker says it is doing
        self.pinned: Findings | None = None
        self.may_sample = False
        self._grace = QTimer(self, singleShot=True, interval=_GREY_AFTER_MS)
        self._grace.timeout.connect(self.changed)
        document.changed.connect(self._follow)

    @property
    def beliefs(self) -> Beliefs | None:
        """Those of the document as it is now, if they are known."""
        return None if self.pending else self.answer.beliefs

    @property
    def prior(self) -> Beliefs | None:
        """The beliefs with no findings under the present tables, if they are known."""
        prior = self.last_good.prior
        return prior if prior is not None and prior.net.nodes is self.document.net.nodes else None

    @property
    def overdue(self) -> bool:
        """Pending for long enough that the user should see it."""
        return self.pending and not self._grace.isActive()

    def pin(self, findings: Findings | None) -> None:
        """Compare the bars with the beliefs under these findings; with None, with the prior."""
        self.pinned = findings
        self.refresh()

    def allow_sampling(self, allowed: bool) -> None:
        self.may_sample = allowed
        self.refresh()

    def cancel(self) -> None:
        self.worker.cancel(self)
        self._fail(Cancelled("The calculation was cancelled."))

    def refresh(self) -> None:
        net = self.document.net
        if not net.nodes:
            self.worker.cancel(self)
            self._take(Answer(net))
            return
        if not self.pending:
            self._grace.start()
        self.pending = True
        work = partial(self.source.answer, net, self.pinned, self.may_sample)
        self.worker.submit(self, work, self._take, self._fail, self._advance)

    def _follow(self, old: Network, new: Network) -> None:
        if self.document.opening:
            self.source, self.pinned, self.may_sample = BeliefSource(), None, False
            self.answer = self.last_good = Answer(new)
        elif old.nodes is new.nodes and old.evidence == new.evidence:
            return
        elif self.pinned is not None:
            try:
                renamed = renamed_nodes(old, new)
                if renamed.keys() & self.pinned.keys():
                    self.pinned = {renamed.get(name, name): finding for name, finding in self.pinned.items()}
                new.checked_findings(self.pinned)
            except EvidenceError:  # its nodes or states are gone
                self.pinned = None
        self.refresh()

    def _advance(self, what: str, fraction: float | None) -> None:
        self.activity = what if fraction is None else f"{what} {fraction:.0%}"
        if self.overdue:
            self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._take(Answer(self.document.net, error=error))

    def _take(self, answer: Answer) -> None:
        self._grace.stop()
        self.answer, self.pending, self.activity = answer, False, ""
        if answer.beliefs is not None:
            self.last_good = answer
        self.changed.emit()
