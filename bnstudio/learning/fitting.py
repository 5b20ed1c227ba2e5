"""Fits a network's tables to data."""

import dataclasses
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bnstudio import progress
from bnstudio.display import listed
from bnstudio.errors import DataError, UnfinishedModel
from bnstudio.learning import noisy, records, start
from bnstudio.learning.em import Estimate, Estimator
from bnstudio.learning.mapping import DataMapping, map_data
from bnstudio.learning.report import Contradiction, FitReport, TableFit
from bnstudio.learning.table import BLANK, code_type
from bnstudio.model.distributions import Flag, Function, NoisyMax, Table
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import require_finished

PRIORS = ("none", "uniform", "current")
DEFAULT_SAMPLE_SIZE = 10.0
_LEAST_COUNT = 0.01  # EM spreads traces of records over rows that they say nothing about


@dataclass(frozen=True)
class FitOptions:
    prior: str = "none"
    # How many records the prior is worth in each table row. By default, one for each state if it is uniform.
    sample_size: float | None = None
    max_iterations: int = 1000
    tolerance: float = 1e-7  # EM stops when an iteration gains less log-likelihood than this for each record
    starts: int = 1  # how many random starts to take the best of, where hidden nodes need one
    seed: int = 0
    keep: Sequence[str] = ()  # nodes to leave alone this time, besides the locked ones

    def __post_init__(self) -> None:
        if self.prior not in PRIORS:
            raise DataError(f"The prior is one of {listed(PRIORS)}, not {self.prior!r}.")
        if self.sample_size is not None and self.prior == "none":
            raise DataError("A sample size needs a prior: uniform or current.")
        if self.sample_size is not None and not 0 < self.sample_size < math.inf:
            raise DataError(f"The prior's sample size must be above 0, not {self.sample_size}.")
        if not (self.max_iterations >= 1 and self.starts >= 1 and self.tolerance >= 0 and self.seed >= 0):
            raise DataError("EM needs at least one iteration and one start, and no negative tolerance or seed.")

    @classmethod
    def split(cls, options: dict[str, Any]) -> tuple["FitOptions", dict[str, Any]]:
        """Those of some keyword arguments that are fields, and the rest."""
        names = {field.name for field in dataclasses.fields(cls)}
        own = {name: value for name, value in options.items() if name in names}
        return cls(**own), {name: value for name, value in options.items() if name not in names}


def fit(net: Network, data: Any, **options: Any) -> Network:
    """The network with its tables fitted: `fit_report(...).network`, warning of what the report would warn of."""
    report = fit_report(net, data, **options)
    for message in report.warnings:
        warnings.warn(message, stacklevel=2)
    return report.network


def fit_report(net: Network, data: Any, **options: Any) -> FitReport:
    """Fit by counting, or by EM if blanks or hidden nodes call for it. Options: see `FitOptions`, `map_data`."""
    settings, reading = FitOptions.split(options)
    mapping = map_data(net, data, **reading)
    mapping.require_settled()
    return fit_rows(net, mapping, slice(None), settings)


def fit_rows(net: Network, mapping: DataMapping, rows: slice | np.ndarray, options: FitOptions) -> FitReport:
    """Fit to some rows of a settled mapping, whose network has the same nodes and states."""
    work = net.with_nodes(*(dataclasses.replace(net.nodes[n], locked=True) for n in net.checked_names(options.keep)))
    free = [node for node in work.nodes.values() if not node.locked and node.kind != "deterministic"]
    work = work.with_nodes(*map(_finished, free))
    require_finished(work)
    work, causes = noisy.unfolded(work)
    row_numbers = mapping.table.row_numbers[rows]
    cells = {name: column[rows] for name, column in records.cells_of(net, mapping.codes).items()}
    blank_counts = {name: int(np.count_nonzero(column == BLANK)) for name, column in cells.items()}
    cells |= dict.fromkeys(
        (name for name in work.nodes if name not in cells), np.full(len(row_numbers), BLANK, np.int8)
    )

    clashes = _apply_fixed_nodes(work, cells)
    usable = np.ones(len(row_numbers), bool)
    for clash in clashes.values():
        usable[clash] = False
    parts = {node.name: causes.get(node.name, (node.name,)) for node in free}
    estimate, impossible = _estimate(work, cells, usable, _changeable_rows(work, free, parts), options)
    usable[impossible] = False

    contradictions = [Contradiction((name,), row_numbers[clash]) for name, clash in clashes.items()]
    if len(impossible):
        fixed = (node for name, node in net.nodes.items() if name not in parts)
        suspects = tuple(node.name for node in fixed if not node.parameters.all())
        contradictions.append(Contradiction(suspects, row_numbers[impossible]))
    if not usable.any():
        raise DataError(f"No row of {mapping.table.source} can be used. {contradictions[0]}")
    tables = {node.name: _table_fit(node, parts[node.name], estimate) for node in free}
    return FitReport(
        net.with_nodes(*(table.after for table in tables.values())),
        tables,
        len(usable),
        int(usable.sum()),
        sum(blank_counts[name] for name in mapping.column_of) / (len(usable) * len(mapping.column_of)),
        tuple(name for name, count in blank_counts.items() if count == len(usable)),
        tuple(contradictions),
        estimate.log_likelihoods,
        estimate.converged,
        mapping.notices,
    )


