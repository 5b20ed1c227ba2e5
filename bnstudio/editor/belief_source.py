"""Works out the beliefs that the canvas shows, reusing one engine for as long as the tables allow."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from bnstudio.editor import warming
from bnstudio.errors import Cancelled, Error, EvidenceError, TooLarge
from bnstudio.inference.results import Beliefs
from bnstudio.model.findings import Findings
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

if TYPE_CHECKING:
    from bnstudio.inference.engine import Engine

_SMALL = 200  # nodes and arcs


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
        warming.wait()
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

    def _solver(self, net: Network) -> Callable[[Findings | None], tuple[Beliefs, TooLarge | None]]:
        """A small model need not wait for the kernels: elimination is as exact, and compiles nothing."""
        if warming.is_under_way() and len(net.nodes) + len(net.arcs) <= _SMALL:
            from bnstudio.inference.marginals import marginals

            return partial(marginals, net, None, order="min-fill")
        return self.engine(net).affordable_beliefs

    def _exact(self, net: Network, pinned: Findings | None, may_sample: bool) -> Answer:
        solve = self._solver(net)
        if self._prior is None or self._prior.net.nodes is not net.nodes:
            self._pinned = None
            self._prior = solve(None)[0]
        beliefs, too_large = solve(net.evidence)
        if too_large and may_sample:
            from bnstudio.inference.sampling import approximate_beliefs

            sampled = approximate_beliefs(net, net.evidence)
            return Answer(net, sampled, prior=self._prior, sampling_error=sampled.error)
        if pinned is None:
            return Answer(net, beliefs, self._prior if net.evidence else None, self._prior, too_large)
        if self._pinned is None or self._pinned[0] is not pinned:
            try:
                self._pinned = pinned, solve(pinned)[0]
            except (EvidenceError, TooLarge):  # an edit has outdated the pinned findings
                self._pinned = pinned, None
        return Answer(net, beliefs, self._pinned[1], self._prior, too_large)
