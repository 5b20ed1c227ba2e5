"""The formulas of a derivation, as values that can be written in plain text, HTML or LaTeX."""

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from bnstudio.display import latex_text

_MOST_TERMS = 12


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


@dataclass(frozen=True)
class Notation:
    """`word` writes a user's name or state, `subscript` and `index` are templates, and `signs` respells the symbols."""

    word: Callable[[str], str]
    subscript: str
    index: str
    signs: dict[str, str]

    def sign(self, sign: str) -> str:
        return self.signs.get(sign, sign)


PLAIN = Notation(one_line, "[{}]", "{}", {})
HTML = Notation(html.escape, "<sub>{}</sub>", "<sub>{}</sub>", {})
LATEX = Notation(
    lambda text: rf"\textrm{{{latex_text(text)}}}",
    "_{{{}}}",
    "_{{{}}}",
    {"τ": r"\tau", "λ": r"\lambda", "Σ": r"\sum", "|": r"\mid", "·": r"\cdot", "…": r"\dots"}
    | {name: "\\" + name for name in ("max", "ln", "exp")},
)


class Argument(NamedTuple):
    name: str
    state: str | None = None  # if it is observed


@dataclass(frozen=True)
class Symbol:
    """P(C | L = good, Q) for a table, λ(C) for a likelihood, or τ2(L, N) for the result of the second step."""

    letter: str
    arguments: tuple[Argument, ...]
    conditions: tuple[Argument, ...] = ()
    number: int | None = None

    def written(self, notation: Notation = PLAIN) -> str:
        def listing(arguments: tuple[Argument, ...]) -> str:
            words = [" = ".join(notation.word(part) for part in each if part is not None) for each in arguments]
            return ", ".join(_shortened(words, notation))

        head = notation.sign(self.letter) + ("" if self.number is None else notation.index.format(self.number))
        inside = listing(self.arguments)
        if self.conditions:
            inside += f" {notation.sign('|')} {listing(self.conditions)}"
        return f"{head}({inside})" if inside else head

    def __str__(self) -> str:
        return self.written()


@dataclass(frozen=True)
class Formula:
    """`result` is the sum or maximum over `variable` of the product of `terms`, or with no variable that product.

    In logarithms each τ stands for a logarithm, and products become sums.
    """

    result: Symbol
    operation: str
    variable: str | None
    terms: tuple[Symbol, ...]
    in_logs: bool

    def written(self, notation: Notation = PLAIN) -> str:
        sign = notation.sign
        terms = [
            f"{sign('ln')} {term.written(notation)}" if self.in_logs and term.letter != "τ" else term.written(notation)
            for term in self.terms[: _MOST_TERMS + 1]
        ]
        body = (" + " if self.in_logs else f" {sign('·')} ").join(_shortened(terms, notation))
        body = body or ("0" if self.in_logs else "1")
        if self.variable is not None:
            over = notation.subscript.format(notation.word(self.variable))
            if not self.in_logs:
                body = f"{sign('Σ' if self.operation == 'sum' else 'max')}{over} {body}"
            elif self.operation == "sum":
                body = f"{sign('ln')} {sign('Σ')}{over} {sign('exp')}({body})"
            else:
                body = f"{sign('max')}{over} ({body})"
        return f"{self.result.written(notation)} = {body}"

    def html(self) -> str:
        return self.written(HTML)

    def latex(self) -> str:
        return self.written(LATEX)

    def __str__(self) -> str:
        return self.written()


def _shortened(parts: list[str], notation: Notation) -> list[str]:
    return parts if len(parts) <= _MOST_TERMS else [*parts[:_MOST_TERMS], notation.sign("…")]
