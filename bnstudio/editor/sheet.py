"""A node's table as the table editor lays it out. Nothing here works on more rows than it is asked for.

A *row* is an index into the table, or into a noisy-MAX node's parameters; a *line* is a place among the rows that
the filter lets through; a *column* is a state, or after those the sum. None of them depends on transposing.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnstudio.editor import table_tools
from bnstudio.editor.table_text_numbers import number_text
from bnstudio.model.distributions import Flag, Function, NoisyMax, Table
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import FLAG_WORDS, bad_row_message

Filters = Mapping[str, frozenset[str]]  # the states to show, for some of the parents
MOST_CELLS_EXPANDED = 200_000


@dataclass(frozen=True)
class Look:
    percent: bool = False
    transposed: bool = False
    shaded: bool = True


@dataclass(frozen=True)
class Block:
    """A rectangle of selected cells."""

    rows: np.ndarray
    columns: Sequence[int]


def can_expand(node: Node) -> bool:
    return node.kind == "noisy-max" and node.row_count * len(node.states) <= MOST_CELLS_EXPANDED


class Sheet:
    def __init__(self, net: Network, name: str, look: Look, filters: Filters, expanded: bool = False) -> None:
        """`expanded` shows the full table of a noisy-MAX node, read-only. Filters that no longer fit are left out."""
        node = net.nodes[name]
        self.net, self.look, self.read_only = net, look, expanded and can_expand(node)
        self.node = dataclasses.replace(node, distribution=Table(node.rows)) if self.read_only else node
        self.parents = [net.nodes[parent] for parent in node.parents]
        fitting = (
            (parent, filters.get(parent.name, frozenset()).intersection(parent.states)) for parent in self.parents
        )
        self.filters = {parent.name: states for parent, states in fitting if 0 < len(states) < len(parent.states)}
        self.outcomes = node.distribution.outcomes if isinstance(node.distribution, Function) else None
        self.numbers = self.node.parameters if self.outcomes is None else np.empty((0, 0))
        self.row_count = len(self.numbers) if self.outcomes is None else len(self.outcomes)
        self.value_count = len(node.states) if self.outcomes is None else 1
        self.column_count = self.value_count + (self.outcomes is None)
        self.shown = table_tools.filter_rows(self.node, self.filters) if self.filters else None
        self.line_count = self.row_count if self.shown is None else len(self.shown)

    def row(self, line: int) -> int:
        return line if self.shown is None else int(self.shown[line])

    def rows(self, first: int, last: int) -> np.ndarray:
        return np.arange(first, last + 1) if self.shown is None else self.shown[first : last + 1]

    def line(self, row: int) -> int | None:
        if self.shown is None:
            return row if 0 <= row < self.row_count else None
        return _place(self.shown, row)

    @cached_property
    def in_force(self) -> np.ndarray:
        return table_tools.rows_in_force(self.node, self.net.evidence)

    @cached_property
    def flagged(self) -> np.ndarray:
        flags = self.node.distribution.flags
        return np.empty(0, int) if flags is None else np.flatnonzero(flags)

    def is_in_force(self, row: int) -> bool:
        return _place(self.in_force, row) is not None

    def is_bad(self, row: int) -> bool:
        return _place(self.node.bad_rows, row) is not None

    def flag(self, row: int) -> Flag:
        flags = self.node.distribution.flags
        return Flag.NONE if flags is None else Flag(flags[row])

    @cached_property
    def bands(self) -> list[tuple[str, Sequence[str]]]:
        """The heading of each label of a row, with the texts that it can hold."""
        if self.node.kind != "noisy-max":
            return [(parent.title, parent.states) for parent in self.parents]
        causes, states = zip(*self._causes, strict=True)
        return [("Cause", causes), ("State", states)]

    def labels(self, row: int) -> tuple[str, ...]:
        return self._causes[row] if self.node.kind == "noisy-max" else self.node.row_states(row)

    @cached_property
    def _causes(self) -> list[tuple[str, str]]:
        return [*((parent.title, state) for parent in self.parents for state in parent.states), ("Leak", "always")]

    def heading(self, column: int) -> str:
        node = self.node
        if self.outcomes is not None:
            return node.title
        if column == self.value_count:
            return "Sum"
        if isinstance(node.distribution, NoisyMax):
            absent = column == node.distribution.ranking[-1]
            return f"no effect ({node.states[column]})" if absent else f"causes {node.states[column]}"
        return f"{node.title} = {node.states[column]}" if self._has_room_for_title else node.states[column]

    @cached_property
    def _has_room_for_title(self) -> bool:
        states = self.node.states
        return len(states) <= 4 and (len(self.node.title) + 3 + max(map(len, states))) * len(states) <= 66

    def text(self, row: int, column: int) -> str:
        if self.outcomes is not None:
            return self.node.states[self.outcomes[row]]
        if column < self.value_count:
            return self._rounded(float(self.numbers[row, column]))
        return self._rounded(sum(self.numbers[row].tolist())) if self.is_bad(row) else "✓"

    def exact_text(self, row: int, column: int) -> str:
        if self.outcomes is not None:
            return self.text(row, column)
        text = number_text(float(self.numbers[row, column]), self.look.percent)
        return text.replace(".0%", "%").removesuffix(".0")

    def _rounded(self, number: float) -> str:
        """Only the certain reads as 1."""
        digits = 14 if number != 1 and abs(number - 1) < 1e-5 else 6
        return f"{100 * number:.{digits}g}%" if self.look.percent else f"{number:.{digits}g}"

    def describe(self, row: int, column: int) -> str:
        """A cell in words, with all its digits."""
        node, value = self.node, self.exact_text(row, min(column, self.value_count - 1))
        if node.kind == "noisy-max":
            cause = "The leak" if row == self.row_count - 1 else " = ".join(self.labels(row))
            return f"{cause} alone gives {node.title} = {node.states[column]} with probability {value}"
        condition = ", ".join(f"{p.title} = {state}" for p, state in zip(self.parents, self.labels(row), strict=True))
        if self.outcomes is not None:
            return f"{node.title} = {value}" + (f" when {condition}" if condition else "")
        return f"P({node.title} = {node.states[column]}{' | ' if condition else ''}{condition}) = {value}"

    def fault(self, row: int) -> str:
        message = bad_row_message(self.node, row)
        return message[0].upper() + message[1:]

    def remark(self, row: int) -> str:
        """What the mark beside a row means."""
        remarks = [self.fault(row)] if self.is_bad(row) else []
        if flag := self.flag(row):
            remarks.append(f"This row was {FLAG_WORDS[flag]}.")
        if self.is_in_force(row):
            remarks.append(f"The findings {'select' if len(self.in_force) == 1 else 'allow'} this row.")
        return " ".join(remarks)


def _place(ordered: np.ndarray, row: int) -> int | None:
    place = int(ordered.searchsorted(row))
    return place if place < len(ordered) and ordered[place] == row else None
