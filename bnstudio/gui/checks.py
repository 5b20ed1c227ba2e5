"""What is wrong or unfinished in the open model, kept up to date for the problems list and its count."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from bnstudio.analysis import cases
from bnstudio.editor.belief_source import BeliefSource
from bnstudio.gui.document import Document
from bnstudio.gui.live import LiveBeliefs
from bnstudio.gui.worker import Worker
from bnstudio.model.network import Network
from bnstudio.model.problems import Problem, problems


class Checks(QObject):
    changed = Signal()

    def __init__(self, document: Document, live: LiveBeliefs, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.document, self.live, self.worker = document, live, worker
        self.problems: list[Problem] = []
        self.expectations: cases.Checks | None = cases.Checks(())  # None while pending, or with an `obstacle`
        self.obstacle = ""  # why the expectations cannot be checked
        self.failures: tuple[cases.Check, ...] = ()  # kept while pending, so that the count does not flicker
        document.changed.connect(self._follow)

    @property
    def pending(self) -> bool:
        return self.expectations is None and not self.obstacle

    @property
    def count(self) -> int:
        return len(self.problems) + len(self.failures) + bool(self.obstacle)

    def _follow(self, old: Network, new: Network) -> None:
        if old.nodes is not new.nodes:
            self.problems = problems(new)
        elif old.cases == new.cases:
            return
        self.worker.cancel(self)
        if not any(case.expectations for case in new.cases):
            self._show(cases.Checks(()))
        elif self.problems and self.problems[0].blocks_inference:
            self._fail("A table is unfinished.")
        else:
            self.expectations, self.obstacle = None, ""
            if self.document.opening:
                self.failures = ()
            self.worker.submit(self, partial(_check, self.live.source, new), self._show, self._fail)
            self.changed.emit()

    def _show(self, result: cases.Checks) -> None:
        self.expectations, self.failures, self.obstacle = result, result.failures, ""
        self.changed.emit()

    def _fail(self, reason: object) -> None:
        self.expectations, self.failures, self.obstacle = None, (), str(reason) or "The check failed."
        self.changed.emit()


def _check(source: BeliefSource, net: Network) -> cases.Checks:
    """Runs on the worker. The cases are named outright, since the shared engine's network may hold older ones."""
    return cases.check_expectations(source.engine(net), net.cases)
