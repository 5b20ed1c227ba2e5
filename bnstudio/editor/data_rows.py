"""The columns of a table of data or predictions. Their cells are made on demand, since there may be millions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bnstudio.display import percent
from bnstudio.editor.marks import Tone

if TYPE_CHECKING:
    from bnstudio.editor.data_matching import ColumnMatch, Matched
    from bnstudio.learning.prediction import Prediction


@dataclass(frozen=True)
class RowCell:
    text: str
    tone: Tone | None = None
    tip: str = ""


@dataclass(frozen=True)
class RowColumn:
    header: str
    longest: str  # a text to measure it by
    cell: Callable[[int], RowCell]
    tip: str = ""
    numeric: bool = False


def data_columns(matched: "Matched") -> list[RowColumn]:
    positions = {name: position for position, name in enumerate(matched.mapping.net.nodes)}
    return [_data_column(matched, each, positions[each.node.name] if each.node else -1) for each in matched.columns]


def problem_column(problem: Callable[[int], str | None]) -> RowColumn:
    return RowColumn("Problem", "n" * 30, lambda row: RowCell(problem(row) or "", "red"))


def _data_column(matched: "Matched", match: "ColumnMatch", position: int) -> RowColumn:
    column, node = matched.mapping.table.columns[match.name], match.node

    def cell(row: int) -> RowCell:
        text = column.text(row)
        if node is None or not text:
            return RowCell(text, "muted")
        code = int(matched.mapping.codes[row, position])
        if code >= 0:
            return RowCell(text, tip=f"{node.title} = {node.states[code]}")
        if code == -1:
            return RowCell(text, "muted", "Read as a blank")
        return RowCell(text, "red", f"'{text}' fits no state of {node.title}")

    tip = match.problem or (f"The node {node.title}" if node else "This column has no node")
    return RowColumn(("! " if match.problem else "") + match.name, match.longest, cell, tip)


def prediction_columns(prediction: "Prediction") -> list[RowColumn]:
    """The MAP states, and then the probabilities."""
    nodes, answers = prediction.mapping.net.nodes, prediction.answers
    columns = [_state_column(prediction, name) for name in prediction.targets]
    if len(prediction.targets) > 1:
        columns.append(_probability_column("P(joint)", answers.probability, "Of the predicted states together"))
    for name, posterior in answers.posteriors.items():
        for state, values in zip(nodes[name].states, posterior.T, strict=True):
            event = f"{nodes[name].title} = {state}"
            columns.append(_probability_column(f"P({event if len(answers.posteriors) > 1 else state})", values, event))
    return columns


def _state_column(prediction: "Prediction", name: str) -> RowColumn:
    mapping, predicted = prediction.mapping, prediction.answers.states[name]
    node, given = mapping.net.nodes[name], mapping.codes[:, list(mapping.net.nodes).index(name)]

    def cell(row: int) -> RowCell:
        if predicted[row] < 0:
            return RowCell("no answer", "red", prediction.problems[row])
        state = node.states[predicted[row]]
        if given[row] in (predicted[row], -1, -2):
            return RowCell(state, "accent")
        return RowCell(f"{state} ≠", "amber", f"The data has {node.states[given[row]]}")

    longest = max(*node.states, "no answer", key=len) + " ≠"
    return RowColumn(f"Predicted {node.title}", longest, cell, "Its state in the joint MAP of the targets")


def _probability_column(header: str, values: np.ndarray, tip: str) -> RowColumn:
    def cell(row: int) -> RowCell:
        value = float(values[row])
        return RowCell("") if math.isnan(value) else RowCell(percent(value), tip=f"{value:.6g}")

    return RowColumn(header, "<0.01%", cell, tip, numeric=True)
