"""Reads the cells of a workbook's sheet as text."""

import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass

import fastexcel
import polars as pl

from bnstudio import limits, progress
from bnstudio.display import byte_size, listed
from bnstudio.errors import DataError, FileError, TooLarge
from bnstudio.learning.header import most_names_in_a_row
from bnstudio.learning.table import check_size


@dataclass(frozen=True)
class Sheet:
    cells: pl.DataFrame  # from the sheet's row 1
    name: str
    all_names: tuple[str, ...]


def read_sheet(data: bytes, source: str, names: Iterable[str], sheet: str | None = None) -> Sheet:
    """The given sheet; otherwise the visible one whose header has the most of `names`, or else the largest."""
    try:
        _check_unzipped_size(data, source)
        book = fastexcel.read_excel(data)
        if sheet is not None and sheet not in book.sheet_names:
            raise DataError(f"{source} has no sheet '{sheet}'. Its sheets are {listed(book.sheet_names)}.")
        texts = {}
        for name in book.sheet_names if sheet is None else [sheet]:
            progress.report(f"Reading {source}")
            loaded = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if loaded.width and (loaded.visible == "visible" or sheet is not None):
                texts[name] = loaded.to_polars()
        if not texts:
            raise DataError(f"{source} is empty.")
        chosen = _choose(texts, tuple(names), source)
        progress.check()
        numbers = book.load_sheet(chosen, header_row=None, skip_rows=0, dtypes="float").to_polars()
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        reason = str(error).splitlines()[0]
        raise FileError(
            f"Cannot read {source} as a workbook; it may be damaged or have a password ({reason})."
        ) from error
    cells = pl.DataFrame([_restored(text, number) for text, number in zip(texts[chosen], numbers, strict=True)])
    return Sheet(cells, chosen, tuple(book.sheet_names))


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


def _check_unzipped_size(data: bytes, source: str) -> None:
    """The reader allocates each sheet's whole rectangle, so one stray far cell would exhaust the memory."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > limits.MAX_DATA_BYTES:
            raise TooLarge(
                f"{source} unzips to more than the limit of {byte_size(limits.MAX_DATA_BYTES)}.",
                size,
                limits.MAX_DATA_BYTES,
            )
        for member in archive.namelist():
            if member.startswith("xl/worksheets/"):
                with archive.open(member) as stream:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', stream.read(4096))
                if corner:
                    width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                    check_size(source, int(corner[2]), width)
