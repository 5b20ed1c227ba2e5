"""A short list whose rows can be edited in place, dragged into another order and removed."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPointF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QLineEdit,
    QTableView,
    QWidget,
)

from bnstudio.gui import theme
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.grid_view import Index

Store = Callable[[int, int, str], object]  # row, column, text
_ROOT = QModelIndex()
_Role, _Key, _Hint = Qt.ItemDataRole, Qt.Key, QAbstractItemDelegate.EndEditHint
_MOST_ROWS_SHOWN = 7
_SIDE_COLUMN_WIDTH = 78


class _Model(QAbstractTableModel):
    rows: Sequence[Sequence[str]] = ()
    headers: Sequence[str] = ()
    store: Store | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows[0]) if self.rows else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if self.store else super().flags(index)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.rows[index.row()][index.column()]
        if role == _Role.ForegroundRole and index.column() and not self.store:
            return QColor(theme.colors().muted)
        return tooltip(self.data(index)) if role == _Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        return self.headers[section] if role == _Role.DisplayRole and section < len(self.headers) else None

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        if self.store and value != self.data(index):
            self.store(index.row(), index.column(), value)
        return True


class OrderedList(QTableView):
    reordered = Signal(list)  # the old row numbers, in the new order
    remove_requested = Signal()
    picked_changed = Signal()

    def __init__(self, name: str, store: Store | None = None) -> None:
        super().__init__()
        self.items = _Model(self)
        self.items.store = store
        self.setModel(self.items)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setDefaultSectionSize(_SIDE_COLUMN_WIDTH)
        self.horizontalHeader().setHighlightSections(False)
        self.selectionModel().selectionChanged.connect(self.picked_changed)
        self._pressed_at = QPointF()
        self._gap: int | None = None  # the row before which a drag would drop

    @property
    def picked(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def show_rows(self, rows: Sequence[Sequence[str]], headers: Sequence[str] = (), anew: bool = False) -> None:
        items = self.items
        if anew or (len(rows), headers) != (len(items.rows), items.headers):
            items.beginResetModel()
            items.rows, items.headers = rows, headers
            items.endResetModel()
            self.picked_changed.emit()
        items.rows = rows  # without a reset, which would close the editor
        self.viewport().update()
        header = self.horizontalHeader()
        header.setVisible(bool(headers))
        if rows:
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        height = min(len(rows), _MOST_ROWS_SHOWN + 0.5) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(int(height) + 2 * self.frameWidth() + (header.sizeHint().height() if headers else 0))

    def pick(self, rows: Sequence[int]) -> None:
        flag, spans = QItemSelectionModel.SelectionFlag, QItemSelection()
        for row in rows:
            spans.select(self.items.index(row, 0), self.items.index(row, 0))
        self.selectionModel().setCurrentIndex(self.items.index(rows[0], 0), flag.NoUpdate)
        self.selectionModel().select(spans, flag.ClearAndSelect | flag.Rows)

    def begin_edit(self, row: int) -> None:
        self.setFocus()
        self.pick([row])
        self.edit(self.items.index(row, 0))

    def commit(self) -> None:
        if self.state() == QAbstractItemView.State.EditingState:
            editor = self.indexWidget(self.currentIndex())
            if isinstance(editor, QLineEdit):
                self.commitData(editor)
                self.closeEditor(editor, _Hint.NoHint)

    def shift(self, step: int) -> None:
        """Move the picked rows one place up (-1) or down (1)."""
        if picked := self.picked:
            self._move_to(max(picked[0] - 1, 0) if step < 0 else min(picked[-1] + 2, len(self.items.rows)))

    def _move_to(self, gap: int) -> None:
        picked, count = self.picked, len(self.items.rows)
        before, after = (sorted(set(rows).difference(picked)) for rows in (range(gap), range(gap, count)))
        if (order := before + picked + after) != list(range(count)):
            self.reordered.emit(order)
            self.pick(range(len(before), len(before) + len(picked)))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        # Enter moves on, so that a list of names can be typed straight down.
        current = self.currentIndex()
        below = current.siblingAtRow(current.row() + 1)
        if hint == _Hint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and _step_of(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QAbstractItemView.State.EditingState
        if step := _step_of(event):
            self.shift(step)
        elif event.key() in (_Key.Key_Delete, _Key.Key_Backspace):
            self.remove_requested.emit()
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter) and self.items.store and not editing:
            self.edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        held = event.buttons() & Qt.MouseButton.LeftButton and self.picked
        if held and (event.position() - self._pressed_at).manhattanLength() > QApplication.startDragDistance():
            row = self.rowAt(max(int(event.position().y()) + self.rowHeight(0) // 2, 0))
            self._gap = len(self.items.rows) if row < 0 else row
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gap, self._gap = self._gap, None
        if gap is None:
            super().mouseReleaseEvent(event)
        else:
            self._move_to(gap)
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._gap is not None:
            y = self.rowViewportPosition(self._gap - 1) + self.rowHeight(0) - 2 if self._gap else 0
            with QPainter(self.viewport()) as painter:
                painter.fillRect(0, y, self.width(), 2, QColor(theme.colors().accent))


def _step_of(event: QKeyEvent) -> int:
    """Alt+Up and Alt+Down move rows."""
    steps: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_Down: 1}
    return steps.get(event.key(), 0) if event.modifiers() & Qt.KeyboardModifier.AltModifier else 0
