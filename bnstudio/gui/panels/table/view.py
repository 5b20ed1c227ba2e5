"""The grid of the table editor: its geometry, its selection and its cursor. It changes no numbers."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from bnstudio.editor.sheet import Block, Sheet
from bnstudio.gui.panels.table import painting
from bnstudio.gui.panels.table.headers import GUTTER, Bands, Corner, Header, text_width
from bnstudio.gui.panels.table.model import SheetModel
from bnstudio.gui.widgets.grid_view import Index

_SHARE_FOR_LABELS = 0.68  # the most of the view that the parents' states may take
_NARROWEST_HEADING = 150
_WIDEST_COLUMN = 230
_WIDEST_NUMBER = "0.000123457"


class SheetView(QTableView):
    cursor_moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.items = SheetModel(self)
        self.across = Header(Qt.Orientation.Horizontal, self.items)
        self.down = Header(Qt.Orientation.Vertical, self.items)
        self.corner = Corner(self, self.items)
        self.corner.clicked.connect(self.selectAll)
        self.setHorizontalHeader(self.across)
        self.setVerticalHeader(self.down)
        self.setModel(self.items)
        self.down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setAccessibleName("Table")
        self.setStyleSheet("QTableView { border: none } QHeaderView { background: palette(base) }")
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._narrowed = 0  # the section last used for sums, which keeps its size through a reset
        self._measured: object = None  # all that the sizes of the sections depend on

    @property
    def sheet(self) -> Sheet:
        assert self.items.sheet is not None
        return self.items.sheet

    @property
    def place(self) -> tuple[int, int]:
        """The line and column of the current cell."""
        index = self.currentIndex()
        line, column = self.items.turned(max(index.row(), 0), max(index.column(), 0))
        return line, min(column, self.sheet.value_count - 1)

    @property
    def blocks(self) -> list[Block]:
        """The selection, or else the current cell, without sums."""
        sheet, turned, blocks = self.sheet, self.items.turned, []
        for span in self.selectionModel().selection().toList():
            (first, left), (last, right) = turned(span.top(), span.left()), turned(span.bottom(), span.right())
            if columns := range(left, min(right + 1, sheet.value_count)):
                blocks.append(Block(sheet.rows(first, last), columns))
        line, column = self.place
        return blocks or [Block(sheet.rows(line, line), [column])]

    def show_sheet(self, sheet: Sheet | None, anew: bool = False) -> None:
        """Unless it is shown `anew`, the cursor stays in its row, and with the same shape so does the selection."""
        items, old = self.items, self.items.sheet
        row, column = (old.row(self.place[0]), self.place[1]) if old and not anew else (0, 0)
        if old and sheet and not anew and _shape(old) == _shape(sheet):
            items.sheet = sheet
        else:
            items.beginResetModel()
            items.sheet, items.transposed = sheet, bool(sheet and sheet.look.transposed)
            items.size = items.turned(sheet.line_count, sheet.column_count) if sheet else (0, 0)
            items.endResetModel()
            self._measured = None
            if sheet:
                self._measure(sheet)
                self.go_to(sheet.line(row) or 0, min(column, sheet.value_count - 1))
        if sheet:
            self._measure(sheet)
        for part in (self.viewport(), self.across.viewport(), self.down.viewport(), self.corner):
            part.update()

    def index_of(self, line: int, column: int) -> QModelIndex:
        return self.items.index(*self.items.turned(line, column))

    def go_to(self, line: int, column: int) -> None:
        index = self.index_of(line, column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def _measure(self, sheet: Sheet) -> None:
        metrics, transposed = self.fontMetrics(), sheet.look.transposed
        room = int(_SHARE_FOR_LABELS * (self.height() if transposed else self.width()))
        headings = [sheet.heading(column) for column in range(min(sheet.column_count, 200))]
        if self._measured == (measured := (room, headings, sheet.bands, sheet.node.states)):
            return
        self._measured = measured
        height, sum_width = metrics.height() + 8, text_width(metrics, ["99.9999%"])
        if sheet.outcomes is None:
            width = text_width(metrics, [_WIDEST_NUMBER])
        else:
            width = text_width(metrics, sheet.node.states) + painting.MENU_ARROW
        if transposed:
            width = max([width, *(text_width(metrics, texts) + GUTTER for _, texts in sheet.bands)])
        else:
            # A long heading gives way before it pushes the numbers out of view.
            share = self.width() * 3 // 5 // sheet.value_count
            width = max(width, min(text_width(metrics, headings), max(share, _NARROWEST_HEADING)))
        width = min(width, _WIDEST_COLUMN)
        spare = self.width() - width * sheet.value_count - sum_width - self.verticalScrollBar().sizeHint().width()
        bands = self.across.bands = self.down.bands = self.corner.bands = Bands.fitted(sheet, metrics, room, spare)
        if transposed:
            names = text_width(metrics, [*headings, *(f"{title} ▾" for title, _ in sheet.bands)])
            self.down.setFixedWidth(min(names, _WIDEST_COLUMN))
            self.across.setFixedHeight(bands.thickness)
        else:
            self.down.setFixedWidth(bands.thickness)
            self.across.setFixedHeight(height + metrics.height() * bands.wrapped)
        self.down.setMinimumSectionSize(height)
        self.down.setDefaultSectionSize(height)
        self.across.setDefaultSectionSize(width)
        self.across.resizeSection(self._narrowed, width)
        if sheet.outcomes is None and not transposed:
            self._narrowed = sheet.value_count
            self.across.resizeSection(self._narrowed, sum_width)
        self.updateGeometries()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        if hasattr(self, "corner"):
            self.corner.setGeometry(QRect(QPoint(), self.viewport().pos() - QPoint(1, 1)))
            self.corner.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.items.sheet:
            self._measure(self.items.sheet)

    def moveCursor(self, action: QAbstractItemView.CursorAction, held: Qt.KeyboardModifier) -> QModelIndex:
        """With Ctrl, the arrow keys go to the edge."""
        if not held & Qt.KeyboardModifier.ControlModifier or not self.items.sheet:
            return super().moveCursor(action, held)
        here, move = self.currentIndex(), QAbstractItemView.CursorAction
        last = self.index_of(self.sheet.line_count - 1, self.sheet.value_count - 1)
        edges = {
            move.MoveUp: here.siblingAtRow(0),
            move.MoveDown: here.siblingAtRow(last.row()),
            move.MoveLeft: here.siblingAtColumn(0),
            move.MoveRight: here.siblingAtColumn(last.column()),
            move.MoveEnd: last,
        }
        return edges[action] if action in edges else super().moveCursor(action, held)

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        """Qt would leave the selection behind after such a jump."""
        flags, flag = super().selectionCommand(index, event), QItemSelectionModel.SelectionFlag
        if not isinstance(event, QKeyEvent) or flags != flag.NoUpdate:
            return flags
        return flag.SelectCurrent if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else flag.ClearAndSelect

    def sizeHintForColumn(self, column: int) -> int:
        return self.across.defaultSectionSize()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.down.current, self.across.current = current.row(), current.column()
        for part in (self.viewport(), self.across.viewport(), self.down.viewport()):
            part.update()
        self.cursor_moved.emit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.viewport().update()  # the outline moves too

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sheet := self.items.sheet) is None:
            return
        area, turned, focused = event.rect(), self.items.turned, self.hasFocus()
        columns = _sections(self.across, area.left(), area.right())
        with QPainter(self.viewport()) as painter:
            for down, y, height in _sections(self.down, area.top(), area.bottom()):
                for across, x, width in columns:
                    line, column = turned(down, across)
                    painting.paint_cell(painter, QRect(x, y, width, height), sheet, sheet.row(line), column)
            spans = self.selectionModel().selection().toList()
            for span in spans:
                if len(spans) > 1 or span.width() * span.height() > 1:
                    box = self.visualRect(span.topLeft()).united(self.visualRect(span.bottomRight()))
                    painting.paint_selection(painter, box.intersected(self.rect().adjusted(-2, -2, 2, 2)), focused)
            painting.paint_cursor(painter, self.visualRect(self.currentIndex()), focused)


def _shape(sheet: Sheet) -> object:
    return sheet.line_count, sheet.column_count, sheet.look.transposed, sheet.filters, sheet.node.kind


def _sections(header: QHeaderView, start: int, end: int) -> list[tuple[int, int, int]]:
    """The number, position and size of each section between two positions."""
    first, last = header.logicalIndexAt(start), header.logicalIndexAt(end)
    numbers = range(first, header.count() if last < 0 else last + 1) if first >= 0 else ()
    return [(number, header.sectionViewportPosition(number), header.sectionSize(number)) for number in numbers]
