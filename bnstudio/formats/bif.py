"""The Bayesian Interchange Format (Cozman, 1998), as JavaBayes, bnlearn, pgmpy and aGrUM write it."""

import itertools
import re
from collections.abc import Sequence

import numpy as np

from bnstudio import progress
from bnstudio.display import counted
from bnstudio.errors import FileError
from bnstudio.formats import tokens
from bnstudio.formats.bif_writer import write
from bnstudio.formats.draft import Draft, DraftNode, partial_table
from bnstudio.formats.io import Source
from bnstudio.formats.properties import read_property
from bnstudio.model.distributions import Table
from bnstudio.model.node import unknown_state

__all__ = ["parse", "write"]

_STRING = r'"[^"\n]*+"|"'  # BIF has no escapes, and a property may hold a lone quotation mark
_HEADER = re.compile(r"(network|variable|probability)\b\s*(.*)", re.DOTALL | re.IGNORECASE)
# A property whose semicolon was forgotten ends before the next line that starts something else.
_PROPERTY = re.compile(
    rf'\s*+property\b((?:[^;"\n{{}}]++|{_STRING}|\{{[^{{}}\n]*+\}}|\n\s*+(?!property\b|type\b|table\b|\())*+);?', re.I
)
_TYPE = re.compile(r"type\s+(\w+)\s*(?:\[\s*(\d{1,18})\s*\])?", re.IGNORECASE)
_ENTRY = re.compile(r"(table|default)\b(.*)", re.DOTALL | re.IGNORECASE)
# Ways to list names, tried in turn: plainly; with spaces in them; with intervals such as (0, 5] among them.
_NAME_PATTERNS = [
    re.compile(pattern)
    for pattern in (r'"[^"]*"|[^\s,"]+', r'"[^"]*"|[^\s,][^,]*', r"[(\[][^,()\[\]]*,[^,()\[\]]*[)\]]|[^\s,][^,]*")
]


def parse(source: Source) -> Draft:
    return _Reader(tokens.text_of(source.data)).read()


def _names(text: str, count: int | None = None) -> list[str]:
    """A list of names, split so that there are `count` of them if that can be done."""
    splits = (pattern.findall(text) for pattern in _NAME_PATTERNS)
    names = next((split for split in splits if len(split) == count), None)
    if names is None:
        names = _NAME_PATTERNS["," in text].findall(text)
    return [name.strip().strip('"') for name in names]


