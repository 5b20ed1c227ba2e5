"""The table editor's commands, and the choice of rows to show or mark.

`rows` are indices into the table, or into a noisy-MAX node's parameters; None means all. `columns` are state indices.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.errors import ModelError
from bnstudio.model import edits
from bnstudio.model.edits.carry import flags_of, scope_of
from bnstudio.model.findings import Do, Findings
from bnstudio.model.network import Network
from bnstudio.model.node import ROW_SUM_TOLERANCE, Node, unknown_state


def set_cells(net: Network, name: str, rows: ArrayLike | None, columns: Sequence[int], values: ArrayLike) -> Network:
    """Enter a block of numbers, or fill cells with one. With two states, the column left out is the complement."""
    chosen, numbers = _chosen(net.node(name), rows)
    numbers[:, list(columns)] = values
    if numbers.shape[1] == 2 and len(columns) == 1:
        entered = numbers[:, columns[0]]
        valid = (entered >= 0) & (entered <= 1)
        numbers[valid, 1 - columns[0]] = _remainder(entered[valid])
    return edits.set_rows(net, name, numbers, chosen)


def fill_down(net: Network, name: str, rows: ArrayLike, columns: Sequence[int] | None = None) -> Network:
    """Repeat the first of the rows in the others."""
    node = net.node(name)
    chosen, numbers = _chosen(node, rows)
    if not len(chosen):
        return net
    if node.kind == "deterministic":
        return edits.set_outcomes(net, name, node.states[numbers[0].argmax()], chosen)
    wanted = list(range(len(node.states)) if columns is None else columns)
    return set_cells(net, name, chosen, wanted, numbers[0, wanted])


def normalise(net: Network, name: str, rows: ArrayLike | None = None) -> Network:
    """Scale rows to sum to 1. Those that do so already are left alone, and keep their flags."""
    node = net.node(name)
    chosen, numbers = _chosen(node, rows)
    with np.errstate(all="ignore"):
        totals = numbers.sum(axis=1)
    hopeless = ~((totals > 0) & np.isfinite(totals) & (numbers >= 0).all(axis=1))
    _refuse(node, chosen[hopeless], "cannot be normalised: it needs numbers of 0 or more, and not all 0")
    off = np.abs(totals - 1) > 1e-14
    return edits.set_rows(net, name, numbers[off] / totals[off, None], chosen[off]) if off.any() else net


def complement(net: Network, name: str, rows: ArrayLike | None, column: int) -> Network:
    """Give one cell of each row what the others leave."""
    node = net.node(name)
    chosen, numbers = _chosen(node, rows)
    others = np.delete(numbers, column, axis=1).sum(axis=1)
    _refuse(node, chosen[~(others <= 1 + ROW_SUM_TOLERANCE)], "has no complement: its other cells sum to more than 1")
    numbers[:, column] = _remainder(others)
    return edits.set_rows(net, name, numbers, chosen)


def uniform(net: Network, name: str, rows: ArrayLike | None = None) -> Network:
    count = len(net.node(name).states)
    return edits.set_rows(net, name, np.full(count, 1 / count), rows)


def filter_rows(node: Node, wanted: Mapping[str, str | Collection[str]]) -> np.ndarray:
    """The rows in which each named parent is in the state, or one of the states, given for it."""
    scope = scope_of(node)
    allowed = {parent: np.ones(len(states), bool) for parent, states in scope.items()}
    for parent, given in wanted.items():
        if parent not in scope:
            raise ModelError(f"'{parent}' is not a parent of '{node.name}'.")
        states = {given} if isinstance(given, str) else set(given)
        if unknown := states.difference(scope[parent]):
            raise ModelError(unknown_state(parent, scope[parent], min(unknown)))
        allowed[parent] = np.array([state in states for state in scope[parent]])
    if node.kind == "noisy-max":
        return np.flatnonzero(np.concatenate([*allowed.values(), [True]]))
    rows = np.zeros(1, np.intp)
    for mask in allowed.values():
        rows = np.add.outer(rows * len(mask), np.flatnonzero(mask)).ravel()
    return rows


def rows_in_force(node: Node, evidence: Findings) -> np.ndarray:
    """The rows that the findings on a node's parents leave possible; none if no finding narrows them down."""
    wanted: dict[str, Collection[str]] = {}
    for parent in node.parents:
        finding = evidence.get(parent)
        if isinstance(finding, str | Do):
            wanted[parent] = [finding if isinstance(finding, str) else finding.state]
        elif isinstance(finding, frozenset):
            wanted[parent] = finding
        elif finding and not all(finding.values()):
            wanted[parent] = [state for state, weight in finding.items() if weight]
    if not wanted or isinstance(evidence.get(node.name), Do):
        return np.empty(0, np.intp)
    return filter_rows(node, wanted)


def row_indices(node: Node, rows: ArrayLike | None) -> np.ndarray:
    return np.arange(len(flags_of(node))) if rows is None else np.ravel(rows).astype(np.intp)


def _chosen(node: Node, rows: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    chosen = row_indices(node, rows)
    return chosen, node.parameters[chosen]


def _remainder(taken: np.ndarray) -> np.ndarray:
    """Rounded, so that the complement of 0.7 is 0.3 and not 0.30000000000000004."""
    return np.maximum(np.round(1 - taken, 15), 0) + 0.0


def _refuse(node: Node, rows: np.ndarray, fault: str) -> None:
    if len(rows):
        condition = node.row_condition(int(rows[0]))
        raise ModelError(f"Row {rows[0] + 1}{f' ({condition})' if condition else ''} of '{node.name}' {fault}.")
