"""Fits, predictions, checks and samples, ready to be shown. It imports polars: use it on a worker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bnstudio import progress
from bnstudio.display import Cell, Grid, counted, percent
from bnstudio.editor.data_choices import Choices, Reading
from bnstudio.editor.data_matching import mapped, read
from bnstudio.editor.data_rows import RowColumn, prediction_columns
from bnstudio.editor.marks import Badge, LegendEntry, Marks, NodeMark
from bnstudio.errors import DataError
from bnstudio.learning.fitting import fit_report
from bnstudio.learning.mapping import DataMapping
from bnstudio.learning.prediction import Prediction, predict_report
from bnstudio.learning.report import FitReport, TableFit
from bnstudio.learning.scores import Calibration, Roc, Validation
from bnstudio.learning.synthetic import sample
from bnstudio.learning.validation import cross_validate, evaluate
from bnstudio.learning.writing import save_table
from bnstudio.model.network import Network

_CURVE_STEPS = 1000  # finer than any picture of a ROC curve
_KEPT, _NO_DATA = Badge("kept", "muted"), Badge("gaps", "amber")


class _Entries(Sequence[Sequence[Cell]]):
    """A line for each probability of a table, made on demand."""

    def __init__(self, fit: TableFit) -> None:
        self.fit, self.before, self.after = fit, fit.before.parameters, fit.after.parameters
        self.no_data = np.zeros(len(fit.counts), bool)
        self.no_data[fit.no_data] = True

    def __len__(self) -> int:
        return self.after.size

    def __getitem__(self, index: Any) -> Any:
        if not 0 <= index < len(self):
            raise IndexError(index)
        node = self.fit.after
        at = row, state = divmod(index, len(node.states))
        count = "no data" if self.no_data[row] else f"{self.fit.counts[at]:,.1f}".removesuffix(".0")
        given = (node.row_condition(row) if node.kind == "noisy-max" else ", ".join(node.row_states(row)),)
        numbers = (f"{float(table[at]):.4g}" for table in (self.before, self.after))
        return (*(given if node.parents or node.kind == "noisy-max" else ()), node.states[state], count, *numbers)


@dataclass(frozen=True, eq=False)
class FitResult:
    base: Network  # what was fitted
    report: FitReport
    names: tuple[str, ...]  # of the lines of `overview`
    overview: Grid
    details: Mapping[str, Grid]
    left_out: np.ndarray  # the indices of the rows that contradict a fixed table
    marks: Marks


def fit(net: Network, mapping: DataMapping, options: Mapping[str, Any]) -> FitResult:
    report = fit_report(net, mapping, **options)
    changes = {name: float(table.changes.max()) for name, table in report.tables.items()}
    names = tuple(sorted(net.nodes, key=lambda name: -changes.get(name, -1)))
    lines: list[tuple[Cell, ...]] = []
    marks, details = {}, {}
    for name in names:
        node = net.nodes[name]
        if table := report.tables.get(name):
            gaps = len(table.no_data)
            lines.append((node.title, f"{changes[name]:.3f}", counted(gaps, "row") if gaps else ""))
            marks[name] = NodeMark((_NO_DATA,) if gaps else (), tint=changes[name])
            parents = ", ".join(net.nodes[parent].title for parent in node.parents)
            given = ("Cause",) if node.kind == "noisy-max" else (f"Given {parents}",) if parents else ()
            details[name] = Grid((*given, "State", "Count", "Before", "After"), _Entries(table))
        else:
            lines.append((node.title, "deterministic" if node.kind == "deterministic" else "locked", ""))
            marks[name] = NodeMark((_KEPT,))
    badges = {badge for mark in marks.values() for badge in mark.badges}
    meanings = {_KEPT: "left as it is", _NO_DATA: "has table rows with no data"}
    legend = [LegendEntry(NodeMark(tint=0.7), "stronger tint: larger change")]
    legend += (LegendEntry(badge, meaning) for badge, meaning in meanings.items() if badge in badges)
    left_out = np.isin(
        mapping.table.row_numbers, np.concatenate([[], *(clash.row_numbers for clash in report.contradictions)])
    )
    width = 3 if any(line[2] for line in lines) else 2  # room is short beside the numbers
    overview = Grid(("Node", "Change", "No data for")[:width], [line[:width] for line in lines])
    return FitResult(net, report, names, overview, details, np.flatnonzero(left_out), Marks(marks, legend=(*legend,)))


@dataclass(frozen=True, eq=False)
class PredictionResult:
    prediction: Prediction
    columns: list[RowColumn]
    flagged: np.ndarray  # row indices
    summary: str


def predict(net: Network, mapping: DataMapping, targets: tuple[str, ...]) -> PredictionResult:
    prediction = predict_report(net, mapping, targets)
    given = prediction.mapping.codes[:, [list(net.nodes).index(name) for name in targets]]
    known = (given >= 0).all(axis=1)
    agreeing = (given == np.column_stack([prediction.answers.states[name] for name in targets])).all(axis=1) & known
    summary = f"{counted(len(given) - len(prediction.problems), 'row')} predicted."
    if known.any():
        summary += f" {agreeing.sum():,} of {known.sum():,} agree with the data ({percent(agreeing[known].mean())})."
    flagged = np.fromiter(prediction.problems, int, len(prediction.problems))
    return PredictionResult(prediction, prediction_columns(prediction), flagged, summary)


def save_prediction(prediction: Prediction, path: Path) -> None:
    save_table(prediction.frame(), path)


@dataclass(frozen=True, eq=False)
class ValidationResult:
    validation: Validation
    log_loss: float
    brier: float
    confusion: Grid
    rocs: Mapping[str, Roc]  # by state, with no more points than can be seen
    calibrations: Mapping[str, Calibration]
    rarest: str


def validate_by_folds(
    net: Network, mapping: DataMapping, target: str, folds: int, options: Mapping[str, Any]
) -> ValidationResult:
    return _presented(cross_validate(net, mapping, target, folds, **options))


def validate_on(net: Network, mapping: DataMapping, target: str) -> ValidationResult:
    return _presented(evaluate(net, mapping, target))


def validate_on_file(net: Network, reading: Reading, choices: Choices, target: str) -> ValidationResult:
    """The file's columns and values are read as those of the open data are."""
    try:
        mapping = mapped(net, read(reading, net), choices)
        mapping.require_settled()
    except DataError as error:
        raise DataError(f"{error} To settle this, open the file as the data, and validate on that.") from None
    return validate_on(net, mapping, target)


