"""Classifies each row of a table: the joint MAP of the targets, and each target's probabilities."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from bnstudio.display import Grid, Tabular, counted, spreadsheet_text
from bnstudio.errors import ModelError
from bnstudio.learning import records, screening
from bnstudio.learning.joint import joint_map
from bnstudio.learning.mapping import DataMapping, map_data
from bnstudio.learning.reading import is_pandas
from bnstudio.learning.table import BLANK, rows_in_words, unused_name
from bnstudio.model.network import Network

IMPOSSIBLE = "Impossible: the model gives this row the probability 0."


@dataclass(frozen=True, eq=False)
class Answers:
    """Arrays with one entry for each record. Where there is no answer, states are BLANK and probabilities NaN."""

    states: Mapping[str, np.ndarray]  # each target's state index in the joint MAP
    probability: np.ndarray  # of the joint MAP, given the record
    posteriors: Mapping[str, np.ndarray]  # (records, states)


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Tabular):
    mapping: DataMapping
    targets: tuple[str, ...]
    answers: Answers
    problems: Mapping[int, str]  # the rows that have no answer, by their index from 0

    def findings(self, row: int) -> dict[str, str]:
        """The findings from which a row was predicted."""
        return {name: state for name, state in self.mapping.findings(row).items() if name not in self.targets}

    @property
    def notices(self) -> tuple[str, ...]:
        if not self.problems:
            return self.mapping.notices
        numbers = self.mapping.table.row_numbers[list(self.problems)]
        first = f"Row {numbers[0]}: {next(iter(self.problems.values()))}"
        return (
            *self.mapping.notices,
            f"No answer for {counted(len(numbers), 'row')}: {rows_in_words(numbers)}. {first}",
        )

    def results(self) -> pl.DataFrame:
        """For each target, its MAP state and "P(target=state)"; "P(joint)" if there are several; and "problem"."""
        nodes, row_count = self.mapping.net.nodes, len(self.mapping.table)
        columns = {
            name: pl.Series(nodes[name].states).gather(pl.Series(codes).replace(BLANK, None))
            for name, codes in self.answers.states.items()
        }
        numbers = [("P(joint)", self.answers.probability)] if len(self.targets) > 1 else []
        for name, posterior in self.answers.posteriors.items():
            numbers += ((f"P({name}={state})", p) for state, p in zip(nodes[name].states, posterior.T, strict=True))
        for header, values in numbers:
            columns[unused_name(header, columns)] = pl.Series(values, nan_to_null=True)
        problems = pl.repeat(None, row_count, dtype=pl.String, eager=True)
        if self.problems:
            problems = problems.scatter(list(self.problems), list(self.problems.values()))
        columns[unused_name("problem", columns)] = problems
        return pl.DataFrame(columns)

    def frame(self) -> pl.DataFrame:
        """The data's own columns, then `results`. One whose name a result takes gets " (given)" added."""
        table, results = self.mapping.table, self.results()
        given = table.original if isinstance(table.original, pl.DataFrame) else table.frame()
        return pl.DataFrame([*given.rename(_renamed(given.columns, results.columns)), *results])

    def grid(self, most: int = 20) -> Grid:
        results, numbers = self.results().head(most), self.mapping.table.row_numbers.tolist()
        rows = [(number, *cells) for number, cells in zip(numbers, results.rows(), strict=False)]
        caption = f"{counted(len(numbers), 'row')}, {len(self.problems):,} without an answer"
        return Grid(("row", *results.columns), rows, caption)


def predict(net: Network, data: Any, targets: Iterable[str], **options: Any) -> Any:
    """`predict_report(...).frame()`: a polars frame, or for a pandas frame a pandas one with the same index.

    Warns if it skipped rows of a file, since the result then no longer lines up with it.
    """
    prediction = predict_report(net, data, targets, **options)
    table, given = prediction.mapping.table, prediction.mapping.table.original
    if len(table) and table.row_numbers[-1] != table.header_row + len(table):
        warnings.warn(" ".join(table.notices), stacklevel=2)
    if not is_pandas(given):
        return prediction.frame()
    results = prediction.results()
    kept = given.rename(columns=_renamed(list(given.columns), results.columns))
    for series in results:
        kept[series.name] = series.to_numpy()
    return kept


def predict_report(net: Network, data: Any, targets: Iterable[str], **options: Any) -> Prediction:
    """Blanks are summed out, and the targets' own columns are not looked at. Takes the options of `map_data`."""
    targets = net.checked_names(targets)
    if not targets:
        raise ModelError("Name at least one node to predict.")
    mapping = map_data(net, data, **options)
    mapping.require_columns()
    problems = mapping.unreadable_rows(skip=targets)
    readable = np.ones(len(mapping.table), bool)
    readable[list(problems)] = False
    answers = answer(net, mapping.codes, targets, readable)
    problems |= dict.fromkeys(np.flatnonzero(readable & np.isnan(answers.probability)).tolist(), IMPOSSIBLE)
    return Prediction(mapping, targets, answers, dict(sorted(problems.items())))


def answer(net: Network, codes: np.ndarray, targets: tuple[str, ...], chosen: np.ndarray) -> Answers:
    """Answers for the chosen records, worked out once for all those that differ in nothing that matters."""
    from bnstudio.learning.batches import Batches

    cells = records.cells_of(net, codes) | dict.fromkeys(targets, np.full(len(codes), BLANK, codes.dtype))
    needed = net.dag.ancestral_set([*targets, *(name for name, column in cells.items() if (column >= 0).any())])
    batches = Batches(Network(node for name, node in net.nodes.items() if name in needed), len(codes))
    columns, rows = [cells[name] for name in batches.net.nodes], np.flatnonzero(chosen)
    if constrained := screening.constrained_nodes(batches.net):
        first, which = records.distinct([cells[name][rows] for name in constrained])
        rows = rows[
            np.isfinite(batches.log_evidence(records.stacked(columns, rows[first]), "Checking the rows"))[which]
        ]
    first, which = records.distinct([column[rows] for column in screening.screened(batches.net, cells, targets)])
    given = records.stacked(columns, rows[first])
    posteriors, log_evidence = batches.posteriors(given, targets, "Predicting")
    states, probability = joint_map(batches, given, log_evidence, posteriors)

    source = np.full(len(codes), -1)
    source[rows] = which

    def spread(values: np.ndarray, nothing: float) -> np.ndarray:
        return np.concatenate([values, np.full((1, *values.shape[1:]), nothing, values.dtype)])[source]

    return Answers(
        {name: spread(column, BLANK) for name, column in zip(targets, states.T, strict=True)},
        spread(probability, np.nan),
        {name: spread(posterior, np.nan) for name, posterior in posteriors.items()},
    )


def _renamed(given: list[str], results: list[str]) -> dict[str, str]:
    clashing = (spelling for name in results for spelling in (name, spreadsheet_text(name)) if spelling in given)
    return {name: unused_name(f"{name} (given)", [*given, *results]) for name in clashing}
