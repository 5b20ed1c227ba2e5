"""All tables to an Excel workbook and back. Sheets, rows and columns are matched by name, in any order."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bnstudio import files, limits, progress
from bnstudio.display import Grid, Tabular, counted, listed
from bnstudio.errors import DataError, did_you_mean
from bnstudio.formats.draft import misses_by_rounding
from bnstudio.formats.tables import key_headers, row_keys
from bnstudio.formats.workbook_writer import CONTENTS, NODE_MARK, OUTCOME, state_header, write
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.network import Network
from bnstudio.model.node import ROW_SUM_TOLERANCE, Node
from bnstudio.spreadsheets import Workbook

__all__ = ["Change", "WorkbookChanges", "read_workbook", "save_workbook", "write"]


@dataclass(frozen=True)
class Change:
    node: str
    row: int
    condition: str
    old: str
    new: str
    remark: str = ""


@dataclass(frozen=True, repr=False)
class WorkbookChanges(Tabular):
    """`network` has the workbook's tables. The grid is the preview: a line for each row that changes."""

    network: Network
    changes: tuple[Change, ...]
    notices: tuple[str, ...]

    def grid(self) -> Grid:
        nodes = counted(len({change.node for change in self.changes}), "node")
        caption = f"Changes to {counted(len(self.changes), 'row')} of {nodes}." if self.changes else "Nothing changes."
        rows = [(change.node, change.condition, change.old, change.new, change.remark) for change in self.changes]
        return Grid(("node", "row", "old", "new", "remark"), rows, caption)


def save_workbook(net: Network, path: files.PathLike) -> None:
    files.write_bytes(path, write(net).data)


def read_workbook(net: Network, path: files.PathLike) -> WorkbookChanges:
    """Empty rows and missing sheets change nothing. Raises `DataError` for a cell that fits nowhere."""
    names = _Names(net.nodes)
    read, changes, notices = dict[str, Node](), list[Change](), list[str]()
    for sheet in _sheets(path):
        start, written = _node_mark(sheet)
        if sheet.title == CONTENTS and not written:
            continue
        if (name := names.find(written or sheet.title)) is None:
            cause = f"the network has no node '{written}'.{did_you_mean(written, net.nodes)}"
            notices.append(f"The sheet '{sheet.title}' was left out: {cause if written else 'it names no node.'}")
        elif name in read:
            raise DataError(f"The sheet '{sheet.title}' is the second one for '{name}'. Keep only one.")
        else:
            read[name] = _updated(net.nodes[name], _Reader(sheet, net.nodes[name], start), changes)
    if net.nodes and not read:
        raise DataError(f"No sheet of {path} names a node of this network.")
    if absent := [name for name in net.nodes if name not in read]:
        notices.append(f"The workbook has no sheet for these, which stay as they are: {listed(absent, 6)}.")
    return WorkbookChanges(net.with_nodes(*read.values()), tuple(changes), tuple(notices))


@dataclass(frozen=True)
class _Sheet:
    """Both forms of each cell, because the text of a number has only a few of its digits."""

    title: str
    texts: list[tuple[str | None, ...]]
    numbers: list[tuple[float | None, ...]]


def _sheets(path: files.PathLike) -> Iterator[_Sheet]:
    book = Workbook(files.read_bytes(path), str(path), limits.MAX_FILE_BYTES, limits.MAX_TABLE_CELLS)
    for index, title in enumerate(book.titles):
        progress.report("Reading the workbook", index / len(book.titles))
        yield _Sheet(title, book.sheet(title, "string").cells.rows(), book.sheet(title, "float").cells.rows())


class _Names:
    """Finds a name exactly, or else despite the spaces and capitals that retyping brings, if that is unambiguous."""

    def __init__(self, names: Iterable[str]) -> None:
        self.exact = dict.fromkeys(names)
        self.loose: dict[str, str | None] = {}
        for name in self.exact:
            self.loose[self._folded(name)] = None if self._folded(name) in self.loose else name

    @staticmethod
    def _folded(text: str) -> str:
        return " ".join(text.split()).casefold()

    def find(self, text: str | None) -> str | None:
        return text if text in self.exact else self.loose.get(self._folded(text or ""))


def _node_mark(sheet: _Sheet) -> tuple[int, str]:
    """The row after the one that names the sheet's node, and that name."""
    rows = ((index, [text for text in row if text]) for index, row in enumerate(sheet.texts) if any(row))
    for index, filled in itertools.islice(rows, 4):  # further down, the word may be a name or a state
        if len(filled) > 1 and filled[0].strip() == NODE_MARK:
            return index + 1, filled[1]
    return 0, ""


