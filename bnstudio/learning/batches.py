"""Runs many records through the junction tree's kernel, a block at a time, on two threads."""

import copy
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bnstudio import progress
from bnstudio.inference.factors import factorize
from bnstudio.inference.junction.records import LOG_SUM, SUM_PRODUCT
from bnstudio.inference.junction.tree import plan_tree
from bnstudio.inference.junction.workspace import Workspace
from bnstudio.model.evidence import resolve
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

_THREADS = 2
_MOST_CELLS_FOR_THREADS = 20_000_000  # each thread has messages of its own
_BLOCK_WORK = 20_000_000  # in message cells
_WORK_OF_A_VERTEX = 200


class Batches:
    """Records have a state index or -1 for each of the network's nodes. An impossible one has ln P(e) = -inf."""

    def __init__(self, net: Network) -> None:
        require_finished(net)
        self.net, self._tree = net, plan_tree(factorize(net))

    def updated(self, net: Network) -> "Batches":
        """For the same structure with other numbers."""
        other = copy.copy(self)
        other.net = net
        return other

    def log_evidence(self, records: np.ndarray, what: str) -> np.ndarray:
        return self.posteriors(records, (), what)[1]

    def posteriors(
        self, records: np.ndarray, targets: Sequence[str], what: str
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each target's (records, states), and each record's ln P(e)."""
        ends = np.cumsum([0, *(len(self.net.nodes[name].states) for name in targets)])
        places = np.full(self._tree.leaf_count, -1)
        places[[self._tree.factors.index[name] for name in targets]] = ends[:-1]
        beliefs = np.zeros((len(records), ends[-1]))
        _, log_evidence = self._run(records, np.ones(len(records)), places, beliefs, 0, what)
        return dict(zip(targets, np.split(beliefs, ends[1:], axis=1), strict=False)), log_evidence

    def expected_counts(
        self, records: np.ndarray, weights: np.ndarray, what: str
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each chance node's (rows, states), summed over the possible records, and each record's ln P(e)."""
        starts = self._tree.table_starts
        leaves = {name: leaf for name, leaf in self._tree.first_leaves.items() if self.net.nodes[name].kind == "chance"}
        places = np.full(self._tree.leaf_count, -1)
        places[list(leaves.values())] = [starts[leaf] for leaf in leaves.values()]
        flat, log_evidence = self._run(records, weights, places, np.zeros((len(records), 0)), starts[-1], what)
        return {
            name: flat[starts[leaf] : starts[leaf + 1]].reshape(self.net.nodes[name].rows.shape)
            for name, leaf in leaves.items()
        }, log_evidence

    def _run(
        self, records: np.ndarray, weights: np.ndarray, places: np.ndarray, beliefs: np.ndarray, cells: int, what: str
    ) -> tuple[np.ndarray, np.ndarray]:
        tree, monitor, own = self._tree, progress.current(), threading.local()
        size = int(_BLOCK_WORK / (tree.cost + _WORK_OF_A_VERTEX * len(tree.vertices))) + 1
        log_evidence = np.empty(len(records))

        def workspace(mode: int) -> Workspace:
            spaces = vars(own)
            if str(mode) not in spaces:
                spaces[str(mode)] = Workspace(tree, mode)
                spaces[str(mode)].load(self.net.nodes, resolve(self.net, None))
            return spaces[str(mode)]

        def block(start: int) -> np.ndarray:
            """Runs on a thread of the pool, and writes only its own rows."""
            rows, families = slice(start, start + size), np.zeros(cells)
            codes = np.ascontiguousarray(records[rows], np.int32)
            silent = progress.Monitor()
            silent.flag = monitor.flag
            with silent:
                logs = workspace(SUM_PRODUCT).propagate(codes, weights[rows], places, False, beliefs[rows], families)
                if (lost := np.isnan(logs)).any():  # to underflow
                    again = beliefs[rows][lost]
                    logs[lost] = workspace(LOG_SUM).propagate(
                        codes[lost], weights[rows][lost], places, False, again, families
                    )
                    beliefs[rows][lost] = again
            log_evidence[rows] = logs
            return families

        total, starts = np.zeros(cells), range(0, len(records), size)
        pool = ThreadPoolExecutor(_THREADS if tree.message_cells < _MOST_CELLS_FOR_THREADS else 1)
        try:
            for start, families in zip(starts, pool.map(block, starts), strict=True):
                total += families  # in the order of the blocks, so that the sum is the same in every run
                progress.report(what, start / len(records))
        finally:
            pool.shutdown(cancel_futures=True)
        return total, log_evidence
