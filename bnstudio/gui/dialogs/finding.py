"""Enters or changes the finding on one node: a state or a number, states ruled out, a likelihood, an intervention."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QStackedWidget,
    QWidget,
)

from bnstudio.display import percent
from bnstudio.editor.table_text_numbers import number_text, parse_number
from bnstudio.errors import DataError, Error, EvidenceError
from bnstudio.gui.dialogs.form import EditDialog
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, column, label, tooltip
from bnstudio.gui.widgets.segments import Segments
from bnstudio.model import edits
from bnstudio.model.findings import Do, Finding, checked_finding
from bnstudio.model.network import Network
from bnstudio.model.node import Node

Kind = Literal["Observed", "Ruled out", "Likelihood", "Intervention"]
_MEANINGS: dict[Kind, str] = {
    "Observed": "Click the state that you saw.",
    "Ruled out": "Tick the states that it is not in.",
    "Likelihood": "How likely is what you saw under each state? Only ratios count: 4:1 is the same as 0.8:0.2.",
    "Intervention": "Click the state that you force it into. That changes its effects, but says nothing of its causes.",
}
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def kind_of(finding: Finding | None) -> Kind:
    if isinstance(finding, Mapping):
        return "Likelihood"
    if isinstance(finding, frozenset):
        return "Ruled out"
    return "Intervention" if isinstance(finding, Do) else "Observed"


class _StateList(QListWidget):
    def __init__(self, node: Node, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setStyleSheet("QListView::item { padding: 4px }")
        self.addItems(list(node.states))


class _StatePage(QWidget):
    """One state, from the list or by a number that lies in its interval."""

    def __init__(self, node: Node, present: Finding | None, forced: bool) -> None:
        super().__init__()
        self.node, self.forced = node, forced
        self.number = QLineEdit(placeholderText="Type a number, or pick its interval")
        self.number.setAccessibleName("Number")
        self.number.textEdited.connect(self._find_interval)
        self.states = _StateList(node, "States")
        state = present.state if isinstance(present, Do) else present
        self.states.setCurrentRow(node.index(state) if isinstance(state, str) else 0)
        self.states.itemPressed.connect(self.number.clear)
        self.setLayout(column(self.number, self.states))
        self.number.setVisible(bool(node.intervals))
        self.setFocusProxy(self.number if node.intervals else self.states)

    def finding(self) -> Any:
        state = self._typed_state() if self.number.text().strip() else self.node.states[self.states.currentRow()]
        return Do(state) if self.forced else state

    def _typed_state(self) -> str:
        return str(checked_finding(self.node, parse_number(self.number.text())))

    def _find_interval(self) -> None:
        try:
            self.states.setCurrentRow(self.node.index(self._typed_state()))
        except Error:  # it may be half typed; Enter gives the reason
            self.states.clearSelection()


class _RuledOutPage(_StateList):
    def __init__(self, node: Node, present: Finding | None) -> None:
        super().__init__(node, "States to rule out")
        self.node = node
        for row, state in enumerate(node.states):
            item = self.item(row)
            item.setCheckState(_CHECKED if isinstance(present, frozenset) and state not in present else _UNCHECKED)
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)  # the whole line is, not the box alone
        self.setCurrentRow(0)
        self.itemClicked.connect(self._toggle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)

    def _toggle(self, item: QListWidgetItem) -> None:
        item.setCheckState(_CHECKED if item.checkState() == _UNCHECKED else _UNCHECKED)

    def finding(self) -> Any:
        possible = {state for row, state in enumerate(self.node.states) if self.item(row).checkState() == _UNCHECKED}
        if len(possible) == len(self.node.states):
            raise EvidenceError("Tick at least one state.")
        return possible


class _LikelihoodPage(QScrollArea):
    """With `belief`, which is the node's without a finding, it previews the belief that the weights lead to."""

    def __init__(self, node: Node, present: Finding | None, belief: np.ndarray | None) -> None:
        super().__init__(widgetResizable=True)
        self.node, self.belief = node, belief
        self.weights: list[QLineEdit] = []
        self.previews = [label(role="hint", wrap=False) for _ in node.states]
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 4, 0)
        for place, heading in enumerate(("State", "Likelihood", "" if belief is None else "Belief")):
            grid.addWidget(label(heading, "hint", wrap=False), 0, place)
        for row, state in enumerate(node.states):
            weight = present[state] if isinstance(present, Mapping) else 1.0
            box = QLineEdit(number_text(weight).removesuffix(".0"))
            box.setAccessibleName(f"Likelihood of {state}")
            box.setFixedWidth(90)
            box.textChanged.connect(self._preview)
            self.weights.append(box)
            (name := label(state)).setToolTip(tooltip(state))
            for place, widget in enumerate((name, box, self.previews[row])):
                grid.addWidget(widget, row + 1, place)
        grid.setColumnStretch(0, 1)
        grid.setColumnMinimumWidth(2, 0 if belief is None else 130)
        self.setWidget(boxed(column(grid, None)))
        self.setFocusProxy(self.weights[0])
        self.weights[0].selectAll()
        self._preview()

    def finding(self) -> dict[str, float]:
        weights = {}
        for state, box in zip(self.node.states, self.weights, strict=True):
            try:
                weights[state] = parse_number(box.text())
            except DataError as error:
                raise DataError(f"For '{state}': {error}") from None
        return weights

    def _preview(self) -> None:
        if self.belief is None:
            return
        try:
            checked_finding(self.node, weights := self.finding())
            after = self.belief * list(weights.values())
        except Error:
            after = self.belief * 0
        total = after.sum()
        for preview, now, then in zip(self.previews, self.belief, after, strict=True):
            preview.setText(f"{percent(now)} → {percent(then / total) if total else '?'}")


