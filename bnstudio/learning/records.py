"""Operations on records: arrays with a row for each case and a state index, or BLANK, for each node."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from bnstudio import progress
from bnstudio.learning.table import BLANK
from bnstudio.model.network import Network
from bnstudio.model.node import Node

Cells = dict[str, np.ndarray]  # the columns of records, by node


def cells_of(net: Network, records: np.ndarray) -> Cells:
    return dict(zip(net.nodes, records.T, strict=True))


def stacked(columns: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """Some rows of these columns as records, stored column by column."""
    return np.array([column[rows] for column in columns]).T


def distinct(columns: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The index of the first of each kind of row, and for every row which of those it repeats."""
    row_count = len(columns[0])
    words, room = [np.zeros(row_count, np.int64)], 2**63
    for column in columns:  # many columns are packed into few integers, which are quick to hash
        progress.check()
        radix = int(column.max(initial=0)) + 2
        if radix > room:
            words.append(np.zeros(row_count, np.int64))
            room = 2**63
        words[-1] *= radix
        words[-1] += column
        words[-1] += 1
        room //= radix
    frame = pl.DataFrame({str(index): word for index, word in enumerate(words)})
    first = frame.with_row_index().select(pl.col("index").first().over(frame.columns)).to_series().to_numpy()
    is_first = first == np.arange(row_count)
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]


def flat_index(cells: Cells, names: Sequence[str], sizes: Sequence[int]) -> np.ndarray:
    """Each record's place in a table with these axes; -1 where one of them is blank."""
    row_count = len(next(iter(cells.values())))
    index, blank = np.zeros(row_count, np.int32), np.zeros(row_count, bool)
    for name, size in zip(names, sizes, strict=True):
        index *= size
        index += cells[name]
        blank |= cells[name] == BLANK
    index[blank] = -1
    return index


def cell_index(cells: Cells, node: Node) -> np.ndarray:
    return flat_index(cells, (*node.parents, node.name), (*node.parent_sizes, len(node.states)))


def family_counts(cells: Cells, node: Node, chosen: np.ndarray) -> np.ndarray:
    """How many of the chosen records fall in each cell of a node's table; those with a blank in it fall in none."""
    index = cell_index(cells, node)
    index = np.add(index if chosen.all() else index[chosen], 1, dtype=np.intp)
    counts = np.bincount(index, minlength=node.row_count * len(node.states) + 1)[1:]
    return counts.reshape(node.row_count, -1).astype(float)


def informed(net: Network, cells: Cells) -> dict[str, np.ndarray]:
    """For each node, the records that observe it or a descendant. The others say nothing about its table."""
    found: dict[str, np.ndarray] = {}
    for name in reversed(net.dag.order):
        found[name] = cells[name] != BLANK
        for child in net.dag.children[name]:
            found[name] |= found[child]
    return found


def reachable_rows(cells: Cells, node: Node, chosen: np.ndarray) -> np.ndarray:
    """The rows of a node's table that agree with some chosen record, taking a blank parent to agree with anything."""
    index = flat_index(cells, node.parents, node.parent_sizes)
    reached = np.bincount((index + 1) * chosen, minlength=node.row_count + 1)[1:] > 0
    partial = np.flatnonzero(chosen & (index < 0))
    if len(partial) and not reached.all():
        parents = {name: size for name, size in zip(node.parents, node.parent_sizes, strict=True) if size > 1}
        if not parents:
            return np.ones(1, bool)
        patterns = stacked([cells[name] for name in parents], partial)
        grid = reached.reshape(tuple(parents.values()))
        for pattern in patterns[distinct(list(patterns.T))[0]].tolist():
            progress.check()
            grid[tuple(slice(None) if state == BLANK else state for state in pattern)] = True
    return reached
