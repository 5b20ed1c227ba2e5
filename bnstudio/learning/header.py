"""Finds the table among a file's cells: its header, and the rows that are data."""

import re
from collections.abc import Iterable

import numpy as np
import polars as pl

from bnstudio import progress
from bnstudio.display import counted
from bnstudio.errors import DataError
from bnstudio.learning.spelling import name_key
from bnstudio.learning.table import BLANK, Column, DataTable, named, rows_in_words

_SEARCHED_ROWS = 100
_LETTER = re.compile(r"[^\W\d]")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


def most_names_in_a_row(cells: pl.DataFrame, names: Iterable[str]) -> int:
    return max(_name_counts(_top(cells), names), default=0)


def table_from_cells(
    cells: pl.DataFrame, source: str, names: Iterable[str], header_row: int | None, widths: np.ndarray | None = None
) -> DataTable:
    """`names` are those to expect in the header; `widths` count the cells on each line of a text file."""
    at = _find_header(_top(cells), names, source) if header_row is None else header_row - 1
    if not 0 <= at < cells.height:
        raise DataError(f"{source} has no row {header_row} to take as the header.")
    headers = [" ".join((cell or "").split()) for cell in cells.row(at)]
    columns = []
    for header, series in zip(headers, cells.slice(at + 1), strict=True):
        progress.check()
        columns.append(Column.of(header, series))
    numbers = np.arange(at + 2, cells.height + 1)

    notices = []
    if any(map(any, _top(cells)[:at])):
        notices.append(f"Took row {at + 1} as the header, and skipped what stands above it.")
    kept = _any_filled(columns, len(numbers))
    if len(empty := np.flatnonzero(~kept[: np.flatnonzero(kept).max(initial=0)])):
        notices.append(f"Skipped the empty {rows_in_words(numbers[empty])}.")
    for rows, what in (_repeated_headers(columns), "the header again"), (_totals(columns, kept), "totals"):
        if len(rows):
            kept[rows] = False
            notices.append(f"Skipped {rows_in_words(numbers[rows])}: {what}.")
    if not kept.all():
        columns, numbers = [column.take(kept) for column in columns], numbers[kept]

    faults = {}
    if widths is not None:
        width, found = widths[at], widths[at + 1 :][kept]
        for row in np.flatnonzero(_any_filled(columns[width:], len(numbers))).tolist():
            faults[row] = (
                f"it has {found[row]} cells, but the header has {width}. A cell that holds the separator needs quotes."
            )
        columns = columns[:width]
        last_named = max((index for index, header in enumerate(headers) if header), default=0)
        if len(short := numbers[found <= last_named]):
            notices.append(f"Read blanks at the end of {counted(len(short), 'short row')}: {rows_in_words(short)}.")
    used = {name: column for name, column in named(columns).items() if column.header or len(column.values)}
    return DataTable(used, numbers, source, tuple(notices), faults, header_row=at + 1)


def _top(cells: pl.DataFrame) -> list[list[str]]:
    return [[(cell or "").strip() for cell in row] for row in cells.head(_SEARCHED_ROWS).rows()]


def _name_counts(rows: list[list[str]], names: Iterable[str]) -> list[int]:
    wanted = {name_key(name) for name in names}
    cells: Iterable[str] = set().union(*rows) - {""}
    if all(map(_LETTER.search, wanted)):  # which spares a wide table's many numbers
        cells = filter(_LETTER.search, cells)
    known = {cell for cell in cells if name_key(cell) in wanted}
    return [len(known.intersection(row)) for row in rows]


def _find_header(rows: list[list[str]], names: Iterable[str], source: str) -> int:
    """The first row that is nearly as full as any, unless another has more of the expected names."""
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        raise DataError(f"{source} has nothing in its first {_SEARCHED_ROWS} rows.")
    # A saved data frame leaves the cell above its index empty.
    start = min(next(index for index, cell in enumerate(row) if cell) for row in rows if any(row))
    first = next(i for i, row in enumerate(rows) if filled[i] and filled[i] + (not row[start]) >= 0.75 * max(filled))
    matches = _name_counts(rows, names)
    best = matches.index(max(matches))
    # Further down, a lone name is more likely a value.
    return best if matches[best] > matches[first] and (best < first or matches[best] > 1) else first


def _any_filled(columns: list[Column], row_count: int) -> np.ndarray:
    filled = np.zeros(row_count, bool)
    for column in columns:
        filled |= column.codes != BLANK
    return filled


def _repeated_headers(columns: list[Column]) -> np.ndarray:
    """They come from joining files. With one column, or numbers for names, such a row may well be data."""
    headed = [column for column in columns if column.header]
    if len(headed) < 2 or not all(_LETTER.search(c.header) and c.header in c.values for c in headed):
        return np.empty(0, int)
    return np.flatnonzero(np.all([column.codes == column.values.index_of(column.header) for column in headed], axis=0))


def _totals(columns: list[Column], filled: np.ndarray) -> np.ndarray:
    """The last row, if it is a word such as Total, found nowhere else in its column, and otherwise numbers."""
    last = np.flatnonzero(filled)[-1:]
    cells = [(column, column.text(row)) for row in last for column in columns if column.text(row)]
    words = [(column, text) for column, text in cells if not re.fullmatch(r"[-+\d.,eE\s]+", text)]
    if len(words) == 1 and len(cells) > 1 and _TOTAL.fullmatch(words[0][1]):
        column = words[0][0]
        if column is cells[0][0] or words[0][1].casefold().startswith(("total", "grand")):
            return last[column.counts[column.codes[last]] == 1]
    return last[:0]
