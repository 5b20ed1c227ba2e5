"""A data table as text. Each column holds its distinct texts once, and a small integer for each row."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from bnstudio import limits
from bnstudio.display import Cell, Grid, Tabular, counted, listed
from bnstudio.errors import DataError, TooLarge, did_you_mean

BLANK = -1
_UNSEEN = -2
_USUAL_ROWS = 10_000  # in which a column of states shows them all, as a rule


def check_size(source: str, row_count: int, column_count: int) -> None:
    cells = row_count * column_count
    for count, limit, noun in (
        (column_count, limits.MAX_DATA_COLUMNS, "columns"),
        (cells, limits.MAX_DATA_CELLS, "cells"),
    ):
        if count > limit:
            raise TooLarge(f"The limit for data is {limit:,} {noun}, and {source} has more.", count, limit)


def code_type(value_count: int) -> np.dtype:
    """The smallest signed integer type that can count this far."""
    return np.min_scalar_type(-value_count - 1)


def text_type() -> pl.Categorical:
    """Text in four bytes a cell, with a dictionary of its own."""
    return pl.Categorical(pl.Categories.random())


def unused_name(name: str, taken: Iterable[str]) -> str:
    taken, candidate, number = taken if isinstance(taken, set | dict) else set(taken), name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


@dataclass(frozen=True, eq=False)
class Column:
    header: str  # as written; empty if there is none
    values: pl.Series  # the distinct texts, trimmed, in order of first appearance
    codes: np.ndarray  # each row's index into `values`, or BLANK

    @classmethod
    def of(cls, header: str, series: pl.Series) -> "Column":
        series = series.alias("")  # polars takes names such as * for patterns
        if not isinstance(series.dtype, pl.Categorical | pl.Enum):
            series = (series.fill_nan(None) if series.dtype.is_float() else series).cast(pl.String).cast(text_type())
        keys = series.to_physical().to_numpy()  # with NaN for a blank
        keys = (np.fmax(keys, BLANK) if series.has_nulls() else keys).astype(np.intp)
        column = cls._with_values_of(_USUAL_ROWS, header, series, keys)
        if column.codes.min(initial=0) == _UNSEEN:
            column = cls._with_values_of(len(keys), header, series, keys)
        return column

    @classmethod
    def _with_values_of(cls, row_count: int, header: str, series: pl.Series, keys: np.ndarray) -> "Column":
        """A value that the first so many rows lack gets the code _UNSEEN."""
        head = keys[:row_count]
        first_rows = np.full(keys.max(initial=0) + 2, len(keys))  # the last entry is that of BLANK
        np.minimum.at(first_rows, head, np.arange(len(head)))
        first_rows = np.sort(first_rows[:-1][first_rows[:-1] < len(keys)])
        values = series.gather(first_rows).cast(pl.String)
        indices = np.arange(len(values))
        if any(not text or text != text.strip() for text in values.to_list()):
            trimmed = values.str.strip_chars()
            values = trimmed.filter(trimmed != "").unique(maintain_order=True)
            indices = trimmed.replace_strict(values, indices[: len(values)], default=BLANK).to_numpy()
        lookup = np.full(keys.max(initial=0) + 2, _UNSEEN, code_type(len(values)))
        lookup[keys[first_rows]], lookup[BLANK] = indices, BLANK
        return cls(header, values, lookup.take(keys))

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows have each value."""
        return np.bincount(self.codes.astype(np.intp) + 1, minlength=len(self.values) + 1)[1:]

    def text(self, row: int) -> str:
        return "" if self.codes[row] == BLANK else self.values[int(self.codes[row])]

    def texts(self) -> pl.Series:
        return self.values.gather(pl.Series(self.codes).replace(BLANK, None))

    def spread(self, per_value: np.ndarray, blank: Any) -> np.ndarray:
        """One entry for each row, from one for each distinct value."""
        return np.append(per_value, np.array(blank, per_value.dtype)).take(self.codes)

    def blanked(self, values: np.ndarray) -> "Column":
        """Without the distinct values that this mask marks."""
        codes = np.where(self.spread(values, True), BLANK, self.codes)
        return dataclasses.replace(self, codes=codes).take(slice(None))

    def take(self, rows: np.ndarray | slice) -> "Column":
        kept = dataclasses.replace(self, codes=self.codes[rows])
        used = kept.counts > 0
        codes = kept.spread((np.cumsum(used) - 1).astype(self.codes.dtype), BLANK)
        return Column(self.header, self.values.filter(used), codes)


@dataclass(frozen=True, eq=False, repr=False)
class DataTable(Tabular):
    """What `read_table` returns. Rows are indexed from 0; `row_numbers` gives the numbers that the user sees."""

    columns: Mapping[str, Column]  # under unique names
    row_numbers: np.ndarray  # a file's own, as a spreadsheet shows them; a data frame's rows count from 1
    source: str = "the data"
    notices: tuple[str, ...] = ()  # what was skipped or assumed
    faults: Mapping[int, str] = field(default_factory=dict)  # rows that cannot be trusted, and why
    separator: str = ""
    decimal: str = ""  # the decimal mark, if the user gave it
    sheet: str = ""
    sheets: tuple[str, ...] = ()
    header_row: int = 0
    original: Any = None  # the data frame that it was made from

    def __len__(self) -> int:
        return len(self.row_numbers)

    def column(self, name: str) -> Column:
        if name not in self.columns:
            hint = did_you_mean(name, self.columns) or f" Its columns are {listed(self.columns)}."
            raise DataError(f"There is no column '{name}' in {self.source}.{hint}")
        return self.columns[name]

    def place(self, row: int, column: str = "") -> str:
        """For messages: "Row 7 of cases.csv, column 'Age'"."""
        return f"Row {self.row_numbers[row]} of {self.source}" + (f", column '{column}'" if column else "")

    def require_sound(self) -> None:
        """Raise `DataError` unless there are rows, and all of them can be trusted."""
        if not len(self):
            raise DataError(f"There are no rows of data in {self.source}.")
        for row, fault in self.faults.items():
            raise DataError(f"{self.place(row)}: {fault}")

    def frame(self) -> pl.DataFrame:
        return pl.DataFrame({name: column.texts() for name, column in self.columns.items()})

    def grid(self, most: int = 10) -> Grid:
        shown = range(min(most, len(self)))
        rows: list[list[Cell]] = [
            [int(self.row_numbers[row]), *(column.text(row) for column in self.columns.values())] for row in shown
        ]
        return Grid(("row", *self.columns), rows, f"{counted(len(self), 'row')} in {self.source}")


def named(columns: Iterable[Column]) -> dict[str, Column]:
    """The columns under unique names."""
    result: dict[str, Column] = {}
    for position, column in enumerate(columns, 1):
        result[unused_name(column.header or f"column {position}", result)] = column
    return result


def quoted(text: str) -> str:
    """A cell for a message: on one line, and short."""
    return repr(text if len(text) <= 60 else text[:59] + "…")


def rows_in_words(numbers: np.ndarray) -> str:
    """Such as "row 7" or "rows 7, 9 and 30 more"."""
    more = f" and {len(numbers) - 8:,} more" if len(numbers) > 8 else ""
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(numbers[:8].tolist())}{more}"
