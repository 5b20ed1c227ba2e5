"""Reads a data file and matches it to the open network, ready to be shown. It imports polars: use it on a worker."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio import progress
from bnstudio.display import counted
from bnstudio.editor.data_choices import Choices, Reading
from bnstudio.editor.selection import renamed_nodes
from bnstudio.errors import DataError
from bnstudio.learning.mapping import DataMapping, expected_names
from bnstudio.learning.reading import read_table
from bnstudio.learning.table import BLANK, DataTable
from bnstudio.model.network import Network
from bnstudio.model.node import Node


@dataclass(frozen=True)
class Unreadable:
    """A file that other options may yet make readable."""

    reason: str
    sheets: tuple[str, ...]


@dataclass(frozen=True)
class ColumnMatch:
    name: str
    node: Node | None
    distinct: int
    blanks: int
    problem: str
    longest: str  # of its first values, to measure it by
    has_digits: bool


@dataclass(frozen=True, eq=False)
class Matched:
    mapping: DataMapping
    choices: Choices
    columns: tuple[ColumnMatch, ...]
    problems: Mapping[int, str]  # by row index
    problem_rows: np.ndarray
    unsettled: str  # why nothing can be fitted yet
    notices: tuple[str, ...]


def read(reading: Reading, net: Network) -> DataTable:
    return read_table(
        reading.path,
        names=expected_names(net),
        sheet=reading.sheet,
        header_row=reading.header_row,
        separator=reading.separator,
        decimal=reading.decimal,
    )


def try_reading(reading: Reading, net: Network) -> DataTable | Unreadable:
    try:
        return read(reading, net)
    except DataError as error:
        import fastexcel

        try:
            sheets = tuple(fastexcel.read_excel(reading.path).sheet_names)
        except fastexcel.FastExcelError:  # it is no workbook
            sheets = ()
        return Unreadable(str(error), sheets)


def mapped(net: Network, table: DataTable, choices: Choices) -> DataMapping:
    valid = choices.in_force(net, table.columns)
    return DataMapping(net, table, valid.columns, valid.values)


def match(table: DataTable, choices: Choices, nets: Sequence[Network]) -> Matched:
    """`choices` were made for the first of `nets`, and are carried through each edit to the last."""
    for old, new in itertools.pairwise(nets):
        choices = _carried(mapped(old, table, choices), choices, new)
    mapping = mapped(nets[-1], table, choices)
    node_of = {column: mapping.net.nodes[name] for name, column in mapping.column_of.items()}
    positions = {name: position for position, name in enumerate(mapping.net.nodes)}
    columns: list[ColumnMatch] = []
    for name, column in table.columns.items():
        progress.report("Matching the columns", len(columns) / len(table.columns))
        node, problem = node_of.get(name), mapping.doubts.get(name, "")
        if node and (unknown := mapping.unknown_count(node.name)):
            first = mapping.values(node.name, 1)[0]
            problem = f"{counted(unknown, 'unknown cell')}. Row {first.first_row}: {first.problem}"
        blanks = np.count_nonzero((mapping.codes[:, positions[node.name]] if node else column.codes) == BLANK)
        longest = max(column.values.head(50), key=len, default="")
        has_digits = column.values.str.contains(r"\d").any()
        columns.append(ColumnMatch(name, node, len(column.values), int(blanks), problem, longest, has_digits))
    try:
        mapping.require_settled()
        unsettled = ""
    except DataError as error:
        unsettled = str(error)
    problems = mapping.unreadable_rows()
    rows = np.sort(np.fromiter(problems, int, len(problems)))
    return Matched(mapping, choices, tuple(columns), problems, rows, unsettled, mapping.notices)


def _carried(mapping: DataMapping, choices: Choices, new: Network) -> Choices:
    """What was matched by a name stays matched when that name changes."""
    old, renamed = mapping.net, renamed_nodes(mapping.net, new)
    choices = Choices(
        {column: name and renamed.get(name, name) for column, name in choices.columns.items()},
        {renamed.get(name, name): chosen for name, chosen in choices.values.items() if name not in renamed.values()},
    )
    for name, column in mapping.column_of.items():
        before, after = old.nodes[name], new.nodes.get(renamed.get(name, name))
        if after is None:
            continue
        if (before.name, before.label) != (after.name, after.label):
            choices = choices.with_column(column, after.name)
        if before.states != after.states:
            states, settled = _renamed_states(before, after), choices.values.get(after.name, {})
            # A number finds its interval whatever that is called.
            seen = {v.text: v.state for v in mapping.values(name) if not before.intervals or v.text in states}
            kept = {text: state for text, state in seen.items() if state is not None and text not in after.states}
            carried = {text: state and states.get(state, state) for text, state in (kept | dict(settled)).items()}
            choices = Choices(choices.columns, {**choices.values, after.name: carried})
    return choices


def _renamed_states(before: Node, after: Node) -> dict[str, str]:
    if len(before.states) != len(after.states) or before.intervals != after.intervals:
        return {}
    pairs = zip(before.states, after.states, strict=True)
    return {old: new for old, new in pairs if old not in after.states and new not in before.states}
