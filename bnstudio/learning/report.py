"""What a fit did, for the user to see before accepting it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnstudio.display import Cell, Grid, Tabular, counted, listed
from bnstudio.learning.table import rows_in_words
from bnstudio.model.network import Network
from bnstudio.model.node import Node


@dataclass(frozen=True, eq=False, repr=False)
class TableFit(Tabular):
    """One node before and after. `counts` has the shape of their `parameters`; after EM they are expected counts."""

    before: Node
    after: Node
    counts: np.ndarray
    no_data: np.ndarray  # the indices of the rows that kept their numbers for want of data

    @cached_property
    def changes(self) -> np.ndarray:
        """For each row, the largest change in a probability."""
        return np.abs(self.after.parameters - np.nan_to_num(self.before.parameters)).max(axis=1)

    def grid(self) -> Grid:
        node, unfitted = self.after, set(self.no_data.tolist())
        numbers = zip(self.counts.tolist(), *(n.parameters.tolist() for n in (self.before, node)), strict=True)
        rows = [
            (node.row_condition(row), *cells, "no data" if row in unfitted else "")
            for row, columns in enumerate(numbers)
            for cells in zip(node.states, *columns, strict=True)
        ]
        return Grid(("given", "state", "count", "before", "after", "note"), rows, node.name)


@dataclass(frozen=True, eq=False)
class Contradiction:
    """Rows of the data that are impossible whatever the fit does, and so took no part in it."""

    nodes: tuple[str, ...]  # one locked or deterministic node; or, where blanks hide which, all that could be involved
    row_numbers: np.ndarray

    def __str__(self) -> str:
        subject = f"'{self.nodes[0]}' rules" if len(self.nodes) == 1 else f"{listed(self.nodes, 5)} together rule"
        rows = f"{counted(len(self.row_numbers), 'row')} that the locked or deterministic {subject} out"
        return f"Left out {rows}: {rows_in_words(self.row_numbers)}."


@dataclass(frozen=True, eq=False, repr=False)
class FitReport(Tabular):
    network: Network  # the result
    tables: Mapping[str, TableFit]  # every node that is neither locked nor deterministic
    row_count: int
    used_row_count: int
    blank_share: float  # of the cells in the columns that have a node
    hidden: tuple[str, ...]  # nodes with no value in any row
    contradictions: tuple[Contradiction, ...]
    log_likelihoods: tuple[float, ...]  # at EM's start and after each iteration; just one if counting was enough
    converged: bool
    data_notices: tuple[str, ...]

    @property
    def iterations(self) -> int:
        return len(self.log_likelihoods) - 1

    @property
    def log_likelihood(self) -> float:
        return self.log_likelihoods[-1]

    @property
    def warnings(self) -> tuple[str, ...]:
        """What nobody should miss."""
        unfinished = f"EM had not converged after {counted(self.iterations, 'iteration')}; allow it more."
        return (*map(str, self.contradictions), *(() if self.converged else (unfinished,)))

    @property
    def notices(self) -> tuple[str, ...]:
        notices = list(self.data_notices)
        if self.hidden:
            notices.append(f"Nodes with no data of their own: {listed(self.hidden)}.")
        if gaps := {name: len(fit.no_data) for name, fit in self.tables.items() if len(fit.no_data)}:
            notices.append(f"No data for {counted(sum(gaps.values()), 'table row')}, kept and flagged: {listed(gaps)}.")
        return (*notices, *self.warnings)

    @property
    def summary(self) -> str:
        method = f"EM, {counted(self.iterations, 'iteration')}" if self.iterations else "counting"
        rows = f"{self.used_row_count:,} of " * (self.used_row_count < self.row_count) + counted(self.row_count, "row")
        tables = counted(len(self.tables), "table")
        return f"Fitted {tables} to {rows} by {method}. Log-likelihood {self.log_likelihood:,.3f}."

    def grid(self) -> Grid:
        rows: list[tuple[Cell, ...]] = []
        for name, node in self.network.nodes.items():
            if fit := self.tables.get(name):
                rows.append((name, "fitted", len(fit.counts), len(fit.no_data), float(fit.changes.max())))
            else:
                rows.append((name, "deterministic" if node.kind == "deterministic" else "kept", None, None, None))
        return Grid(("node", "table", "rows", "rows with no data", "largest change"), rows, self.summary)