class _Reader:
    """One node's sheet."""

    def __init__(self, sheet: _Sheet, node: Node, start: int) -> None:
        self.sheet, self.node, self.row = sheet, node, start
        keys = key_headers(node)
        wanted = [*keys, *([OUTCOME] if node.kind == "deterministic" else map(state_header, node.states))]
        columns = self._columns(wanted, start)
        self.key_columns, self.value_columns = columns[: len(keys)], columns[len(keys) :]
        self.states = _Names(node.states)

    def _columns(self, wanted: list[str], start: int) -> list[int]:
        names, least_missing = _Names(wanted), wanted
        for row, texts in enumerate(self.sheet.texts[start : start + 50], start):
            self.row, headers = row, [names.find(text) for text in texts]
            if not (missing := [name for name in wanted if name not in headers]):
                if twice := [name for name in wanted if headers.count(name) != wanted.count(name)]:
                    raise self.error(f"the column '{twice[0]}' must be there exactly once.")
                self._refuse_other_states(headers)
                places = {name: iter([i for i, header in enumerate(headers) if header == name]) for name in wanted}
                return [next(places[name]) for name in wanted]
            least_missing = min(least_missing, missing, key=len)
        raise DataError(f"The sheet '{self.sheet.title}' has no column '{least_missing[0]}'.")

    def _refuse_other_states(self, headers: list[str | None]) -> None:
        for header, text in zip(headers, self.sheet.texts[self.row], strict=True):
            if header is None and text and text.startswith("P(") and text.endswith(")"):
                raise self.error(f"'{self.node.name}' has no state '{text[2:-1]}'.")

    def error(self, message: str) -> DataError:
        return DataError(f"Sheet '{self.sheet.title}', row {self.row + 1}: {message}")

    def filled_rows(self) -> Iterator[int]:
        """Steps to each row that has values, and gives its index in the node's table."""
        index = {key: position for position, key in enumerate(row_keys(self.node))}
        names = [_Names(column) for column in zip(*index, strict=True)]
        seen: dict[int, int] = {}
        below_header = self.row + 1
        for row, texts in enumerate(self.sheet.texts[below_header:], below_header):
            self.row = row
            if not any((texts[column] or "").strip() for column in self.value_columns):
                continue
            key = tuple(known.find(texts[column]) or "" for known, column in zip(names, self.key_columns, strict=True))
            if key not in index:
                written = ", ".join(repr(texts[column] or "") for column in self.key_columns)
                raise self.error(
                    f"{written} is not a row of '{self.node.name}', under {listed(key_headers(self.node))}."
                )
            if seen.setdefault(index[key], self.row) != self.row:
                raise self.error(f"it repeats row {seen[index[key]] + 1}.")
            yield index[key]

    def outcome(self) -> int:
        text = self.sheet.texts[self.row][self.value_columns[0]]
        if (state := self.states.find(text)) is None:
            raise self.error(f"'{self.node.name}' has no state {text!r}. Its states are {listed(self.node.states)}.")
        return self.node.states.index(state)

    def numbers(self) -> list[float]:
        """An empty cell among filled ones is not a number, and so a problem to mend."""
        texts, numbers = self.sheet.texts[self.row], self.sheet.numbers[self.row]
        return [self._typed(texts[c] or "") if (number := numbers[c]) is None else number for c in self.value_columns]

    def _typed(self, text: str) -> float:
        # In a probability, a comma can only be a decimal one.
        plain = "".join(text.split()).replace(",", ".") or "nan"
        try:
            return float(plain.removesuffix("%")) / (100 if plain.endswith("%") else 1)
        except ValueError:
            raise self.error(f"{text!r} is not a number.") from None


def _updated(node: Node, reader: _Reader, changes: list[Change]) -> Node:
    given, before = node.distribution, len(changes)
    values = given.outcomes.copy() if isinstance(given, Function) else node.parameters.copy()
    flags = np.zeros(len(values), np.uint8) if given.flags is None else given.flags.copy()
    for row in reader.filled_rows():
        unfilled = flags[row] == Flag.UNFILLED
        if isinstance(given, Function):
            outcome = reader.outcome()
            if outcome == values[row] and not unfilled:
                continue
            old, new = node.states[values[row]], node.states[outcome]
            values[row], remark = outcome, "replaces the formula" if given.formula else ""
        else:
            numbers = reader.numbers()
            if all(map(_same, numbers, values[row].tolist())) and not unfilled:
                continue
            old = _shown(values[row])
            values[row], remark = _as_probabilities(np.array(numbers))
            new = _shown(values[row])
        flags[row] = Flag.NONE
        changes.append(Change(node.name, row, node.row_condition(row), "" if unfilled else old, new, remark))
    if len(changes) == before:
        return node
    updated: Distribution
    if isinstance(given, NoisyMax):
        updated = given.with_parameters(values, flags)
    else:
        updated = Function(values, flags) if isinstance(given, Function) else Table(values, flags)
    return dataclasses.replace(node, distribution=updated)


def _same(new: float, old: float) -> bool:
    """Excel keeps 15 digits, and cells that are no numbers were written empty."""
    return math.isclose(new, old, rel_tol=1e-14) or (math.isnan(new) and not math.isfinite(old))


def _as_probabilities(row: np.ndarray) -> tuple[np.ndarray, str]:
    if not np.isfinite(row).all():
        return row, "a cell is empty: a problem to mend"
    if abs(row.sum() - 1) <= ROW_SUM_TOLERANCE and row.min() >= 0:
        return row, ""
    for scale, remark in ((1, "normalised"), (100, "read as percentages")):
        if misses_by_rounding(row[None] / scale)[0]:
            return row / row.sum(), remark
    return row, f"{'has a negative number' if row.min() < 0 else f'sums to {row.sum():.6g}'}: a problem to mend"


def _shown(row: np.ndarray) -> str:
    return ", ".join(f"{number:.6g}" for number in row.tolist())
