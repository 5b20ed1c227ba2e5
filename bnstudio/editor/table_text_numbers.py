"""Numbers as people type them and spreadsheets copy them: 0.25, 0,25, 25%, 1/4, ¼ and 2.5E-01."""

import contextlib
import math
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from bnstudio.errors import DataError

_PLAIN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,4})?")
_EVERYDAY = re.compile(r"(0|[0-9]{1,3}(?=[.,][0-9]*%|%))(?:[.,]([0-9]*))?(%?)")  # one reading only, and quick to read
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:([., ])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_ONE_GROUP = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_SIGNS = str.maketrans({"−": "-", "⁄": "/", "÷": "/", "٫": ",", "٪": "%"})


def parse_number(text: str, percent: bool = False, decimal_mark: str = "") -> float:
    """With `percent`, a bare number is a percentage. `decimal_mark`, if it is known, settles "1,250"."""
    if everyday := _EVERYDAY.fullmatch(text):
        return float(f"{everyday[1]}.{everyday[2] or 0}e{-2 if everyday[3] or percent else 0}")
    cleaned = unicodedata.normalize("NFKC", text).translate(_SIGNS).strip().removeprefix("=").strip()
    signed = cleaned.startswith("%") or cleaned.endswith("%")
    parts = (cleaned.removeprefix("%") if cleaned.startswith("%") else cleaned.removesuffix("%")).split("/")
    percent = signed or (percent and len(parts) == 1)
    numbers = [_decimal(part.strip(), text, decimal_mark, percent) for part in parts]
    if len(numbers) > 2 or numbers[1:] == [0]:
        raise DataError(f"'{text.strip()}' is not a number.")
    # In decimal, so that 12.3% is the same number as 0.123.
    number = float((numbers[0] / numbers[1] if numbers[1:] else numbers[0]).scaleb(-2 * percent))
    if not math.isfinite(number):
        raise DataError(f"'{text.strip()}' is too large a number.")
    return number


def is_number(text: str) -> bool:
    try:
        parse_number(text, percent=True)
    except DataError:
        return False
    return True


def parse_block(cells: np.ndarray, percent: bool = False) -> np.ndarray:
    """An array of texts as numbers. The cells that show their decimal mark settle it for the rest."""
    texts: list[str] = cells.ravel().tolist()
    if not percent:
        with contextlib.suppress(ValueError):
            if np.isfinite(plain := np.array(texts, float)).all() and "_" not in "".join(texts):
                return plain.reshape(cells.shape)
    distinct = list(dict.fromkeys(texts))
    mark = _decimal_mark(distinct)
    numbers = {text: parse_number(text, percent, mark) for text in distinct}
    return np.array([numbers[text] for text in texts]).reshape(cells.shape)


def number_text(number: float, percent: bool = False, decimal_mark: str = ".") -> str:
    """With all its digits, so that it reads back exactly."""
    text = f"{Decimal(repr(number)).scaleb(2):f}%" if percent and math.isfinite(number) else repr(number)
    # A spreadsheet or a person may take "1,125" for a thousand and more, but not "1,1250".
    return (text + "0" * bool(_ONE_GROUP.fullmatch(text))).replace(".", decimal_mark)


def _decimal_mark(texts: Sequence[str]) -> str:
    marks = (mark for mark in ",." if any(text.count(mark) == 1 and not _GROUPED.fullmatch(text) for text in texts))
    found = "".join(marks)
    return found if len(found) == 1 else ""


def _decimal(part: str, whole: str, mark: str, percent: bool) -> Decimal:
    if one := _ONE_GROUP.fullmatch(part):
        if not percent and not mark and one[1] == ",":
            readings = f"{part.replace(',', '.')} or {part.replace(',', '')}"
            raise DataError(f"'{whole.strip()}' could mean {readings}. Write one of those.")
        if not percent and mark and mark != one[1]:
            part = part.replace(one[1], "")
    elif grouped := _GROUPED.fullmatch(part):
        part = part.replace(grouped[1], "")
    if not _PLAIN.fullmatch(part := part.replace(",", ".")):
        raise DataError(
            f"'{whole.strip()}' is not a number." if whole.strip() else "A cell is empty; write 0 for none."
        )
    return Decimal(part)
