"""Numbers and result tables as text, the same in the terminal, a notebook, a spreadsheet and the window."""

import csv
import html
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

Cell = str | int | float | None

_SIGNED_NUMBER = re.compile(r"\s*[-+](?=[.,]?[0-9])[0-9]*+[.,]?[0-9]*+([eE][-+]?[0-9]+)?\s*")
_GREEK_NAMES = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
_GREEK_NAMES += " varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_LATEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # after \\ they would be taken for its options
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\texttt{\char34}"}
    | {"′": "$'$", "−": "$-$", "≠": r"$\neq$", "≤": r"$\leq$", "≥": r"$\geq$", "≈": r"$\approx$", "∞": r"$\infty$"}
    | {
        sign: f"$\\{name}$"
        for sign, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK_NAMES.split(), strict=True)
    }
)


def percent(probability: float) -> str:
    """A percentage in which only the impossible reads 0% and only the certain reads 100%."""
    if probability <= 0:
        return "0%"
    if probability >= 1:
        return "100%"
    if probability < 0.001:
        return f"{probability:.2%}" if probability >= 0.0001 else "<0.01%"
    return ">99.9%" if probability >= 0.9995 else f"{probability:.1%}"


def from_log(log_value: float, digits: int = 3) -> str:
    """exp(log_value), also where that is beyond the range of a float."""
    if abs(log_value) < 700 or math.isinf(log_value):
        return f"{math.exp(log_value):.{digits}g}"
    exponent, fraction = divmod(log_value / math.log(10), 1)
    return f"{10**fraction:.{digits}g}e{exponent:+.0f}"


def quantity(count: float) -> str:
    """A count that may be astronomical: 1,024 or 3.2e+40."""
    return f"{count:,.0f}" if count < 1e12 else from_log(math.log(count), 2)


def byte_size(count: float) -> str:
    for power, unit in enumerate(("bytes", "kB", "MB", "GB", "TB")):
        if count < 1000 * 1024**power:
            return f"{count / 1024**power:.3g} {unit}"
    return f"{quantity(count)} bytes"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names joined by commas, cut short when there are many."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula. Plain numbers such as -1 are left alone."""
    risky = text.lstrip().startswith(("=", "+", "-", "@")) and not _SIGNED_NUMBER.fullmatch(text)
    return "'" + text if risky else text


def latex_text(text: str) -> str:
    """Text that TeX prints as it is, on one line."""
    escaped = " ".join(text.splitlines()).translate(_LATEX_ESCAPES)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # TeX would join them into one sign


def cell_text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.6g}"
    return "" if cell is None else str(cell)


@dataclass(frozen=True)
class Grid:
    """A table of results, with an optional line above it."""

    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""

    def text(self) -> str:
        lines = [list(self.headers), *([cell_text(cell) for cell in row] for row in self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n".join(filter(None, [self.caption, *body]))

    def html(self) -> str:
        def row(cells: Sequence[Cell], tag: str) -> str:
            return "<tr>" + "".join(f"<{tag}>{html.escape(cell_text(cell))}</{tag}>" for cell in cells) + "</tr>"

        caption = f"<caption>{html.escape(self.caption)}</caption>" if self.caption else ""
        return f"<table>{caption}{row(self.headers, 'th')}{''.join(row(cells, 'td') for cells in self.rows)}</table>"

    def tsv(self) -> str:
        """For pasting into a spreadsheet: numbers at full precision, and text that stays text."""
        out = io.StringIO()
        rows = [self.headers, *self.rows] if self.headers else self.rows
        csv.writer(out, delimiter="\t", lineterminator="\n").writerows(
            [spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
        return out.getvalue()


class Tabular:
    """A result that prints as its `grid()`. Dataclasses that derive from it need `repr=False`."""

    def grid(self) -> Grid:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.grid().text()

    def _repr_html_(self) -> str:
        return self.grid().html()
