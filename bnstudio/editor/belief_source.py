"""Works out the beliefs that the canvas shows, reusing one engine for as long as the tables allow."""

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bnstudio.errors import Cancelled, Error, EvidenceError, TooLarge
from bnstudio.inference.results import Beliefs
from bnstudio.model.findings import Findings
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

if TYPE_CHECKING:
    from bnstudio.inference.engine import Engine


@dataclass(frozen=True)
class Answer:
    """With `TooLarge` there may be both an error and the beliefs that were affordable."""

    net: Network
    beliefs: Beliefs | None = None
    baseline: Beliefs | None = None  # what the bars are compared with: the prior, or a pinned set of findings
    prior: Beliefs | None = None
    error: Exception | None = None
    sampling_error: float | None = None  # the largest standard error, if the beliefs are approximate


class BeliefSource:
    """For worker threads: these calls import and run the kernels."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._engine: Engine | None = None
        self._prior: Beliefs | None = None
        self._pinned: tuple[Findings, Beliefs | None] | None = None

    def engine(self, net: Network) -> "Engine":
        """An engine for the tables of `net`. Its own `net` may differ in findings, cases and diagram."""
        from bnstudio.inference.engine import Engine

        with self._lock:
            if self._engine is None:
                self._engine = Engine(net)
            elif self._engine.net.nodes is not net.nodes:
                self._engine = self._engine.updated(net)
            return self._engine

    def answer(self, net: Network, pinned: Findings | None = None, may_sample: bool = False) -> Answer:
        """Only one thread may call this."""
        try:
            require_finished(net)
            return self._exact(net, pinned, may_sample)
        except Cancelled:
            raise
        except Error as error:
            return Answer(net, error=error)

    def _exact(self, net: Network, pinned: Findings | None, may_sample: bool) -> Answer:
        engine = self.engine(net)
        if self._prior is None or self._prior.net.nodes is not net.nodes:
            self._pinned = None
            self._prior = engine.affordable_beliefs(None)[0]
        beliefs, too_large = engine.affordable_beliefs(net.evidence)
        if too_large and may_sample:
            from bnstudio.inference.sampling import approximate_beliefs

            sampled = approximate_beliefs(net, net.evidence)
            return Answer(net, sampled, prior=self._prior, sampling_error=sampled.error)
        if pinned is None:
            return Answer(net, beliefs, self._prior if net.evidence else None, self._prior, too_large)
        if self._pinned is None or self._pinned[0] is not pinned:
            try:
                self._pinned = pinned, engine.affordable_beliefs(pinned)[0]
            except (EvidenceError, TooLarge):  # an edit has outdated the pinned findings
                self._pinned = pinned, None
        return Answer(net, beliefs, self._pinned[1], self._prior, too_large)
