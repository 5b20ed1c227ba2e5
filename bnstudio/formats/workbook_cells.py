"""Reads the cells of an Excel workbook, as text and as numbers, within the limits on size."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import fastexcel

from bnstudio import files, limits, progress
from bnstudio.display import byte_size
from bnstudio.errors import FileError, TooLarge

_ROWS = re.compile(rb' r="[A-Z]*(\d{1,9})"')
_COLUMNS = re.compile(rb' r="([A-Z]{1,4})\d')


@dataclass(frozen=True)
class Sheet:
    """Both forms of each cell, because the text of a number has only a few of its digits."""

    title: str
    texts: list[tuple[str | None, ...]]
    numbers: list[tuple[float | None, ...]]


def sheets(path: files.PathLike) -> Iterator[Sheet]:
    data = files.read_bytes(path)
    try:
        _check_size(data, path)
        book = fastexcel.read_excel(data)
        for index, title in enumerate(book.sheet_names):
            progress.report("Reading the workbook", index / len(book.sheet_names))
            texts = book.load_sheet(index, header_row=None, skip_rows=0, dtypes="string").to_polars().rows()
            numbers = book.load_sheet(index, header_row=None, skip_rows=0, dtypes="float").to_polars().rows()
            yield Sheet(title, texts, numbers)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, fastexcel.FastExcelError) as error:
        cause = str(error).partition("\n")[0]
        raise FileError(f"Cannot read {path} as an .xlsx workbook: {cause}.") from None


def _check_size(data: bytes, path: files.PathLike) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (size := sum(part.file_size for part in archive.infolist())) > limits.MAX_FILE_BYTES:
            message = f"{path} unzips to more than the limit of {byte_size(limits.MAX_FILE_BYTES)}."
            raise TooLarge(message, size, limits.MAX_FILE_BYTES)
        # One stray cell far down and to the right makes the reader allocate the whole rectangle.
        for name in archive.namelist():
            if "worksheets/" in name:
                progress.check()
                content = archive.read(name)
                height = max(map(int, set(_ROWS.findall(content))), default=0)
                width = max(map(_column_number, set(_COLUMNS.findall(content))), default=0)
                if height * width > limits.MAX_TABLE_CELLS:
                    message = f"A sheet of {path} spans {height:,} rows by {width:,} columns. Delete its stray cells."
                    raise TooLarge(message, height * width, limits.MAX_TABLE_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
