"""Writes a data frame as CSV, TSV, Excel or Parquet, in such a way that a spreadsheet runs none of it."""

import codecs
import io

import polars as pl

from bnstudio import files, progress
from bnstudio.display import listed, spreadsheet_text
from bnstudio.errors import FileError, TooLarge
from bnstudio.learning.table import unused_name

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_PLAIN_NUMBER = r"^-?(0|[1-9][0-9]*)(\.([0-9]*[1-9]|0))?$"
_FORMULA_START = r"^\s*[-=+@]"


def table_format(path: files.PathLike) -> str:
    """One of SUFFIXES. Call it before long work, so that a wrong name fails early."""
    suffix = files.suffix_of(path)
    if suffix not in SUFFIXES:
        raise FileError(f"Cannot write {path}: the name of a table must end in one of {listed(SUFFIXES)}.")
    return suffix


def save_table(frame: pl.DataFrame, path: files.PathLike) -> None:
    suffix = table_format(path)
    if suffix == ".parquet":
        out = io.BytesIO()
        frame.write_parquet(out)
        data = out.getvalue()
    elif suffix == ".xlsx":
        data = _workbook(frame)
    else:
        data = delimited_bytes(frame, "," if suffix == ".csv" else "\t")
        if not data.isascii():
            data = codecs.BOM_UTF8 + data  # without it, Excel assumes a Windows encoding
    files.write_bytes(path, data)


def delimited_bytes(frame: pl.DataFrame, separator: str = ",") -> bytes:
    columns: dict[str, pl.Series] = {}
    for series in frame:
        columns[unused_name(spreadsheet_text(series.name), columns)] = _guarded(_flat(series))
    out = io.BytesIO()
    pl.DataFrame(columns).write_csv(out, separator=separator)
    return out.getvalue()


def _flat(series: pl.Series) -> pl.Series:
    """Lists and the like, which a Parquet file can bring along, as text."""
    series = series.alias("")  # polars takes names such as * for patterns
    if series.dtype.is_nested() or series.dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series([None if cell is None else str(cell) for cell in series.to_list()], dtype=pl.String)
    return series


def _guarded(series: pl.Series) -> pl.Series:
    if not (series.dtype == pl.String or isinstance(series.dtype, pl.Enum | pl.Categorical)):
        return series
    texts = series.dtype.categories if isinstance(series.dtype, pl.Enum) else series.cast(pl.String)
    risky = texts.filter(texts.str.contains(_FORMULA_START)).unique()
    return series.cast(pl.String).replace({text: spreadsheet_text(text) for text in risky}) if len(risky) else series


def _workbook(frame: pl.DataFrame) -> bytes:
    import xlsxwriter

    for count, limit, noun in (frame.height, _SHEET_ROWS, "rows"), (frame.width, _SHEET_COLUMNS, "columns"):
        if count > limit:
            raise TooLarge(f"An Excel sheet holds {limit:,} {noun}, not {count:,}. Write CSV or Parquet.", count, limit)
    cells = pl.DataFrame({series.name: _sheet_column(_flat(series)) for series in frame})
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, bold = book.add_worksheet("Data"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 0)
        for position, name in enumerate(cells.columns):
            sheet.set_column(position, position, min(max(len(name) + 2, 10), 40))
            sheet.write_string(0, position, name, bold)
        writers = [sheet.write_string if dtype == pl.String else sheet.write_number for dtype in cells.dtypes]
        for number, row in enumerate(cells.iter_rows(), 1):
            if number % 100 == 0:
                progress.report("Writing the workbook", number / cells.height)
            for position, cell in enumerate(row):
                if cell is not None:
                    writers[position](number, position, cell)
    return out.getvalue()


def _sheet_column(series: pl.Series) -> pl.Series:
    """Numbers where Excel's 15 digits hold them, and otherwise text."""
    if series.dtype.is_float() or (series.dtype.is_integer() and (series.cast(pl.Float64).abs() < 1e15).all()):
        return series
    texts = series.cast(pl.String)
    # Columns that were read as text. A code such as 007 or 1.10 would not look the same as a number.
    if texts.str.contains(_PLAIN_NUMBER).all() and not (texts.str.count_matches("[0-9]") > 15).any():
        return texts.cast(pl.Float64)
    if (texts.str.len_chars() > _CELL_CHARACTERS).any():
        raise TooLarge(f"A cell is past Excel's {_CELL_CHARACTERS:,} characters. Write CSV or Parquet.")
    return texts
