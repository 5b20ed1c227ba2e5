"""Turns a file, a data frame or a dict of columns into a `DataTable`."""

import dataclasses
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from bnstudio import files, limits, progress
from bnstudio.errors import DataError, FileError
from bnstudio.learning.delimited import split_cells
from bnstudio.learning.header import table_from_cells
from bnstudio.learning.table import Column, DataTable, check_size, named, text_type

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    data: Any,
    *,
    names: Iterable[str] = (),
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> DataTable:
    """Read a CSV, TSV, Excel or Parquet file, a pandas or polars frame, or `{column: values}`, all as text.

    `names` are the column names to expect, which help to find the sheet and the header. The other options settle
    what is otherwise worked out from the file; `header_row` counts from 1.
    """
    if decimal not in (None, ".", ","):
        raise DataError(f"The decimal mark is '.' or ',', not {decimal!r}.")
    if isinstance(data, DataTable):
        table = data
    elif isinstance(data, str | os.PathLike):
        table = _read_file(Path(data), tuple(names), sheet, header_row, separator)
    else:
        table = _from_frame(data.collect() if isinstance(data, pl.LazyFrame) else data)
    return dataclasses.replace(table, decimal=decimal) if decimal else table


def is_pandas(data: object) -> bool:
    return hasattr(data, "iloc") and hasattr(data, "columns")


def _read_file(
    path: Path, names: tuple[str, ...], sheet: str | None, header_row: int | None, separator: str | None
) -> DataTable:
    source = path.name
    progress.report(f"Reading {source}")
    data = files.read_bytes(path, limits.MAX_DATA_BYTES)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or path.suffix.lower() == ".parquet"):
        return _from_frame(_read_parquet(data, source), source)
    if data.startswith(_WORKBOOK_STARTS):
        from bnstudio.learning.excel import read_sheet

        found = read_sheet(data, source, names, sheet)
        table = table_from_cells(found.cells, source, names, header_row)
        chosen = (f"Read the sheet '{found.name}'.",) if sheet is None and len(found.all_names) > 1 else ()
        return dataclasses.replace(table, sheet=found.name, sheets=found.all_names, notices=chosen + table.notices)
    try:
        data = data if data.isascii() else files.decode(data).encode()
    except FileError as error:
        raise FileError(f"Cannot read {source}: {error}") from None
    split = split_cells(data, source, separator, names)
    del data  # a large file must not be held twice
    table = table_from_cells(split.cells, source, names, header_row, split.widths)
    return dataclasses.replace(table, separator=split.separator)


def _read_parquet(data: bytes, source: str) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        check_size(source, scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        return scan.collect()
    except (pl.exceptions.PolarsError, OSError) as error:
        raise FileError(f"Cannot read {source} as Parquet: {str(error).splitlines()[0]}") from error


def _from_frame(data: Any, source: str = "the data") -> DataTable:
    if not (isinstance(data, Mapping | pl.DataFrame) or is_pandas(data)):
        raise DataError(f"Give the data as a path, a data frame or {{column: values}}, not a {type(data).__name__}.")
    columns: list[Column] = []
    typed: list[pl.Series] = []
    for name, values in (_with_text_coded(data) if isinstance(data, pl.DataFrame) else data).items():
        progress.check()
        if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
            raise DataError(f"The column '{name}' needs a list of values, one for each row.")
        series = _series(values)
        check_size(source, len(series), len(columns) + 1)
        if columns and len(series) != len(columns[0].codes):
            first = columns[0]
            raise DataError(
                f"The column '{name}' has {len(series):,} values, but '{first.header}' has {len(first.codes):,}."
            )
        columns.append(Column.of(str(name), series))
        typed.append(series)
    row_count = len(columns[0].codes) if columns else 0
    by_name = named(columns)
    original = pl.DataFrame(dict(zip(by_name, typed, strict=True))) if isinstance(data, Mapping) else data
    return DataTable(by_name, np.arange(1, row_count + 1), source, original=original)


def _with_text_coded(frame: pl.DataFrame) -> dict[str, pl.Series]:
    """All columns of text in one call, which polars spreads over the cores."""
    texts = [pl.nth(at).cast(text_type()) for at, dtype in enumerate(frame.dtypes) if dtype == pl.String]
    return frame.with_columns(texts).to_dict()


def _series(values: Any) -> pl.Series:
    """A series that casts to text. Pandas goes through numpy, so that it needs no pyarrow."""
    if isinstance(values, pl.Series):
        dtype = values.dtype
        if not (dtype.is_nested() or dtype in (pl.Object, pl.Binary, pl.Duration)):
            return values
    elif isinstance(getattr(values, "dtype", None), np.dtype) and values.dtype.kind in "biuf":
        return pl.Series(np.asarray(values))
    elif hasattr(values, "isna"):
        values = values.to_numpy(dtype=object, na_value=None)
    elif isinstance(values, list | tuple | range) and _are_plain_numbers(values):
        return pl.Series(values, strict=False)
    texts = [value if value is None or type(value) is str else _text(value) for value in values]
    return pl.Series(texts, dtype=pl.String)


def _are_plain_numbers(values: Sequence[Any]) -> bool:
    """Whether a series can hold them exactly."""
    numbers = set(map(type, values)) - {type(None)}
    return (
        bool(numbers) and numbers <= {int, float} and all(abs(value) < 2**53 for value in values if type(value) is int)
    )


def _text(value: object) -> str | None:
    if isinstance(value, bytes):
        return files.decode(value)
    return None if isinstance(value, float | np.floating) and np.isnan(value) else str(value)
