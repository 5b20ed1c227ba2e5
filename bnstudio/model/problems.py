"""What is unfinished in a network: rows that stop inference, and rows that await review."""

from dataclasses import dataclass

import numpy as np

from bnstudio.display import counted
from bnstudio.errors import ModelError, UnfinishedModel
from bnstudio.model.distributions import Flag
from bnstudio.model.network import Network
from bnstudio.model.node import ROW_SUM_TOLERANCE, Node

_BAD_ROWS_LISTED = 20  # for each node; one more entry counts the rest
FLAG_WORDS = {
    Flag.UNFILLED: "never filled in",
    Flag.INVENTED: "made up by an edit and not yet reviewed",
    Flag.NO_DATA: "left unchanged by a fit, for want of data",
}


@dataclass(frozen=True)
class Problem:
    node: str
    row: int  # the first row concerned, from 0
    message: str
    blocks_inference: bool

    def __str__(self) -> str:
        return f"'{self.node}': {self.message}"


def problems(net: Network) -> list[Problem]:
    """Those that stop inference come first."""
    found = [problem for node in net.nodes.values() for problem in node_problems(node)]
    return sorted(found, key=lambda problem: not problem.blocks_inference)


def require_finished(net: Network) -> None:
    if not isinstance(net, Network):
        raise ModelError(f"Give a Network, such as bn.load returns, not this {type(net).__name__}.")
    for node in net.nodes.values():
        if node.row_error > ROW_SUM_TOLERANCE:
            raise UnfinishedModel(f"The table of '{node.name}' is unfinished: {node_problems(node)[0].message}")


def node_problems(node: Node) -> list[Problem]:
    flags, bad = node.distribution.flags, node.bad_rows
    if flags is None and not len(bad):
        return []
    found = [Problem(node.name, row, bad_row_message(node, row), True) for row in bad[:_BAD_ROWS_LISTED].tolist()]
    if len(bad) > _BAD_ROWS_LISTED:
        message = f"{counted(len(bad) - _BAD_ROWS_LISTED, 'more bad row')}."
        found.append(Problem(node.name, int(bad[_BAD_ROWS_LISTED]), message, True))
    for flag, words in FLAG_WORDS.items():
        if flags is not None and len(rows := np.flatnonzero(flags == flag)):
            if len(rows) == len(flags):
                subject = "the table was"
            else:
                subject = f"{_row_name(node, int(rows[0]))} was" if len(rows) == 1 else f"{len(rows):,} rows were"
            found.append(Problem(node.name, int(rows[0]), f"{subject} {words}.", False))
    return found


def _row_name(node: Node, row: int) -> str:
    condition = node.row_condition(row)
    return f"row {row + 1} ({condition})" if condition else f"row {row + 1}"


def bad_row_message(node: Node, row: int) -> str:
    numbers = node.parameters[row]
    if not np.isfinite(numbers).all():
        fault = "has a cell that is not a number"
    elif numbers.min() < 0:
        fault = f"has the negative number {numbers.min():g}"
    else:
        fault = f"sums to {sum(numbers.tolist()):.8g}, not 1"
    return f"{_row_name(node, row)} {fault}."
