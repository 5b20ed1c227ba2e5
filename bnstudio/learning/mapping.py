"""Which column of a table stands for which node, and which value for which state: a value to show and to edit."""

import dataclasses
import difflib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from bnstudio import progress
from bnstudio.display import Grid, Tabular, counted, listed
from bnstudio.errors import DataError
from bnstudio.learning.reading import read_table
from bnstudio.learning.spelling import name_key
from bnstudio.learning.table import BLANK, DataTable, code_type
from bnstudio.learning.values import UNKNOWN, complaints, match_values
from bnstudio.model.network import Network
from bnstudio.model.node import Node

ColumnChoices = Mapping[str, str | None]  # column -> node, or None to ignore it
ValueChoices = Mapping[str, Mapping[str, str | None]]  # node -> value -> state, or None for a blank

_COUNT_COLUMNS = ("NumCases", "Freq")  # as Netica and R write them


@dataclass(frozen=True)
class ValueMatch:
    text: str
    count: int
    first_row: int  # as the user counts rows
    state: str | None  # None if it is read as a blank, or has a problem
    problem: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class DataMapping(Tabular):
    """Holds only the user's choices; the rest is matched automatically. Making one never fails over a value."""

    net: Network
    table: DataTable
    column_choices: ColumnChoices = field(default_factory=dict)
    value_choices: ValueChoices = field(default_factory=dict)

    def __post_init__(self) -> None:
        taken: dict[str, str] = {}
        for column, name in self.column_choices.items():
            self.table.column(column)
            if name is not None and taken.setdefault(self.net.node(name).name, column) != column:
                raise DataError(f"The columns '{taken[name]}' and '{column}' are both given to the node '{name}'.")
        for name, choices in self.value_choices.items():
            node = self.net.node(name)
            for state in choices.values():
                if state is not None:
                    node.index(state)

    def with_column(self, column: str, node: str | None) -> "DataMapping":
        """Give a column to a node, in place of the column that the node had; None ignores the column."""
        others = {other: None if name == node else name for other, name in self.column_choices.items()}
        return dataclasses.replace(self, column_choices={**others, column: node})

    def with_value(self, node: str, text: str, state: str | None) -> "DataMapping":
        """Read a value as a state of the node; None reads it as a blank."""
        choices = {**self.value_choices.get(node, {}), text: state}
        return dataclasses.replace(self, value_choices={**self.value_choices, node: choices})

    @property
    def column_of(self) -> Mapping[str, str]:
        """Each node that has a column, with that column's name."""
        return self._matched[0]

    @property
    def doubts(self) -> Mapping[str, str]:
        """The columns that the user must settle, each with the reason."""
        return self._matched[1]

    @property
    def hidden(self) -> tuple[str, ...]:
        """The nodes without a column."""
        return tuple(name for name in self.net.nodes if name not in self.column_of)

    @property
    def ignored(self) -> tuple[str, ...]:
        """The columns without a node."""
        used = set(self.column_of.values())
        return tuple(column for column in self.table.columns if column not in used)

    def values(self, node: str, most: int = 1000) -> list[ValueMatch]:
        """The distinct values in a node's column and how each is read, those with a problem first."""
        column, codes = self.table.columns[self.column_of[node]], self._value_codes[node]
        shown = np.argsort(codes != UNKNOWN, kind="stable")[:most]
        unknown = shown[codes[shown] == UNKNOWN]
        problems = complaints(self.table, column, self.net.nodes[node], unknown) + [""] * (len(shown) - len(unknown))
        first = np.full(len(codes) + 1, len(self.table))
        np.minimum.at(first, column.codes, np.arange(len(self.table)))
        states = self.net.nodes[node].states
        return [
            ValueMatch(
                column.values[index],
                int(column.counts[index]),
                int(self.table.row_numbers[first[index]]),
                states[codes[index]] if codes[index] >= 0 else None,
                problem,
            )
            for index, problem in zip(shown.tolist(), problems, strict=True)
        ]

    def unknown_count(self, node: str) -> int:
        """How many cells of the node's column fit no state."""
        unknown = self._value_codes[node] == UNKNOWN
        return int(self.table.columns[self.column_of[node]].counts[unknown].sum()) if unknown.any() else 0

    @cached_property
    def codes(self) -> np.ndarray:
        """State indices, BLANK or UNKNOWN: a row for each of the table's, and a column for each node of the network."""
        dtype = code_type(max((len(node.states) for node in self.net.nodes.values()), default=1))
        codes = np.full((len(self.table), len(self.net.nodes)), BLANK, dtype, order="F")
        for position, name in enumerate(self.net.nodes):
            progress.check()
            if name in self.column_of:
                codes[:, position] = self.table.columns[self.column_of[name]].spread(self._value_codes[name], BLANK)
        codes.flags.writeable = False
        return codes

    def findings(self, row: int) -> dict[str, str]:
        """What a row (indexed from 0) says, leaving out its blank and unknown cells."""
        cells = zip(self.net.nodes.values(), self.codes[row].tolist(), strict=True)
        return {node.name: node.states[code] for node, code in cells if code >= 0}

    def unreadable_rows(self, skip: tuple[str, ...] = ()) -> dict[int, str]:
        """Each row's first problem, by its index, apart from those in the columns of the nodes to skip."""
        problems = dict(self.table.faults)
        for name, header in self.column_of.items():
            if name not in skip and len(unknown := np.flatnonzero(self._value_codes[name] == UNKNOWN)):
                column = self.table.columns[header]
                reasons = complaints(self.table, column, self.net.nodes[name], unknown)
                messages = dict(zip(unknown.tolist(), (f"Column '{header}': {r}" for r in reasons), strict=True))
                rows = np.flatnonzero(np.isin(column.codes, unknown))
                for row, value in zip(rows.tolist(), column.codes[rows].tolist(), strict=True):
                    problems.setdefault(row, messages[value])
        return problems

    @cached_property
    def notices(self) -> tuple[str, ...]:
        """All that was skipped or assumed, from reading the file on."""
        notices = list(self.table.notices)
        if ignored := [column for column in self.ignored if column not in self.column_choices]:
            notices.append(f"Columns that match no node: {listed(ignored)}.")
        words = {
            text: None
            for name, codes in self._value_codes.items()
            if (codes == BLANK).any()
            for text in self.table.columns[self.column_of[name]].values.filter(codes == BLANK)
            if text not in self.value_choices.get(name, {})
        }
        if words:
            notices.append(f"Read as blank: {listed(map(repr, words))}.")
        return tuple(notices)

    def require_columns(self) -> None:
        """Raise `DataError` if a column is in doubt, or none has a node."""
        for doubt in self.doubts.values():
            raise DataError(doubt)
        if not self.column_of:
            raise DataError(
                f"No column of {self.table.source} ({listed(self.table.columns, 5)}) is named after a node "
                f"({listed(self.net.nodes, 5)}). Check the header, or map the columns to nodes."
            )

    def require_settled(self) -> None:
        """Raise `DataError` unless every cell can be read."""
        self.require_columns()
        self.table.require_sound()
        for name in _COUNT_COLUMNS:
            if (
                name in self.ignored
                and name not in self.column_choices
                and set(self.table.columns[name].values) - {"1"}
            ):
                raise DataError(
                    f"The column '{name}' seems to say how many cases each row stands for, but every row counts once. "
                    "Give a row for each case, or map the column to nothing."
                )
        if unknown := {name: count for name in self.column_of if (count := self.unknown_count(name))}:
            name, first = min(((n, self.values(n, 1)[0]) for n in unknown), key=lambda found: found[1].first_row)
            others = sum(unknown.values()) - 1
            more = f" Also unreadable: {counted(others, 'more cell')}, in {listed(unknown, 5)}." if others else ""
            place = self.table.place(
                int(np.searchsorted(self.table.row_numbers, first.first_row)), self.column_of[name]
            )
            raise DataError(f"{place}: {first.problem}{more}")

    def grid(self) -> Grid:
        node_of = {column: name for name, column in self.column_of.items()}
        rows = []
        for header, column in self.table.columns.items():
            name = node_of.get(header)
            problem = self.doubts.get(header, "")
            if name is not None and self.unknown_count(name):
                problem = self.values(name, 1)[0].problem
            rows.append((header, name, len(column.values), int((column.codes == BLANK).sum()), problem))
        caption = f"{counted(len(self.table), 'row')} in {self.table.source}"
        return Grid(("column", "node", "values", "empty cells", "problem"), rows, caption)

    @cached_property
    def _matched(self) -> tuple[dict[str, str], dict[str, str]]:
        return _match_columns(self.net, self.table, self.column_choices)

    @cached_property
    def _value_codes(self) -> dict[str, np.ndarray]:
        return {
            name: match_values(
                self.table, self.table.columns[c], self.net.nodes[name], self.value_choices.get(name, {})
            )
            for name, c in self.column_of.items()
        }


