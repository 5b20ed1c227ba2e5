"""Writes all tables to one Excel workbook, a sheet for each node, for experts to fill in."""

import io
import math
import re
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from bnstudio import progress
from bnstudio.errors import TooLarge
from bnstudio.formats.identifiers import Naming
from bnstudio.formats.io import Written
from bnstudio.formats.tables import key_headers, row_keys
from bnstudio.model.distributions import Flag, Function, NoisyMax
from bnstudio.model.network import Network
from bnstudio.model.node import Node

CONTENTS = "Contents"
NODE_MARK = "Node"  # the cell to its right names the sheet's node
OUTCOME = "Outcome"
_HEADER_ROW = 4
_MOST_ROWS = 1_048_576 - _HEADER_ROW - 1
_SHEET_NAMES = Naming(longest=31, mend=lambda name: re.sub(r"[\[\]:*?/\\'\0-\x1f]", "_", name)[:31])
_STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "font_size": 14},
    "quiet": {"font_color": "#5F6B7A"},
    "header": {"bold": True, "bg_color": "#DCE6F5", "bottom": 1, "num_format": "@"},
    "number header": {"bold": True, "bg_color": "#DCE6F5", "bottom": 1, "align": "right"},
    "key": {"bg_color": "#F3F5F8", "num_format": "@"},
    "text": {"num_format": "@"},
    "empty": {"bg_color": "#FFF8D6"},
    "wrong": {"bg_color": "#FBD9D6", "font_color": "#B3261E"},
}
_HELP = {
    "chance": "Each row gives the probability of each state, and sums to 1.",
    "deterministic": "Each row gives the state that the node takes.",
    "noisy-max": "Each row gives what one cause alone would lead to, and sums to 1. The leak stands for all others.",
}


def state_header(state: str) -> str:
    return f"P({state})"


def write(net: Network) -> Written:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        titles = _sheet_titles(net)
        _contents(book.add_worksheet(CONTENTS), styles, net, titles)
        for index, (title, node) in enumerate(zip(titles, net.nodes.values(), strict=True)):
            progress.report("Writing the workbook", index / len(titles))
            _node_sheet(book.add_worksheet(title), styles, node)
    return Written(out.getvalue())


def _sheet_titles(net: Network) -> list[str]:
    # The number keeps apart names that Excel would take for the same, and those that it reserves.
    return _SHEET_NAMES.legalise([f"{index} {name}" for index, name in enumerate(net.nodes, 1)], "")


def _contents(sheet: Any, styles: dict[str, Any], net: Network, titles: list[str]) -> None:
    sheet.write_string(0, 0, f"Tables of {net.name or 'the network'}", styles["title"])
    sheet.write_string(
        1, 0, "Fill in the numbers on each node's sheet. A row left empty changes nothing.", styles["quiet"]
    )
    sheet.write_string(2, 0, "Sheets, rows and columns may be reordered, but keep their names.", styles["quiet"])
    sheet.write_row(_HEADER_ROW, 0, ["Sheet", "Label", "Given", "Rows to fill in"], styles["header"])
    for row, (title, node) in enumerate(zip(titles, net.nodes.values(), strict=True), _HEADER_ROW + 1):
        flags = node.distribution.flags
        sheet.write_url(row, 0, f"internal:'{title}'!A1", string=node.name)
        sheet.write_string(row, 1, node.label)
        sheet.write_string(row, 2, ", ".join(node.parents))
        sheet.write_number(row, 3, 0 if flags is None else int((flags == Flag.UNFILLED).sum()))
    sheet.set_column(0, 2, 32)
    sheet.set_column(3, 3, 14)


def _node_sheet(sheet: Any, styles: dict[str, Any], node: Node) -> None:
    given, keys = node.distribution, key_headers(node)
    count = len(given.parameters) if isinstance(given, NoisyMax) else node.row_count
    if count > _MOST_ROWS:
        message = f"The table of '{node.name}' has {count:,} rows, and an Excel sheet holds {_MOST_ROWS:,}."
        raise TooLarge(message, count, _MOST_ROWS, [node.name])
    sheet.write_string(0, 0, NODE_MARK, styles["quiet"])
    sheet.write_string(0, 1, node.name, styles["title"])
    sheet.write_string(1, 1, ". ".join(filter(None, [node.label, node.notes])))
    formula = f" It follows from the formula {node.formula}" if node.formula else ""
    sheet.write_string(2, 1, _HELP[node.kind] + formula, styles["quiet"])
    for column, header in enumerate(keys):
        sheet.write_string(_HEADER_ROW, column, header, styles["header"])
    for row, key in enumerate(row_keys(node), _HEADER_ROW + 1):
        for column, state in enumerate(key):
            sheet.write_string(row, column, state, styles["key"])
    unfilled = [False] * count if given.flags is None else (given.flags == Flag.UNFILLED).tolist()
    if isinstance(given, Function):
        _outcomes(sheet, styles, node, given, unfilled)
    else:
        _probabilities(sheet, styles, node, unfilled)
    sheet.set_column(
        0, len(keys) + len(node.states), min(max(14, *(len(text) + 4 for text in (*keys, *node.states))), 32)
    )
    sheet.freeze_panes(_HEADER_ROW + 1, 0)


def _outcomes(sheet: Any, styles: dict[str, Any], node: Node, function: Function, unfilled: list[bool]) -> None:
    column, first = len(node.parents), _HEADER_ROW + 1
    sheet.write_string(_HEADER_ROW, column, OUTCOME, styles["header"])
    for row, (outcome, empty) in enumerate(zip(function.outcomes.tolist(), unfilled, strict=True), first):
        if empty:
            sheet.write_blank(row, column, None, styles["empty"])
        else:
            sheet.write_string(row, column, node.states[outcome], styles["text"])
    # Excel keeps a list of choices as one short formula, which only plain names can enter.
    if len(",".join(node.states)) < 250 and all(re.fullmatch(r"\w[\w .]*", state) for state in node.states):
        choices = {"validate": "list", "source": list(node.states)}
        sheet.data_validation(first, column, first + len(unfilled) - 1, column, choices)


def _probabilities(sheet: Any, styles: dict[str, Any], node: Node, unfilled: list[bool]) -> None:
    left, first, last = len(key_headers(node)), _HEADER_ROW + 1, _HEADER_ROW + len(unfilled)
    total = left + len(node.states)
    sheet.write_row(_HEADER_ROW, left, [*map(state_header, node.states), "Sum"], styles["number header"])
    for row, (numbers, empty) in enumerate(zip(node.parameters, unfilled, strict=True), first):
        progress.check()
        written = 0.0
        for column, number in enumerate(numbers.tolist(), left):
            if empty or not math.isfinite(number):
                sheet.write_blank(row, column, None, styles["empty"])
            else:
                sheet.write_number(row, column, number)
                written += number
        sheet.write_formula(
            row, total, f"=SUM({xl_range(row, left, row, total - 1)})", styles["quiet"], round(written, 12)
        )
    off = {
        "type": "formula",
        "criteria": f"=ABS({xl_rowcol_to_cell(first, total)}-1)>0.000001",
        "format": styles["wrong"],
    }
    sheet.conditional_format(first, total, last, total, off)