def _with_numbers(node: Node, numbers: np.ndarray, flags: np.ndarray | None = None) -> Node:
    old = node.distribution
    new = old.with_parameters(numbers, flags) if isinstance(old, NoisyMax) else Table(numbers, flags)
    return dataclasses.replace(node, distribution=new)


def _finished(node: Node) -> Node:
    """A table that is about to be fitted need not sum to 1."""
    if not len(node.bad_rows):
        return node
    numbers = node.parameters.copy()
    numbers[node.bad_rows] = 1 / len(node.states)
    return _with_numbers(node, numbers)


def _apply_fixed_nodes(net: Network, cells: records.Cells) -> dict[str, np.ndarray]:
    """Fill in the blanks that deterministic nodes settle, and find the records that a fixed node rules out."""
    clashes = {}
    for node in map(net.nodes.__getitem__, net.dag.order):
        progress.check()
        if isinstance(function := node.distribution, Function):
            if function.flags is not None and (function.flags == Flag.UNFILLED).all():
                message = (
                    f"The deterministic node '{node.name}' was never filled in, and a fit leaves such nodes alone."
                )
                raise UnfinishedModel(f"{message} Fill it in, or make it a chance node.")
            outcomes = np.append(function.outcomes, BLANK).astype(code_type(len(node.states)))
            implied, given = outcomes[records.flat_index(cells, node.parents, node.parent_sizes)], cells[node.name]
            clashes[node.name] = np.flatnonzero((implied != given) & (implied != BLANK) & (given != BLANK))
            cells[node.name] = np.where(given == BLANK, implied, given)
        elif node.locked:
            clashes[node.name] = np.flatnonzero(np.append(node.rows == 0, False)[records.cell_index(cells, node)])
    return {name: rows for name, rows in clashes.items() if len(rows)}


def _changeable_rows(work: Network, free: list[Node], parts: dict[str, tuple[str, ...]]) -> dict[str, np.ndarray]:
    changeable: dict[str, np.ndarray] = {}
    for node in free:
        ends = np.cumsum([work.nodes[part].row_count for part in parts[node.name]])
        changeable |= zip(parts[node.name], np.split(~_off_rows(node), ends[:-1]), strict=True)
    return changeable


def _off_rows(node: Node) -> np.ndarray:
    if isinstance(node.distribution, NoisyMax):
        return noisy.off_rows(node, node.distribution)
    return np.zeros(node.row_count, bool)


def _estimate(
    net: Network, cells: records.Cells, usable: np.ndarray, changeable: dict[str, np.ndarray], options: FitOptions
) -> tuple[Estimate, np.ndarray]:
    """The best estimate, with no counts in the rows that had no data; and the records that proved impossible."""
    estimator = Estimator(net, cells, usable, changeable)
    prior = {} if options.prior == "none" else {name: _pseudo_counts(net.nodes[name], options) for name in changeable}

    if len(estimator.open_rows):
        seen = {name: records.family_counts(cells, net.nodes[name], usable) for name in changeable}
    else:
        seen = {name: estimator.plain_counts[name] for name in changeable}
    first = start.starting_tables(net, seen)
    hidden = [name for name, column in cells.items() if name in estimator.engine_nodes and (column == BLANK).all()]
    symmetric = set(start.symmetric_children(net, hidden))
    rng = np.random.default_rng(options.seed)
    starts = options.starts if symmetric else 1
    runs = (
        estimator.run(
            start.shaken(first, symmetric, rng),
            prior,
            options.max_iterations,
            options.tolerance,
            f"EM start {number} of {starts}," if starts > 1 else "EM",
        )
        for number in range(1, starts + 1)
    )
    best = max(runs, key=lambda estimate: estimate.objective)
    counts = {name: counts * estimator.adjustable[name][:, None] for name, counts in best.counts.items()}
    return dataclasses.replace(best, counts=counts), estimator.impossible_rows


def _pseudo_counts(node: Node, options: FitOptions) -> np.ndarray:
    if options.prior == "current":
        return node.rows * (options.sample_size or DEFAULT_SAMPLE_SIZE)
    return np.full(node.rows.shape, (options.sample_size or len(node.states)) / len(node.states))


def _table_fit(node: Node, parts: tuple[str, ...], estimate: Estimate) -> TableFit:
    counts = np.vstack([estimate.counts[part] for part in parts])
    has_data = counts.sum(axis=1) >= _LEAST_COUNT
    numbers = np.where(has_data[:, None], np.vstack([estimate.tables[part] for part in parts]), node.parameters)
    no_data = ~has_data & ~_off_rows(node)
    return TableFit(node, _with_numbers(node, numbers, no_data * Flag.NO_DATA), counts, np.flatnonzero(no_data))