class _Reader:
    def __init__(self, text: str) -> None:
        self.scanner = tokens.Scanner(text, tokens.C_COMMENT, _STRING)
        self.draft = Draft()
        self.row_indices: dict[tuple[Sequence[str], ...], dict[str, int]] = {}

    def read(self) -> Draft:
        scanner, early = self.scanner, []
        while True:
            statement, end = scanner.statement()
            if not statement and end in (";", ""):
                if end:
                    continue
                break
            if end != "{" or not (header := _HEADER.fullmatch(statement)):
                raise scanner.unexpected("a network, variable or probability block", statement, end)
            keyword, rest = header[1].lower(), header[2]
            if keyword == "network":
                self.draft.name = rest.strip('"')
                self._declaration(None)
            elif keyword == "variable":
                self._declaration(self.draft.add(rest.strip('"')))
            elif all(name in self.draft.nodes for name in self._family(rest)):
                self._probability(rest)
            else:
                early.append((rest, scanner.start, scanner.position))
                self._entries()
        self.draft.refuse_unsupported()
        for rest, scanner.start, scanner.position in early:
            self._probability(rest)
        return self.draft

    def _declaration(self, node: DraftNode | None) -> None:
        scanner = self.scanner
        while True:
            while match := scanner.take(_PROPERTY):
                read_property(self.draft, node, match[1])
            statement, end = scanner.statement()
            if node and (kind := _TYPE.fullmatch(statement)) and kind[1].lower() != "discrete":
                self.draft.unsupported(kind[1].lower(), node.name)
            elif node and kind and end == "{":
                listing, end = scanner.statement()
                if end != "}":
                    raise scanner.unexpected("a list of states and a }", listing, end)
                count = int(kind[2]) if kind[2] else None
                node.states = tuple(_names(listing, count))
                if count not in (None, len(node.states)):
                    self.draft.remark("The listed states were used, and not the declared number, for", node.name)
            elif statement or end not in (";", "}"):
                raise scanner.unexpected("a type, a property or }" if node else "a property or }", statement, end)
            elif end == "}":
                return

    def _family(self, header: str) -> list[str]:
        """The child, then the parents."""
        if not (header.startswith("(") and header.endswith(")") and header[1:-1].strip(" \n\t|,")):
            raise self.scanner.unexpected("probability ( node | parents )", header, "{")
        inside = header[1:-1]
        if '"' in inside:
            return [name.strip('"') for name in re.findall(r'"[^"]*"|[^\s,|"]+', inside)]
        pieces = [piece.strip() for piece in inside.replace("|", ",").split(",")]
        return [name for piece in pieces for name in ([piece] if piece in self.draft.nodes else piece.split())]

    def _probability(self, header: str) -> None:
        progress.check()
        self.draft.refuse_unsupported()
        try:
            node, *parents = map(self.draft.node, self._family(header))
            if node.distribution is not None:
                raise FileError(f"'{node.name}' has a second probability block.")
            node.parents = [parent.name for parent in parents]
            shape = self.draft.shape(node)
        except (FileError, ValueError) as error:
            raise self.scanner.error(str(error)) from None
        node.distribution = self._regular_rows(parents, shape) or self._any_rows(node, parents)

    def _regular_rows(self, parents: list[DraftNode], shape: tuple[int, int]) -> Table | None:
        """The table in bulk, if the block is just one plainly labelled row for each combination."""
        scanner = self.scanner
        end = scanner.text.find("}", scanner.position)
        body = scanner.text[scanner.position : end].replace("\n", " ").replace(",", " ")
        parts = body.replace("(", ";").replace(")", ";").split(";")
        if not parents or end < 0 or len(parts) != 3 * shape[0] + 1 or "".join(parts[::3]).strip():
            return None
        key = tuple(parent.states for parent in parents)
        if key not in self.row_indices:
            self.row_indices[key] = dict(zip(map("  ".join, itertools.product(*key)), itertools.count()))
        index, labels = self.row_indices[key], parts[1::3]
        if labels[0] not in index:
            labels = ["  ".join(label.split()) for label in labels]
        try:
            order = list(map(index.__getitem__, labels))
            cells = np.loadtxt(parts[2::3], comments=None, ndmin=2) if parts[2].strip() else np.empty(0)
        except (KeyError, ValueError):
            return None
        if cells.shape != shape or len(set(order)) < len(order):
            return None
        rows = np.empty(shape)
        rows[order] = cells
        scanner.position = end + 1
        return Table(rows)

    def _entries(self) -> list[tuple[str, int]]:
        """The statements of a probability block, and where each starts."""
        scanner, entries = self.scanner, []
        while True:
            while match := scanner.take(_PROPERTY):
                if re.match(r'[\s"]*function\b', match[1]):
                    raise scanner.error(
                        f"'property {match[1].strip()}' marks a noisy-MAX or similar node with most of its rows left "
                        "out, and BIF does not define how to fill them in."
                    )
                self.draft.ignore(["properties of tables"])
            statement, end = scanner.statement()
            if end not in (";", "}"):
                raise scanner.unexpected("a row of numbers and a semicolon, or }", statement, end)
            if statement:
                entries.append((statement, scanner.start))
            if end == "}":
                return entries

    def _any_rows(self, node: DraftNode, parents: list[DraftNode]) -> Table | None:
        scanner = self.scanner
        if not (entries := self._entries()):
            return None
        shape = self.draft.reserve(node)
        table, default, labelled = None, None, dict[int, np.ndarray]()
        for statement, scanner.start in entries:
            entry = _ENTRY.match(statement)
            if entry and entry[1].lower() == "default":
                default = self._row(node, entry[2])
            elif statement.startswith("(") and ")" in statement:
                label, _, cells = statement[1:].rpartition(")")
                index, row = self._row_index(parents, label), self._row(node, cells)
                if not np.array_equal(labelled.setdefault(index, row), row, equal_nan=True):
                    raise scanner.error(f"'{node.name}' has two different rows for ({label}).")
            elif table is None and (entry or not parents):
                flat = scanner.numbers(entry[2] if entry else statement)
                with scanner.at(scanner.start):
                    table = self.draft.rows(node, flat, child_slowest=True)
            else:
                raise scanner.unexpected("a row such as (yes, no) 0.1, 0.9", statement, ";")
        if table is not None and not labelled:
            return Table(table)
        rest = table if table is not None else default
        rows, given = np.zeros(shape) + (0 if rest is None else rest), np.full(shape[0], rest is not None)
        for index, row in labelled.items():
            rows[index], given[index] = row, True
        if not given.all():
            self.draft.remark("Rows that the file leaves out are uniform and listed as problems, in", node.name)
        return partial_table(rows, given)

    def _row(self, node: DraftNode, text: str) -> np.ndarray:
        row = self.scanner.numbers(text)
        if len(row) != len(node.states):
            found = counted(len(row), "number")
            raise self.scanner.error(f"this row of '{node.name}' has {found}, but needs {len(node.states)}.")
        return row

    def _row_index(self, parents: list[DraftNode], label: str) -> int:
        states, index = _names(label, len(parents)), 0
        if len(states) != len(parents):
            message = f"this row names {counted(len(states), 'state')} for {counted(len(parents), 'parent')}."
            raise self.scanner.error(message)
        for parent, state in zip(parents, states, strict=True):
            if state not in parent.states:
                raise self.scanner.error(unknown_state(parent.name, parent.states, state))
            index = index * len(parent.states) + parent.states.index(state)
        return index