def map_data(
    net: Network, data: Any, *, columns: ColumnChoices | None = None, values: ValueChoices | None = None, **reading: Any
) -> DataMapping:
    """Match data to a network. `data` and `reading` are as for `read_table`; a mapping keeps its choices."""
    columns = dict(columns or {})
    values = {name: {str(text): state for text, state in choices.items()} for name, choices in (values or {}).items()}
    if isinstance(data, DataMapping):
        if data.net is net and not (columns or values or reading):
            return data
        columns = {**data.column_choices, **columns}
        earlier = data.value_choices
        values = {name: {**earlier.get(name, {}), **values.get(name, {})} for name in [*earlier, *values]}
        data = data.table
    return DataMapping(net, read_table(data, names=[*expected_names(net), *columns], **reading), columns, values)


def expected_names(net: Network) -> list[str]:
    return [*net.nodes, *(node.label for node in net.nodes.values() if node.label)]


def _match_columns(net: Network, table: DataTable, choices: ColumnChoices) -> tuple[dict[str, str], dict[str, str]]:
    column_of = {name: column for column, name in choices.items() if name is not None}
    free = {name: column.header for name, column in table.columns.items() if column.header and name not in choices}
    doubts: dict[str, str] = {}
    rules: tuple[tuple[Callable[[Node], str], Callable[[str], str]], ...] = (
        (lambda node: node.name, str),
        (lambda node: node.label, str),
        (lambda node: name_key(node.name), name_key),
        (lambda node: name_key(node.label), name_key),
    )
    for node_key, header_key in rules:
        groups: dict[str, tuple[list[str], list[str]]] = {}
        for column, header in free.items():
            groups.setdefault(header_key(header), ([], []))[0].append(column)
        for node in net.nodes.values():
            if node.name not in column_of and (key := node_key(node)) and key in groups:
                groups[key][1].append(node.name)
        for columns, names in groups.values():
            if len(columns) == len(names) == 1:
                column_of[names[0]] = columns[0]
            elif names and len(columns) > 1:
                message = f"The columns {listed(map(repr, columns))} all match the node '{names[0]}'. Map one to it."
                doubts |= dict.fromkeys(columns, message)
            elif names:
                doubts[columns[0]] = f"The column '{columns[0]}' matches the nodes {listed(names)}. Map it to one."
            for column in columns if names else ():
                del free[column]

    # A misspelt column would otherwise turn its node into a hidden one without a word. Numbered names are no slips.
    unmatched: dict[tuple[str, ...], dict[str, str]] = {}
    for name in net.nodes:
        if name not in column_of:
            unmatched.setdefault(tuple(re.findall(r"\d+", name)), {})[name_key(name)] = name
    for column, header in free.items():
        progress.check()
        candidates = unmatched.get(tuple(re.findall(r"\d+", header)), {})
        for near in difflib.get_close_matches(name_key(header), candidates, n=1, cutoff=0.85):
            doubts[column] = (
                f"The column '{column}' matches no node, but is close to '{candidates[near]}', which has no column. "
                "Map it to that node, or to nothing."
            )
    return {name: column_of[name] for name in net.nodes if name in column_of}, doubts
