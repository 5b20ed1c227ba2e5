"""The headers of a table as text: writing them, and matching those of a pasted block to rows and states by name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio.display import counted, listed
from bnstudio.editor.table_text_numbers import is_number
from bnstudio.errors import DataError
from bnstudio.model.edits.carry import flags_of, scope_of
from bnstudio.model.node import Node, unknown_state

LEAK = "leak"
_MOST_TITLE_LINES = 6


@dataclass(frozen=True)
class Block:
    """Cells without their headers, and where the headers put them; None where there were no such headers."""

    cells: np.ndarray
    rows: np.ndarray | None = None
    columns: Sequence[int] | None = None


def label_headers(node: Node) -> list[str]:
    return ["parent", "state"] if node.kind == "noisy-max" else list(node.parents)


def value_headers(node: Node) -> tuple[str, ...]:
    return (node.name,) if node.kind == "deterministic" else node.states


def row_labels(node: Node, rows: np.ndarray) -> np.ndarray:
    """The texts under `label_headers` for some rows."""
    if node.kind == "noisy-max":
        pairs = [(parent, state) for parent, states in scope_of(node).items() for state in states]
        return np.array([*pairs, (LEAK, "")], object)[rows]
    labels = np.empty((len(rows), len(node.parents)), object)
    for column, states in reversed(list(enumerate(node.parent_states or ()))):
        rows, codes = np.divmod(rows, len(states))
        labels[:, column] = np.array(states, object)[codes]
    return labels


class Names:
    """Finds a name as spreadsheets pass it on: with other capitals or spaces, or as "Node = name"."""

    def __init__(self, names: Sequence[str], owner: str = "") -> None:
        self._exact = {name: index for index, name in enumerate(names)}
        self._loose: dict[str, int] = {}
        for index, name in enumerate(names):
            forms = (name, f"{owner}={name}", f"P({name})", f"P({owner}={name})")
            for key in dict.fromkeys(map(self._key, forms)):
                self._loose[key] = -1 if key in self._loose else index

    def find(self, text: str) -> int:
        """The index, or -1."""
        return self._exact[text] if text in self._exact else self._loose.get(self._key(text), -1)

    def find_all(self, texts: np.ndarray) -> np.ndarray:
        cells = texts.tolist()
        index = {text: self.find(text) for text in dict.fromkeys(cells)}
        return np.array([index[text] for text in cells], np.intp)

    @staticmethod
    def _key(text: str) -> str:
        return "".join(text.casefold().split())


def split_headers(node: Node, grid: np.ndarray, parent_titles: Sequence[str]) -> Block:
    """Reads a grid that has a line for each row of the table. Raises `DataError` if its headers do not fit."""
    grid = _named_columns(node, grid)
    top, value_count = grid[0].tolist(), len(value_headers(node))
    names, titles = Names(node.parents), Names(parent_titles)
    named = [names.find(text) if names.find(text) >= 0 else titles.find(text) for text in top]
    columns: list[int] | None = None
    if node.kind == "deterministic":
        label_count = len(top) - 1
        is_state = Names(node.states).find(top[-1]) >= 0
        headed = not is_state and (top[-1] in (node.name, node.title) or max(named[:-1], default=-1) >= 0)
    else:
        found = Names(node.states, node.name).find_all(grid[0]).tolist()
        label_count = len(top)
        while label_count and found[label_count - 1] >= 0 and len(top) - label_count < value_count:
            label_count -= 1
        if headed := label_count < len(top) and len(grid) > 1 and _is_header(node, grid, label_count, named):
            columns = found[label_count:]
            if len(set(columns)) < len(columns):
                raise DataError(f"A state of '{node.name}' heads two columns: {listed(top[label_count:])}.")
            last = label_count - 1
            if label_count and len(columns) < value_count and named[last] < 0 and is_number(grid[1, last]):
                raise DataError(unknown_state(node.name, node.states, top[last]))
        elif not is_number(top[-1]) and top[-1] and len(grid) > 1 and is_number(grid[-1, -1]):
            raise DataError(unknown_state(node.name, node.states, top[-1]))
        else:
            label_count = max((i + 1 for i, text in enumerate(top[:-1]) if text and not is_number(text)), default=0)
            if len(top) == len(label_headers(node)) + value_count and (label_count or _has_numeral_states(node)):
                label_count = len(label_headers(node))
    body = grid[int(headed) :]
    if not len(body):
        raise DataError("The block holds only headers.")
    rows = None
    if label_count and (node.parents or node.kind == "noisy-max"):
        rows = _rows(node, body[:, :label_count], named[:label_count] if headed else [-1] * label_count)
        if (counts := np.bincount(rows)).max() > 1:
            raise DataError(f"The block gives the row {node.row_condition(int(counts.argmax()))} more than once.")
    return Block(body[:, label_count:], rows, columns)


def _named_columns(node: Node, grid: np.ndarray) -> np.ndarray:
    """If a line names every parent and state once, those columns in order, without titles above or remarks beside."""
    wanted = [*label_headers(node), *value_headers(node)]
    names = Names(wanted, node.name)
    for line, cells in enumerate(grid[:_MOST_TITLE_LINES] if node.parents else ()):
        found = names.find_all(cells)
        if sorted(found[found >= 0].tolist()) == list(range(len(wanted))):
            return grid[line:, np.argsort(found)[-len(wanted) :]]
        if is_number(cells[-1]):
            break
    return grid


def _has_numeral_states(node: Node) -> bool:
    return any(is_number(states[0]) for states in node.parent_states or ())


def _is_header(node: Node, grid: np.ndarray, label_count: int, named: Sequence[int]) -> bool:
    """States named 0 and 1 look like a row of numbers, so they need a corner cell or a line too many as proof."""
    if not all(map(is_number, grid[0, label_count:])):
        return True
    if label_count:
        return not grid[0, 0] or max(named[:label_count]) >= 0 or grid[0, 0] in label_headers(node)
    return grid.shape == (len(flags_of(node)) + 1, len(node.states))


def _rows(node: Node, labels: np.ndarray, named: Sequence[int]) -> np.ndarray:
    # A merged cell is copied as its text followed by empty cells.
    filled = np.maximum.accumulate(np.where(labels != "", np.arange(len(labels))[:, None], 0), axis=0)
    scope = scope_of(node)
    if node.kind == "noisy-max" or (labels.shape[1] == 1 and len(scope) > 1):
        labels = labels.copy()
        labels[:, 0] = labels[filled[:, 0], 0]
        return _rows_by_condition(node, labels)
    if labels.shape[1] != len(scope):
        raise DataError(
            f"The block has {counted(labels.shape[1], 'header')} for each row, but '{node.name}' has "
            f"{counted(len(scope), 'parent')}: {listed(scope)}."
        )
    labels = np.take_along_axis(labels, filled, axis=0)
    rows, free = np.zeros(len(labels), np.intp), [column for column, parent in enumerate(named) if parent < 0]
    for axis, (parent, states) in enumerate(scope.items()):
        # A column without a parent's name above it goes to the first parent whose states it holds.
        names, candidates = Names(states, parent), [named.index(axis)] if axis in named else free
        if not candidates:
            raise DataError(f"The block has no column for the parent '{parent}'.")
        column = next((c for c in candidates if names.find_all(labels[:, c]).min() >= 0), candidates[0])
        if (codes := names.find_all(labels[:, column])).min() < 0:
            raise DataError(unknown_state(parent, states, labels[codes.argmin(), column]))
        free = [other for other in free if other != column]
        rows = rows * len(states) + codes
    return rows


def _rows_by_condition(node: Node, labels: np.ndarray) -> np.ndarray:
    """For rows headed "A = yes, B = no" or "yes, no", and for a noisy-MAX node's "A = yes" and "leak"."""
    known = row_labels(node, np.arange(len(flags_of(node)))).tolist()
    if node.kind == "noisy-max":
        forms = [["=".join(filter(None, cells)) for cells in known], [""] * (len(known) - 1) + ["the leak"]]
    else:
        conditions = [",".join(map("=".join, zip(node.parents, cells, strict=True))) for cells in known]
        forms = [conditions, [",".join(cells) for cells in known]]
    texts = np.array(["=".join(filter(None, cells)) for cells in labels.tolist()], object)
    rows = np.maximum(*(Names(form).find_all(texts) for form in forms))
    if rows.min() < 0:
        example = node.row_condition(0)
        raise DataError(f"'{texts[rows.argmin()]}' names no row of '{node.name}'. One of its rows is '{example}'.")
    return rows
