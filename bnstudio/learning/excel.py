"""Finds the sheet of a workbook that holds the data, and gives its cells as text."""

from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from bnstudio import limits, progress
from bnstudio.display import listed
from bnstudio.errors import DataError
from bnstudio.learning.header import most_names_in_a_row
from bnstudio.spreadsheets import Workbook


@dataclass(frozen=True)
class DataSheet:
    cells: pl.DataFrame  # from the sheet's row 1
    name: str
    all_names: tuple[str, ...]


def read_sheet(data: bytes, source: str, names: Iterable[str], sheet: str | None = None) -> DataSheet:
    """The given sheet; otherwise the visible one whose header has the most of `names`, or else the largest."""
    book = Workbook(data, source, limits.MAX_DATA_BYTES, limits.MAX_DATA_CELLS)
    if sheet is not None and sheet not in book.titles:
        raise DataError(f"{source} has no sheet '{sheet}'. Its sheets are {listed(book.titles)}.")
    texts = {}
    for title in book.titles if sheet is None else [sheet]:
        progress.report(f"Reading {source}")
        loaded = book.sheet(title, "string")
        if loaded.cells.width and (loaded.visible or sheet is not None):
            texts[title] = loaded.cells
    if not texts:
        raise DataError(f"{source} is empty.")
    chosen = _choose(texts, tuple(names), source)
    progress.check()
    columns = map(_restored, texts[chosen], book.sheet(chosen, "float").cells)
    return DataSheet(pl.DataFrame(list(columns)), chosen, book.titles)


def _restored(text: pl.Series, number: pl.Series) -> pl.Series:
    """fastexcel's text has nine decimals at most, and gives every date a time."""
    rounded = (text.cast(pl.Float64, strict=False) - number).abs() > 1e-15 * number.abs()
    exact = number.cast(pl.String).zip_with(rounded.fill_null(False), text)
    return exact.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}")


def _choose(texts: dict[str, pl.DataFrame], names: tuple[str, ...], source: str) -> str:
    matches = {name: most_names_in_a_row(cells, names) for name, cells in texts.items()}
    best = [name for name in texts if matches[name] == max(matches.values())]
    if len(best) > 1 and matches[best[0]]:
        raise DataError(f"The sheets {listed(best)} of {source} fit equally well. Say which sheet to read.")
    return max(best, key=lambda name: sum(texts[name].count().row(0)))
