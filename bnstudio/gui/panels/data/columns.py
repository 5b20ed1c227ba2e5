"""The Columns page: which node each column stands for, and which state each of its values."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView

from bnstudio.display import Grid, counted, listed
from bnstudio.gui import theme
from bnstudio.gui.dialogs.column_node import ColumnNodeDialog
from bnstudio.gui.panels.data.page import Line, Page
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import button, column, label, row
from bnstudio.gui.widgets.grid_view import GridModel, GridView, Index
from bnstudio.gui.widgets.keep_color import KeepColor
from bnstudio.gui.widgets.named import narrow_combo
from bnstudio.gui.widgets.tools import text_tool

if TYPE_CHECKING:
    from bnstudio.editor.data_matching import ColumnMatch, Matched
    from bnstudio.learning.mapping import ValueMatch

_AUTOMATIC, _BLANK = range(2)  # the first entries under "Read as"; the states follow


class _Flagging(GridModel):
    """Lines with a problem are red, and say why in words too."""

    flagged: Sequence[bool] = ()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.ForegroundRole and self.flagged[index.row()]:
            return QColor(theme.colors().red)
        return super().data(index, role)


class ColumnsPage(Page):
    def __init__(self, source: DataSource, ask_how_to_read: Callable[[], object]) -> None:
        super().__init__(source)
        self.column_model, self.value_model = _Flagging(), _Flagging()
        self.columns, self.values = GridView("Columns", self.column_model), GridView("Values", self.value_model)
        self.columns.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.node, self.state = narrow_combo("Node of the column"), narrow_combo("Read the value as")
        self.make = button("Add as a node…", self._make_node)
        self.status = Line()
        left, right = (
            row(label("Node", wrap=False), self.node, self.make),
            row(label("Read as", wrap=False), self.state),
        )
        for line, table in ((left, self.columns), (right, self.values)):
            line.setStretch(1, 1)
            table.setItemDelegate(KeepColor(self))
            table.horizontalHeader().setStretchLastSection(True)
        halves = row(column(self.columns, left, spacing=6), column(self.values, right, spacing=6), spacing=12)
        halves.setStretch(0, 6)
        halves.setStretch(1, 5)
        self.reread = text_tool("How to read the file…", "Sheet, separator, decimal mark and header", ask_how_to_read)
        top = row(self.status, self.reread)
        top.setStretch(0, 1)
        self.setLayout(column(top, halves, spacing=6))
        self._shown: Matched | None = None
        self._values: list[ValueMatch] = []
        self._column = ""  # the one in hand
        self.columns.selectionModel().selectionChanged.connect(self._show_column)
        self.values.selectionModel().selectionChanged.connect(self._show_state)
        self.node.activated.connect(self._choose_node)
        self.state.activated.connect(self._choose_state)

    @property
    def current(self) -> "ColumnMatch | None":
        index = self.columns.currentIndex().row()
        return self._shown.columns[index] if self._shown and index >= 0 else None

    def refresh(self) -> None:
        matched = self.source.matched
        assert matched is not None
        if matched is self._shown:
            return
        same_file = self._shown is not None and self._shown.mapping.table is matched.mapping.table
        at, scrolled = self.columns.currentIndex().row(), self.columns.verticalScrollBar().value()
        self._shown, mapping = matched, matched.mapping
        self.column_model.flagged = flagged = [bool(each.problem) for each in matched.columns]
        lines = [
            (each.name, each.node.title if each.node else "–", each.distinct, each.blanks, each.problem)
            for each in matched.columns
        ]
        self.columns.set_grid(Grid(("Column", "Node", "Values", "Blanks", "Problem"), lines))
        self.columns.setColumnWidth(4, 60)
        self.node.clear()
        self.node.addItems(["No node: ignore it", *(node.title for node in mapping.net.nodes.values())])
        if same_file:
            self.columns.verticalScrollBar().setValue(scrolled)
        self.columns.selectRow(max(at, 0) if same_file else flagged.index(True) if any(flagged) else 0)

    def _show_status(self, matched: "Matched", problem: str) -> None:
        """The selected column's problem, or else the first of any."""
        mapping = matched.mapping
        if mapping.net.nodes and (problem := problem or matched.unsettled):
            self.status.say(problem, "red")
            return
        hidden = [mapping.net.nodes[name].title for name in mapping.hidden]
        matches = f"{len(mapping.column_of):,} of {counted(len(matched.columns), 'column')} matched to nodes."
        self.status.say(matches + (f" Nodes without a column: {listed(hidden)}." if hidden else ""), "muted")

    def _show_column(self) -> None:
        current, matched = self.current, self._shown
        if current is None or matched is None:
            return
        self._show_status(matched, current.problem)
        node, names = current.node, list(matched.mapping.net.nodes)
        self.node.setCurrentIndex(names.index(node.name) + 1 if node else 0)
        self.make.setText("Cut into intervals…" if node else "Add as a node…")
        self.make.setEnabled(node is None or current.has_digits)
        self.state.clear()
        self.state.addItems(["Automatic", "A blank", *(node.states if node else ())])
        self.state.setEnabled(False)
        if current.name != self._column or node is None:
            self._show_values([])
        self._column = current.name
        self.session.analyses.cancel(id(self))
        if node:
            self.session.analyses.submit(id(self), partial(matched.mapping.values, node.name), self._show_values)
        else:
            texts = matched.mapping.table.columns[current.name].values.head(100)
            self.value_model.flagged = [False] * len(texts)
            self.values.set_grid(Grid(("Value",), [(text,) for text in texts]))

    def _show_values(self, values: "list[ValueMatch]") -> None:
        self._values = values
        self.value_model.flagged = [bool(value.problem) for value in values]
        lines = [(v.text, v.count, v.first_row, v.problem or f"→ {v.state or '(blank)'}") for v in values]
        self.values.set_grid(Grid(("Value", "Rows", "First row", "Read as"), lines))
        self.values.setColumnWidth(3, 60)
        self.values.selectRow(0)

    def _picked_values(self) -> list[str]:
        rows = self.values.selectionModel().selectedRows() if self._values else ()
        return [self._values[index.row()].text for index in rows]

    def _show_state(self) -> None:
        texts, node = self._picked_values(), self.current.node if self.current else None
        self.state.setEnabled(bool(texts and node))
        if texts and node:
            chosen = self.source.choices.values.get(node.name, {})
            entries = [None, *node.states]
            settled = texts[0] in chosen and chosen[texts[0]] in entries
            self.state.setCurrentIndex(_BLANK + entries.index(chosen[texts[0]]) if settled else _AUTOMATIC)

    def _choose_node(self, index: int) -> None:
        if (current := self.current) and self.source.fresh:
            self.source.choose(self.source.choices.with_column(current.name, [None, *self.session.net.nodes][index]))

    def _choose_state(self, index: int) -> None:
        node, choices = self.current.node if self.current else None, self.source.choices
        if node is None or not self.source.fresh:
            return
        if index == _AUTOMATIC:
            self.source.choose(choices.without_values(node.name, self._picked_values()))
        else:
            self.source.choose(choices.with_values(node.name, self._picked_values(), [None, *node.states][index - 1]))

    def _make_node(self) -> None:
        current, source = self.current, self.source
        if current is None or source.table is None or not source.fresh:
            return

        def settle(name: str, blanks: Sequence[str]) -> None:
            source.choose(source.choices.with_column(current.name, name).with_values(name, blanks, None))

        name = current.node.name if current.node else None
        blanks = [text for text, state in source.choices.values.get(name or "", {}).items() if state is None]
        ColumnNodeDialog(self, self.session, source.table, current.name, name, blanks, settle).open()
