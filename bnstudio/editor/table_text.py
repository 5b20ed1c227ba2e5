"""Copies a node's table as text for a spreadsheet, and pastes such text into it.

`rows` are indices into the table, or into a noisy-MAX node's parameters, and `columns` are state indices, whichever
way round the table is shown. A deterministic node has one column, of outcomes.
"""

import csv
import io
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from bnstudio import limits
from bnstudio.display import Grid, counted
from bnstudio.editor import table_text_headers as headers_of
from bnstudio.editor.table_text_headers import Block, Names
from bnstudio.editor.table_text_numbers import is_number, number_text, parse_block
from bnstudio.editor.table_text_numbers import parse_number as parse_number
from bnstudio.editor.table_tools import row_indices, set_cells
from bnstudio.errors import DataError
from bnstudio.model import edits
from bnstudio.model.distributions import Function
from bnstudio.model.network import Network
from bnstudio.model.node import Node, unknown_state

_GUARD = re.compile(r"""'(?<![^\t\n"]')(?=\s*[=+@-])""")  # the apostrophe that keeps a cell from being run as a formula
_ROUNDING = 0.02  # how far from 1 the sum of a row that was copied with few digits may be


def copy(
    node: Node,
    rows: ArrayLike | None = None,
    columns: Sequence[int] | None = None,
    *,
    headers: bool = False,
    transposed: bool = False,
    percent: bool = False,
    decimal_mark: str = ".",
) -> str:
    """Tab-separated text with every digit. Pass the decimal mark of the user's locale, as spreadsheets expect it."""
    chosen, titles = row_indices(node, rows), headers_of.value_headers(node)
    wanted = list(range(len(titles)) if columns is None else columns)
    if isinstance(node.distribution, Function):
        cells = np.array(node.states, object)[node.distribution.outcomes[chosen], None]
    else:
        cells = node.parameters[chosen][:, wanted].astype(object)
        if percent or decimal_mark != ".":
            cells = np.frompyfunc(lambda number: number_text(number, percent, decimal_mark), 1, 1)(cells)
    if headers:
        top = np.array([*headers_of.label_headers(node), *(titles[column] for column in wanted)], object)
        cells = np.vstack([top, np.hstack([headers_of.row_labels(node, chosen), cells])])
    return Grid((), (cells.T if transposed else cells).tolist()).tsv()


def paste(
    net: Network,
    name: str,
    text: str,
    rows: ArrayLike | None = None,
    columns: Sequence[int] | None = None,
    *,
    shown: ArrayLike | None = None,
    transposed: bool = False,
    percent: bool = False,
) -> Network:
    """Paste into the selected `rows` and `columns`, or into the whole table. Raises `DataError` if it does not fit.

    Headers overrule the selection. A block without them starts at a single selected cell, and runs down the rows
    that are `shown`; one cell, row or column of it fills a larger selection. `transposed` and `percent` say how the
    table is shown.
    """
    node, grid = net.node(name), _grid(text)
    titles = [net.nodes[parent].title for parent in node.parents]
    placed: list[tuple[bool, bool, Network]] = []
    errors: list[DataError] = []
    for turned in (transposed, not transposed):
        try:
            block = headers_of.split_headers(node, grid.T if turned else grid, titles)
            headed = block.rows is not None or block.columns is not None
            # The other way round is only for a block that says so by its headers, or by being the whole table.
            selection = (rows, columns) if turned == transposed or headed else (None, None)
            new, sums_to_one = _entered(net, node, _placed(node, block, *selection, shown, turned), percent)
        except DataError as error:
            errors.append(error)
            continue
        if not headed and not errors and not placed:
            return new
        placed.append((sums_to_one, headed, new))
        if sums_to_one:
            break
    if not placed:
        raise errors[0]
    return max(placed, key=lambda reading: reading[:2])[2]


