"""The findings as a list, each with a switch that mutes it and a cross that retracts it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QContextMenuEvent, QGuiApplication, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListView, QMenu, QStyle, QStyledItemDelegate

from bnstudio.display import Grid
from bnstudio.gui import theme
from bnstudio.gui.dialogs.finding import FindingDialog, kind_of
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.copy_key import CopyKey
from bnstudio.gui.widgets.grid_view import Index
from bnstudio.gui.widgets.tools import add_choice, pop_up
from bnstudio.model import edits
from bnstudio.model.findings import describe

_ROW_HEIGHT, _MOST_ROWS = 28, 8
_SWITCH_WIDTH, _CROSS_WIDTH = 42, 28
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class Line:
    node: str
    words: str
    kind: str
    on: bool
    clashing: bool


class _Model(QAbstractListModel):
    lines: tuple[Line, ...] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.lines)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        line = self.lines[index.row()]
        if role == _Role.CheckStateRole:  # for screen readers
            return Qt.CheckState.Checked if line.on else Qt.CheckState.Unchecked
        if role == _Role.ToolTipRole:
            return tooltip(f"{line.kind}: {line.words}\nDouble-click to change it.")
        return line.words if role == _Role.DisplayRole else None


class _Delegate(QStyledItemDelegate):
    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(100, _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model = index.model()
        assert isinstance(model, _Model)
        line, box, colors = model.lines[index.row()], QRectF(option.rect), theme.colors()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if focused or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(colors.selected if focused else colors.window))
            painter.drawRoundedRect(box, 5, 5)
        middle = box.center().y()
        painter.setBrush(QColor(colors.accent if line.on else colors.stale))
        painter.drawRoundedRect(QRectF(box.left() + 6, middle - 8, 28, 16), 8, 8)
        painter.setBrush(QColor(colors.surface))
        painter.drawEllipse(QPointF(box.left() + (26 if line.on else 14), middle), 6, 6)
        room = box.adjusted(_SWITCH_WIDTH, 0, -_CROSS_WIDTH, 0)
        if line.kind == "Likelihood":  # the other kinds say what they are
            painter.setPen(QColor(colors.muted))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, "likelihood")
            room.adjust(0, 0, -option.fontMetrics.horizontalAdvance("likelihood") - 8, 0)
        painter.setPen(QColor(colors.red if line.clashing else colors.text if line.on else colors.muted))
        words = option.fontMetrics.elidedText(" ".join(line.words.split()), Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, words)
        theme.icon("close").paint(painter, QRect(int(box.right()) - 22, int(middle) - 7, 14, 14))
        painter.restore()


class FindingList(QListView):
    """Space switches the current finding, Delete retracts it and Enter changes it."""

    def __init__(self, session: Session) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Findings")
        self.setMouseTracking(True)
        self.session = session
        self._model = _Model(self)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setStyleSheet("QListView { border: none }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        CopyKey(self, self.copy)

    @property
    def lines(self) -> tuple[Line, ...]:
        return self._model.lines

    def refresh(self, clashing: Collection[str] = ()) -> None:
        """In order of title, so that a finding keeps its place when it is switched."""
        net, current, scrolled = self.session.net, self.currentIndex().row(), self.verticalScrollBar().value()
        findings = {**net.evidence, **net.muted}
        lines = tuple(
            Line(n, describe(net.nodes[n], findings[n]), kind_of(findings[n]), n in net.evidence, n in clashing)
            for n in sorted(findings, key=lambda name: (net.nodes[name].title.casefold(), name))
        )
        self.setFixedHeight(_ROW_HEIGHT * min(len(lines), _MOST_ROWS))
        self.setVisible(bool(lines))
        if lines != self.lines:
            self._model.beginResetModel()
            self._model.lines = lines
            self._model.endResetModel()
            self.setCurrentIndex(self._model.index(min(current, len(lines) - 1)))
            self.verticalScrollBar().setValue(scrolled)

    def switch_at(self, row: int) -> QPoint:
        return self.visualRect(self._model.index(row)).topLeft() + QPoint(_SWITCH_WIDTH // 2, _ROW_HEIGHT // 2)

    def copy(self) -> None:
        rows = [(line.words, line.kind.lower(), "on" if line.on else "off") for line in self.lines]
        QGuiApplication.clipboard().setText(Grid(("finding", "kind", "switch"), rows).tsv())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, x = self.indexAt(event.position().toPoint()), event.position().x()
        if not index.isValid():
            return
        self.setCurrentIndex(index)
        line = self.lines[index.row()]
        if event.button() != Qt.MouseButton.LeftButton:
            return
        twice = event.type() == QEvent.Type.MouseButtonDblClick
        if x < _SWITCH_WIDTH:
            self._switch(line)
        elif x > self.viewport().width() - _CROSS_WIDTH:
            if not twice:  # the next finding has moved under the pointer
                self._retract(line)
        elif twice:
            self._change(line)
        else:
            self.session.select_nodes([line.node], reveal=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        commands: dict[int, Any] = {key.Key_Space: self._switch, key.Key_Delete: self._retract}
        commands |= {key.Key_Backspace: self._retract, key.Key_Return: self._change, key.Key_Enter: self._change}
        if event.key() in commands and self.currentIndex().isValid():
            commands[event.key()](self.lines[self.currentIndex().row()])
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        def fill(menu: QMenu) -> None:
            if self.currentIndex().isValid():
                line = self.lines[self.currentIndex().row()]
                add_choice(menu, "Switch off" if line.on else "Switch on", partial(self._switch, line), keys="Space")
                add_choice(menu, "Change…", partial(self._change, line), keys="Enter")
                add_choice(menu, "Retract", partial(self._retract, line), keys="Del")
            add_choice(menu, "Copy table", self.copy)

        pop_up(self, fill, event.pos())

    def _switch(self, line: Line) -> None:
        self.session.document.edit(
            f"Switch finding {'off' if line.on else 'on'}", edits.mute_finding, line.node, line.on
        )

    def _retract(self, line: Line) -> None:
        self.session.document.edit("Retract finding", edits.set_finding, line.node, None)

    def _change(self, line: Line) -> None:
        if line.node in self.session.net.nodes:
            FindingDialog(self, self.session, line.node).open()