class FindingDialog(EditDialog):
    def __init__(self, parent: QWidget, session: Session, name: str, kind: Kind | None = None) -> None:
        super().__init__(parent, session, "Enter finding", "Enter")
        net = session.net
        self.node, self.present = net.nodes[name], net.evidence.get(name, net.muted.get(name))
        self.kinds = Segments(*_MEANINGS)
        self.meaning = label(role="hint")
        self.stack = QStackedWidget()
        self._pages: dict[Kind, _StatePage | _RuledOutPage | _LikelihoodPage] = {}
        self.set_parts(label(self.node.title, "title"), self.kinds, self.meaning, self.stack)
        self.kinds.set_index(list(_MEANINGS).index(kind or kind_of(self.present)))
        self.kinds.changed.connect(self._show_page)
        self._show_page()
        self.resize(440, 240 + 30 * min(len(self.node.states) + bool(self.node.intervals), 9))

    @property
    def kind(self) -> Kind:
        return list(_MEANINGS)[self.kinds.index]

    def edited(self, net: Network) -> Network:
        return edits.set_finding(net, self.node.name, self._pages[self.kind].finding())

    def _show_page(self) -> None:
        if self.kind not in self._pages:
            self._pages[self.kind] = self._make_page()
            self.stack.addWidget(self._pages[self.kind])
        self.stack.setCurrentWidget(page := self._pages[self.kind])
        self.meaning.setText(_MEANINGS[self.kind])
        self.error.hide()
        page.setFocus()

    def _make_page(self) -> _StatePage | _RuledOutPage | _LikelihoodPage:
        if self.kind == "Ruled out":
            return _RuledOutPage(self.node, self.present)
        if self.kind == "Likelihood":
            beliefs, name = self.session.live.beliefs, self.node.name
            known = beliefs is not None and name in beliefs and name not in self.session.net.evidence
            return _LikelihoodPage(self.node, self.present, beliefs.array(name) if beliefs and known else None)
        page = _StatePage(self.node, self.present, forced=self.kind == "Intervention")
        page.states.itemClicked.connect(lambda: self.accept())
        return page