def _presented(validation: Validation) -> ValidationResult:
    states, calibrations = validation.target.states, {}
    rocs: dict[str, Roc] = {}
    for state in states:
        progress.report("Drawing the curves", len(rocs) / len(states))
        rocs[state], calibrations[state] = _thinned(validation.roc(state)), validation.calibration(state)
    totals = np.bincount(validation.actual, minlength=len(states))
    counts, headers = validation.confusion, states
    if validation.unanswered:
        counts, headers = np.column_stack([counts, totals - counts.sum(axis=1)]), (*states, "no answer")
    lines = [(state, *line) for state, line in zip(states, counts.tolist(), strict=True)]
    rarest = states[int(np.where(totals > 0, totals, np.inf).argmin())]
    confusion = Grid(("Actual ↓ predicted →", *headers), lines)
    return ValidationResult(validation, validation.log_loss, validation.brier, confusion, rocs, calibrations, rarest)


def _thinned(roc: Roc) -> Roc:
    """Keeps the points on both sides of every step that can be seen."""
    along = np.floor((roc.false_positive_rates + roc.true_positive_rates) * _CURVE_STEPS)
    steps = np.diff(along) > 0
    kept = np.append(True, steps) | np.append(steps, True)
    return Roc(roc.false_positive_rates[kept], roc.true_positive_rates[kept], roc.thresholds[kept], roc.area)


def save_samples(net: Network, rows: int, with_findings: bool, seed: int, blanks: float, path: Path) -> None:
    frame = sample(net, rows, net.evidence if with_findings else {}, seed=seed, blanks=blanks)
    progress.report(f"Writing {path.name}")
    save_table(frame, path)
