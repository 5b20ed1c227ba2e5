"""Runs many records through the engine a block at a time, with progress, and on two threads where that pays."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

import numpy as np

from bnstudio import limits, progress
from bnstudio.errors import TooLarge
from bnstudio.inference.engine import Engine
from bnstudio.inference.factors import factorize
from bnstudio.inference.junction.tree import plan_tree
from bnstudio.learning.enumeration import Enumerator
from bnstudio.model.network import Network

_THREADS = 2
_BLOCK_CELLS = 200_000
_LEAST_BLOCK_ROWS = 250

T = TypeVar("T")


class Batches:
    """Records have a state index or -1 for each of the network's nodes. An impossible one has ln P(e) = -inf."""

    def __init__(self, net: Network, record_count: int) -> None:
        threads = _THREADS if record_count > _LEAST_BLOCK_ROWS and _has_room_for_threads(net) else 1
        self.net, self._engines = net, [Engine(net) for _ in range(threads)]

    def update(self, net: Network) -> None:
        """Go on with other numbers."""
        self.net, self._engines = net, [engine.updated(net) for engine in self._engines]

    def log_evidence(self, records: np.ndarray, what: str) -> np.ndarray:
        return self.posteriors(records, (), what)[1]

    def posteriors(
        self, records: np.ndarray, targets: Sequence[str], what: str
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each target's (records, states), and each record's ln P(e)."""
        blocks = list(self._blocks(lambda engine, rows: engine.batch(records[rows], targets=targets), records, what))
        beliefs = {name: np.concatenate([block.beliefs[name] for block in blocks]) for name in targets}
        return beliefs, np.concatenate([block.log_evidence for block in blocks])

    def expected_counts(
        self, records: np.ndarray, weights: np.ndarray, families: Sequence[str], what: str
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each family's (rows, states), summed over the possible records, and each record's ln P(e)."""
        enumerator = Enumerator(self.net)

        def count(engine: Engine, rows: slice) -> tuple[dict[str, np.ndarray], np.ndarray]:
            counts, log_evidence = enumerator.expected_counts(records[rows], weights[rows], families)
            if (left := np.isnan(log_evidence)).any():
                batch = engine.batch(records[rows][left], weights[rows][left], families=families)
                log_evidence[left] = batch.log_evidence
                counts = {name: counts[name] + batch.counts[name] for name in families}
            return counts, log_evidence

        totals, scores = {name: np.zeros(self.net.nodes[name].rows.shape) for name in families}, []
        for counts, log_evidence in self._blocks(count, records, what):
            scores.append(log_evidence)
            for name, total in totals.items():
                total += counts[name]
        return totals, np.concatenate(scores)

    def _blocks(self, work: Callable[[Engine, slice], T], records: np.ndarray, what: str) -> Iterator[T]:
        """In order, and cut the same way for any number of threads, so that sums over them never vary."""
        size = max(min(_BLOCK_CELLS // len(self.net.nodes), len(records) // _THREADS + 1), _LEAST_BLOCK_ROWS)
        monitor, idle = progress.current(), SimpleQueue[Engine]()
        for engine in self._engines:
            idle.put(engine)

        def answer(start: int) -> T:
            """Runs on a thread of the pool, which heeds Cancel and leaves the reports to the caller's thread."""
            rows, engine = slice(start, start + size), idle.get()
            try:
                with monitor.part(None):
                    return work(engine, rows)
            finally:
                idle.put(engine)

        starts = range(0, max(len(records), 1), size)
        pool = ThreadPoolExecutor(len(self._engines))
        try:
            progress.report(what, 0)
            for done, block in enumerate(pool.map(answer, starts), 1):
                progress.report(what, done / len(starts))
                yield block
        finally:
            pool.shutdown(cancel_futures=True)


def _has_room_for_threads(net: Network) -> bool:
    """Each thread's engine has messages of its own."""
    try:
        return 2 * _THREADS * plan_tree(factorize(net)).workspace_bytes < limits.memory_limit()
    except TooLarge:
        return False
