"""Expectation-maximisation (Lauritzen, 1995; Koller and Friedman, 2009, section 19.2).

A record whose blanks all lack observed descendants is simply counted, once. Only the others go through the engine,
so plain counting is the case in which there are no others.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bnstudio import progress
from bnstudio.learning.records import Cells, distinct, family_counts, informed, reachable_rows, stacked
from bnstudio.learning.start import Tables
from bnstudio.learning.table import BLANK
from bnstudio.model.distributions import Table
from bnstudio.model.network import Network


@dataclass(frozen=True)
class Estimate:
    tables: Tables
    counts: Tables  # expected, under `tables`
    log_likelihoods: tuple[float, ...]  # of the start, and after each iteration
    objective: float  # the last of them, plus the prior's logarithm
    converged: bool


class Estimator:
    """The usable records of one data set, ready for EM. `changeable` marks the rows to fit in each table."""

    def __init__(self, net: Network, cells: Cells, usable: np.ndarray, changeable: Mapping[str, np.ndarray]) -> None:
        self.net, self.record_count = net, int(usable.sum())
        informative = informed(net, cells)
        is_open = np.zeros(len(usable), bool)
        for name, column in cells.items():
            is_open |= informative[name] & (column == BLANK)
        is_open &= usable
        self.open_rows = np.flatnonzero(is_open)  # the records that need the engine
        self.impossible_rows = self.open_rows[:0]
        self.engine_nodes = {name: node for name, node in net.nodes.items() if (informative[name] & is_open).any()}

        self.plain_counts: Tables = {}
        self.adjustable: dict[str, np.ndarray] = {}  # the changeable rows that some record bears on
        for name, node in net.nodes.items():
            progress.report("Counting")
            if node.kind == "chance":
                self.plain_counts[name] = family_counts(cells, node, usable & ~is_open)
            if name in changeable:
                reached = self.plain_counts[name].any(axis=1)
                if name in self.engine_nodes and not reached.all():
                    reached |= reachable_rows(cells, node, is_open & informative[name])
                self.adjustable[name] = changeable[name] & reached

        if len(self.open_rows):
            from bnstudio.learning.batches import Batches

            records = stacked([cells[name] for name in self.engine_nodes], self.open_rows)
            first, self._which = distinct(list(records.T))
            self._records, self._weights = records[first], np.bincount(self._which).astype(float)
            self._batches = Batches(Network(self.engine_nodes.values()), len(first))

    def run(self, start: Tables, prior: Tables, max_iterations: int, tolerance: float, label: str = "EM") -> Estimate:
        """`prior` holds pseudo-counts. Stops when an iteration gains less than `tolerance` for each record."""
        if not len(self.open_rows):
            start = self._maximised(start, self.plain_counts, prior)
        tables = {n: np.where(self.adjustable[n][:, None], rows, self.net.nodes[n].rows) for n, rows in start.items()}
        history: list[float] = []
        previous, status = -np.inf, f"{label}: starting"
        while True:
            counts, log_likelihood = self._expected(tables, status)
            history.append(log_likelihood)
            objective = log_likelihood + sum(_log_score(prior[name], tables[name]) for name in prior)
            converged = not len(self.open_rows) or objective - previous <= tolerance * self.record_count
            if len(self.open_rows):
                status = f"{label} iteration {len(history) - 1}: log-likelihood {log_likelihood:,.3f}"
                progress.report(status)
            if converged or len(history) > max_iterations:
                return Estimate(tables, {name: counts[name] for name in tables}, tuple(history), objective, converged)
            previous, tables = objective, self._maximised(tables, counts, prior)

    def _expected(self, tables: Tables, status: str) -> tuple[Tables, float]:
        counts = dict(self.plain_counts)
        total = sum(_log_score(seen, tables.get(name, self.net.nodes[name].rows)) for name, seen in counts.items())
        if len(self.open_rows):
            net = self._batches.net
            names = [name for name in tables if name in net.nodes]
            changed = (dataclasses.replace(net.nodes[name], distribution=Table(tables[name])) for name in names)
            self._batches.update(net.with_nodes(*changed))
            expected, log_evidence = self._batches.expected_counts(self._records, self._weights, names, status)
            possible = np.isfinite(log_evidence)
            if not possible.all():
                self.impossible_rows = self.open_rows[~possible[self._which]]
            total += float((self._weights[possible] * log_evidence[possible]).sum())
            counts |= {name: counts[name] + expected[name] for name in names}
        return counts, total

    def _maximised(self, tables: Tables, counts: Tables, prior: Tables) -> Tables:
        result = {}
        for name, rows in tables.items():
            weights = counts[name] + prior.get(name, 0)
            totals = weights.sum(axis=1, keepdims=True)
            result[name] = np.divide(
                weights, totals, out=rows.copy(), where=self.adjustable[name][:, None] & (totals > 0)
            )
        return result


def _log_score(counts: np.ndarray, rows: np.ndarray) -> float:
    used = (counts > 0) & (rows > 0)
    return float((counts[used] * np.log(rows[used])).sum())
