"""Reads the cells of an Excel workbook, within limits on size. Both data and experts' tables come in through it."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl

from bnstudio import progress
from bnstudio.display import byte_size
from bnstudio.errors import FileError, TooLarge

_CHUNK = 1 << 19  # bytes of XML to search in one call, which holds the GIL for a few milliseconds
# A cell that has only a format closes its own tag, and takes no memory.
_FILLED_ROW = re.compile(rb' r="[A-Z]{1,4}(\d{1,9})"[^<>/]{0,200}+>')
_FILLED_COLUMN = re.compile(rb' r="([A-Z]{1,4})\d[^<>/]{0,200}+>')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,4})(\d{1,9}):[A-Z]{1,4}(\d{1,9})"')
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, ElementTree.ParseError)

Merges = dict[int, list[tuple[int, int]]]  # by column from 0: the first and last row of each, from 1


@dataclass(frozen=True)
class Sheet:
    cells: pl.DataFrame  # from row 1, and from the first column that is used
    visible: bool


class Workbook:
    def __init__(self, data: bytes, source: str, most_bytes: int, most_cells: int) -> None:
        self._source, self._most_cells = source, most_cells
        with self._reading():
            self._merges = self._survey(data, most_bytes) if data.startswith(b"PK") else {}
            self._book = fastexcel.read_excel(data)
        self.titles = tuple(self._book.sheet_names)

    def sheet(self, title: str, kind: Literal["string", "float"]) -> Sheet:
        """As text, a number has nine decimals at most. A merged cell counts in each row of its first column."""
        with self._reading():
            loaded = self._book.load_sheet(title, header_row=None, skip_rows=0, dtypes=kind)
            cells = loaded.to_polars()
        if merges := self._merges.get(title):
            spans = (merges.get(column.absolute_index, []) for column in loaded.selected_columns)
            cells = pl.DataFrame(list(map(_filled_down, cells, spans)))
        return Sheet(cells, loaded.visible == "visible")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (*_DAMAGE, fastexcel.FastExcelError) as error:
            cause = str(error).partition("\n")[0]
            raise FileError(
                f"Cannot read {self._source} as a workbook; it may be damaged or have a password ({cause})."
            ) from None

    def _survey(self, data: bytes, most_bytes: int) -> dict[str, Merges]:
        """Refuse what is too large, and find each sheet's merged cells, of which fastexcel tells nothing."""
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if (size := sum(part.file_size for part in archive.infolist())) > most_bytes:
                message = f"{self._source} unzips to more than the limit of {byte_size(most_bytes)}."
                raise TooLarge(message, size, most_bytes)
            parts = (name for name in archive.namelist() if "worksheets/" in name and name.endswith(".xml"))
            merges = {PurePosixPath(name).name: self._survey_sheet(archive.read(name)) for name in parts}
            if not any(merges.values()):
                return {}
            return {title: merges.get(part, {}) for title, part in _sheet_parts(archive).items()}

    def _survey_sheet(self, xml: bytes) -> Merges:
        height = width = start = 0
        merges: Merges = {}
        while start < len(xml):
            progress.check()
            end = xml.find(b">", start + _CHUNK) + 1 or len(xml)
            height = max([height, *map(int, set(_FILLED_ROW.findall(xml, start, end)))])
            width = max([width, *map(_column_number, set(_FILLED_COLUMN.findall(xml, start, end)))])
            for column, first, last in _MERGED.findall(xml, start, end):
                merges.setdefault(_column_number(column) - 1, []).append((int(first), int(last)))
            start = end
        if height * width > self._most_cells:  # fastexcel allocates the whole rectangle
            message = (
                f"A sheet of {self._source} spans {height:,} rows by {width:,} columns, and the limit is "
                f"{self._most_cells:,} cells. Delete any stray cells."
            )
            raise TooLarge(message, height * width, self._most_cells)
        return merges


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """Each sheet's title, with the name of its file in the archive."""
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {each.get("Id"): PurePosixPath(each.get("Target", "")).name for each in relations}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    return {
        each.get("name", ""): targets[value] for each in sheets for key, value in each.items() if key.endswith("}id")
    }


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _filled_down(column: pl.Series, spans: list[tuple[int, int]]) -> pl.Series:
    sources = np.arange(len(column))
    for first, last in spans:
        sources[first:last] = max(first - 1, 0)
    return column.gather(sources)
