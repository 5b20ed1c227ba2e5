"""Splits CSV and TSV text into cells. Which row is the header is decided later."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from bnstudio import progress
from bnstudio.errors import DataError
from bnstudio.learning.spelling import name_key
from bnstudio.learning.table import check_size, text_type

_SEPARATORS = "\t;|,"  # a tie goes to the first, since commas also occur in numbers and prose
_PIECE_BYTES = 8_000_000
_PIECE_ROWS = 2_000

Piece = tuple[pl.DataFrame, np.ndarray]  # some rows, and how many cells each has


@dataclass(frozen=True)
class Delimited:
    cells: pl.DataFrame  # a row for each of the file's
    widths: np.ndarray
    separator: str


class _LooseQuotes(Exception):
    """The quotes are not as RFC 4180 has them, and polars reads no others."""


def split_cells(text: bytes, source: str, separator: str | None = None, names: Iterable[str] = ()) -> Delimited:
    """`text` is in UTF-8, and `names` are those to expect in the header."""
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if declared := re.match(rb'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE):
        text, separator = text[declared.end() - 1 :], separator or declared[1].decode()
    separator = separator or _find_separator(text[:100_000].decode(errors="ignore"), names)
    if len(separator.encode()) != 1 or separator in '"\n':
        raise DataError(f"The separator must be one plain character, such as a comma, not {separator!r}.")
    try:
        return _joined(_regular_pieces(text, source, separator), source, separator)
    except (_LooseQuotes, pl.exceptions.PolarsError):
        return _joined(_loose_pieces(text.decode(), source, separator), source, separator)


def _find_separator(start: str, names: Iterable[str]) -> str:
    """The one that cuts the most lines into the same number of cells; else a space, if it parts expected names."""
    lines = [line for line in re.sub(r'"[^"]*"', "_", start).split("\n")[:200] if line.strip()]

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines)
        return max((found for count, found in counts.items() if count), default=0)

    best = max(_SEPARATORS, key=agreement)
    if 4 * agreement(best) > len(lines):
        return best
    expected, first = set(map(name_key, names)), start.lstrip().partition("\n")[0].replace('"', "")
    spaced = name_key(first) not in expected and len(expected.intersection(map(name_key, first.split()))) > 1
    return " " if spaced else ","


def _joined(pieces: Iterator[Piece], source: str, separator: str) -> Delimited:
    frames, widths = [], []
    row_count = column_count = 0
    for frame, piece_widths in pieces:
        row_count, column_count = row_count + frame.height, max(column_count, frame.width)
        check_size(source, row_count, column_count)
        frames.append(frame)
        widths.append(piece_widths)
    if not frames:
        raise DataError(f"{source} is empty.")
    return Delimited(pl.concat(frames, how="diagonal"), np.concatenate(widths), separator)


def _schema(types: list[pl.Categorical], widths: np.ndarray, source: str) -> dict[str, pl.Categorical]:
    """The columns of a piece. `types` grows as needed, so that all pieces share each column's dictionary."""
    width = int(widths.max())
    check_size(source, len(widths), width)
    types += (text_type() for _ in range(width - len(types)))
    return {str(index): types[index] for index in range(width)}


def _regular_pieces(text: bytes, source: str, separator: str) -> Iterator[Piece]:
    types: list[pl.Categorical] = []
    mark, start = separator.encode(), 0
    while start < len(text):
        progress.report(f"Reading {source}", start / len(text))
        end = text.find(b"\n", start + _PIECE_BYTES) + 1 or len(text)
        piece: bytes | memoryview = memoryview(text)[start:end]  # a copy would cost a tenth of the whole read
        if text.find(b'"', start, end) < 0:
            widths = _line_widths(text, start, end, mark)
        else:
            piece = bytes(piece)
            if piece.count(b'"') % 2:  # the cut fell inside a quoted cell
                rest = re.compile(rb'[^"]*+"(?:[^"\n]++|"[^"]*+")*+\n?').match(text, end)
                if rest is None:
                    raise _LooseQuotes
                piece, end = piece + rest[0], rest.end()
            if mark + b' "' in piece:
                raise _LooseQuotes
            bare = b"_".join(piece.split(b'"')[::2])
            widths = _line_widths(bare, 0, len(bare), mark)
        schema = _schema(types, widths, source)
        header = separator.join(schema).encode() + b"\n"
        scan = pl.scan_csv(header + piece, separator=separator, infer_schema=False)
        frame = scan.cast(pl.Schema(schema)).collect(engine="streaming")  # which never holds all cells as text
        if frame.height != len(widths):
            raise _LooseQuotes
        yield frame, widths
        start = end


def _line_widths(text: bytes, start: int, end: int, mark: bytes) -> np.ndarray:
    """If the total says that all are alike, they are taken to be: polars refuses a line that has more."""
    characters = np.frombuffer(text, np.uint8)[start:end]
    line_count = np.count_nonzero(characters[:-1] == ord("\n")) + 1
    in_first = text.count(mark, start, text.find(b"\n", start, end) + 1)
    if np.count_nonzero(characters == ord(mark)) == in_first * line_count:
        return np.full(line_count, in_first + 1, np.int32)
    return np.array([line.count(mark) + 1 for line in text[start:end].removesuffix(b"\n").split(b"\n")], np.int32)


def _loose_pieces(text: str, source: str, separator: str) -> Iterator[Piece]:
    """Slower, but takes spaces around quotes, and quotes inside plain cells as in 5" disk."""
    types: list[pl.Categorical] = []
    stream = io.StringIO(re.sub(f'" +(?=[{re.escape(separator)}\n])', '"', text))
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    while True:
        progress.report(f"Reading {source}", stream.tell() / len(text))
        rows: list[list[str]] = []
        try:
            for row in itertools.islice(reader, _PIECE_ROWS):
                rows.append(row or [""])
        except csv.Error as error:
            fault = "a quotation mark that is not closed where its cell ends"
            if "limit" in str(error):
                fault += f", or a cell of over {csv.field_size_limit():,} characters"
            raise DataError(f"Row {done + len(rows) + 1} of {source} has {fault}.") from error
        if not rows:
            return
        done += len(rows)
        widths = np.array([len(row) for row in rows], np.int32)
        schema = _schema(types, widths, source)
        yield pl.DataFrame(dict(zip(schema, itertools.zip_longest(*rows), strict=True)), schema=schema), widths