def _grid(text: str) -> np.ndarray:
    text = text.lstrip("\ufeff")
    is_csv = "\t" not in text and ";" in text and is_number(text.rstrip("; \r\n").rpartition(";")[2])
    separator = ";" if is_csv else "\t"
    text = _GUARD.sub("", text)
    try:
        lines = [line for line in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if any(line)]
    except csv.Error as error:
        raise DataError(f"The text cannot be read as a table: {error}.") from None
    if all(len(line) == 1 for line in lines) and lines and all(map(_is_spaced_row, lines[:100])):
        lines = [line[0].split() for line in lines]
    width = max(map(len, lines), default=0)
    if width * len(lines) > 2 * limits.MAX_TABLE_CELLS:
        raise DataError(f"The block has {width * len(lines):,} cells, more than any table can hold.")
    grid = np.array([[*map(str.strip, line), *[""] * (width - len(line))] for line in lines], object)
    if not grid.size or not (used := grid != "").any():
        raise DataError("There is nothing to paste.")
    return grid[used.any(axis=1)][:, used.any(axis=0)]


def _is_spaced_row(line: list[str]) -> bool:
    """Numbers with spaces between them, as from a text file or a paper."""
    return not is_number(line[0]) and all(map(is_number, line[0].split()))


def _placed(
    node: Node,
    block: Block,
    rows: ArrayLike | None,
    columns: Sequence[int] | None,
    shown: ArrayLike | None,
    turned: bool,
) -> Block:
    """The block with its rows and columns settled."""
    height, width = block.cells.shape
    every_row, every_column = row_indices(node, shown), np.arange(len(headers_of.value_headers(node)))
    selected_rows = every_row if rows is None else row_indices(node, rows)
    selected_columns = every_column if columns is None else np.array(columns)
    selected = rows is not None or columns is not None
    anchored = selected and len(selected_rows) == len(selected_columns) == 1

    def along(count: int, headed: ArrayLike | None, chosen: np.ndarray, every: np.ndarray) -> np.ndarray:
        if headed is not None:
            return np.asarray(headed)
        if count == len(chosen) or (count == 1 and selected):
            return chosen
        if count == len(every):
            return every
        return every[np.argmax(every == chosen[0]) :][:count] if anchored else chosen

    to_rows = along(height, block.rows, selected_rows, every_row)
    to_columns = along(width, block.columns, selected_columns, every_column)
    sizes = ((height, len(to_rows)), (width, len(to_columns)))
    if any(given != room and not (given == 1 and selected) for given, room in sizes):
        place = "there is room for" if anchored else "the selection has" if selected else f"'{node.name}' needs"
        room = _shape(len(to_rows), len(to_columns), turned)
        raise DataError(f"The block has {_shape(height, width, turned)}, but {place} {room}.")
    return Block(block.cells, to_rows, to_columns.tolist())


def _shape(height: int, width: int, turned: bool) -> str:
    return f"{counted(width if turned else height, 'row')} of {counted(height if turned else width, 'cell')}"


def _entered(net: Network, node: Node, block: Block, percent: bool) -> tuple[Network, bool]:
    """The network with the block in it, and whether the block's rows are whole distributions."""
    if node.kind == "deterministic":
        codes = Names(node.states, node.name).find_all(block.cells[:, 0])
        if codes.min() < 0:
            raise DataError(unknown_state(node.name, node.states, block.cells[codes.argmin(), 0]))
        return edits.set_outcomes(net, node.name, [node.states[code] for code in codes.tolist()], block.rows), True
    numbers, whole = parse_block(block.cells, percent), block.cells.shape[1] == len(node.states)
    # Rows that sum to 1% are plain probabilities, pasted while the table shows percentages.
    if percent and whole and _sum_to_one(100 * numbers):
        numbers = parse_block(block.cells)
    return set_cells(net, node.name, block.rows, block.columns or (), numbers), whole and _sum_to_one(numbers)


def _sum_to_one(numbers: np.ndarray) -> bool:
    return bool((np.abs(numbers.sum(axis=1) - 1) <= _ROUNDING).all())
