"""Reads texts as numbers, with a decimal point or a decimal comma."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from bnstudio.learning.table import Column, DataTable

AMBIGUOUS = "may have a decimal mark or a thousands separator. Say which decimal mark the file uses."
_MAYBE_THOUSANDS = r"^[-+]?[1-9][0-9]{0,2}\.[0-9]{3}($|[eE])"
_ACCOUNTANTS_NEGATIVE = r"^\((\d.*[.,]\d+)\)$|^(\d.*[.,]\d+)-$"  # (1.50) or 1.50-


@dataclass(frozen=True)
class Numbers:
    """One entry for each distinct value of a column."""

    values: np.ndarray  # NaN for what is no finite number, or is ambiguous
    ambiguous: np.ndarray


def read_numbers(table: DataTable, column: Column) -> Numbers:
    """A text such as 1,234 is read as the column's other numbers suggest, or else as the table's do."""
    with_point, with_comma = _readings(column.values)
    twofold = np.abs(with_point - with_comma) > 0
    values = np.where(np.isnan(with_point), with_comma, with_point)
    if not twofold.any():
        return Numbers(values, twofold)
    marks = set(table.decimal) or _evident_marks(with_point, with_comma)
    if not marks:
        marks = marks.union(*(_evident_marks(*_readings(other.values.head(1000))) for other in table.columns.values()))
    dotted = column.values.str.contains(".", literal=True).to_numpy()
    # Points group thousands in files with semicolons; elsewhere 1.234 is doubtful only beside decimal commas.
    if marks == {","}:
        values = np.where(twofold, with_comma, values)
        ambiguous = twofold & dotted & (table.separator != ";" and not table.decimal)
    elif marks == {"."}:
        ambiguous = np.zeros_like(twofold)
    else:
        ambiguous = twofold & (~dotted | (table.separator == ";"))
    return Numbers(np.where(ambiguous, np.nan, values), ambiguous)


def number_text(number: float) -> str:
    """The shortest text that reads back as the number, and has no ".0"."""
    return repr(float(number) + 0.0).removesuffix(".0")


def _evident_marks(with_point: np.ndarray, with_comma: np.ndarray) -> set[str]:
    point, comma = ~np.isnan(with_point), ~np.isnan(with_comma)
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def _readings(texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """The numbers if the decimal mark is a point, and if it is a comma."""
    numbers = texts.cast(pl.Float64, strict=False).to_numpy()
    with_point = np.where(np.isfinite(numbers), numbers, np.nan)
    with_comma = np.where(texts.str.contains(".", literal=True).to_numpy(), np.nan, with_point)
    # Nearly always that is all, and it is many times quicker.
    if len(others := np.flatnonzero(np.isnan(numbers) | texts.str.contains(_MAYBE_THOUSANDS).to_numpy())):
        with_point[others], with_comma[others] = _formatted_readings(texts.gather(others))
    return with_point, with_comma


def _formatted_readings(texts: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    """As `_readings`, also for numbers with decimal commas, grouped digits or other signs."""
    if not texts.str.contains(r"\d").any():
        return np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    plain = texts.str.normalize("NFKC").str.replace("−", "-", literal=True)
    plain = plain.str.replace(_ACCOUNTANTS_NEGATIVE, "-${1}${2}")

    def reading(decimal: str, grouping: str) -> np.ndarray:
        whole = f"[1-9][0-9]{{0,2}}([{grouping} '’][0-9]{{3}})+|[0-9]*"
        fits = plain.str.contains(f"^[-+]?({whole})([{decimal}][0-9]*)?([eE][-+]?[0-9]+)?$")
        digits = plain.str.replace_all(f"[{grouping} '’]", "").str.replace(",", ".", literal=True)
        numbers = digits.cast(pl.Float64, strict=False).to_numpy()
        return np.where(fits.to_numpy() & np.isfinite(numbers), numbers, np.nan)

    return reading(".", ","), reading(",", ".")
