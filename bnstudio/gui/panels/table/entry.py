"""The box in which a cell is typed. The model follows the text, so the bars do; it all makes one undo step."""

import contextlib
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QCompleter, QLineEdit

from bnstudio.editor import table_tools
from bnstudio.editor.sheet import Block, Sheet
from bnstudio.editor.table_text import parse_number
from bnstudio.editor.table_text_headers import Names
from bnstudio.errors import Error, ModelError
from bnstudio.gui.panels.editing import tell_consequences
from bnstudio.gui.panels.table.view import SheetView
from bnstudio.gui.session import Session
from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.node import unknown_state

_Key = Qt.Key
_FOLLOW_AFTER_MS = 90
_LEAVING_KEYS = (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Tab, _Key.Key_Backtab, _Key.Key_Up, _Key.Key_Down)


def entered(net: Network, sheet: Sheet, blocks: Sequence[Block], text: str) -> Network:
    """The network with this text in each of the cells."""
    node = sheet.node
    if sheet.outcomes is not None and (state := Names(node.states).find(text.strip())) < 0:
        raise ModelError(unknown_state(node.name, node.states, text.strip()))
    for block in blocks:
        if sheet.outcomes is None:
            net = table_tools.set_cells(
                net, node.name, block.rows, block.columns, parse_number(text, sheet.look.percent)
            )
        else:
            net = edits.set_outcomes(net, node.name, node.states[state], block.rows)
    return net


class CellEntry(QLineEdit):
    left = Signal(object)  # with the key that ended the entry, for the cursor to follow
    faulted = Signal(str)  # why the text will not do; empty once that is past

    def __init__(self, session: Session, view: SheetView) -> None:
        super().__init__(view.viewport())
        self.session, self.document, self.view = session, session.document, view
        self.setAccessibleName("Cell")
        self.active = False
        self._typed = False
        self._overwriting = False  # begun by typing, so that Left and Right leave the cell
        self._applying = False
        self._before, self._step = session.net, object()
        self._states = QStringListModel(self)
        completer = QCompleter(self._states, self)
        completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        self.follower = QTimer(self, singleShot=True, interval=_FOLLOW_AFTER_MS)
        self.follower.timeout.connect(self._preview)
        self.textEdited.connect(self._note_typing)
        self.document.changed.connect(self._follow)
        self.hide()

    def begin(self, typed: QKeyEvent | None = None) -> None:
        """With a key, which replaces the cell's text, or else with all its digits."""
        view, (line, column) = self.view, self.view.place
        self._sheet = sheet = view.sheet
        self._cell = Block(sheet.rows(line, line), [column])
        self._before, self._step = self.session.net, object()
        self.active, self._typed, self._overwriting = True, False, typed is not None
        # Shortest first, so that "no" can be typed where there is also "none".
        self._states.setStringList([] if sheet.outcomes is None else sorted(sheet.node.states, key=len))
        self.setAlignment(Qt.AlignmentFlag.AlignRight if sheet.outcomes is None else Qt.AlignmentFlag.AlignLeft)
        self.setText("" if typed else sheet.exact_text(sheet.row(line), column))
        view.scrollTo(view.index_of(line, column))
        box = view.visualRect(view.index_of(line, column))
        box.setWidth(max(box.width(), min(self.fontMetrics().horizontalAdvance(self.text()) + 16, 240)))
        self.setGeometry(box)
        self.show()
        self.setFocus()
        self.selectAll()
        if typed:
            super().keyPressEvent(typed)

    def finish(self) -> None:
        """Take the text if it will do, and otherwise put the cell back and say why."""
        if self.active and (fault := self._commit([self._cell])):
            self._cancel()
            self.session.refuse(f"{fault} The cell was left as it was.")

    def _commit(self, blocks: Sequence[Block]) -> str:
        try:
            # Text that was only looked at is not written, so no digit and no flag is lost.
            if self._typed or blocks[0] is not self._cell:
                self._apply(entered(self._before, self._sheet, blocks, self.text()) if self.text() else self._before)
        except Error as error:
            return str(error)
        self._close()
        tell_consequences(self.session, self._before)
        return ""

    def _cancel(self) -> None:
        self._apply(self._before)
        self._close()

    def _close(self) -> None:
        self.active = False
        self.follower.stop()
        if self.hasFocus() or QApplication.focusWidget() is None:
            self.view.setFocus()
        self.hide()
        self.faulted.emit("")

    def _note_typing(self) -> None:
        self._typed = True
        self.faulted.emit("")
        self.follower.start()

    def _preview(self) -> None:
        # Nearly every number starts with 0, which could make the findings impossible for a moment.
        if self._sheet.outcomes is not None or self.text().strip("0., "):
            with contextlib.suppress(Error):
                self._apply(entered(self._before, self._sheet, [self._cell], self.text()))

    def _apply(self, net: Network) -> None:
        self._applying = True
        self.document.apply(f"Edit the table of {self._sheet.node.title}", net, self._step)
        self._applying = False

    def _follow(self, old: Network, new: Network) -> None:
        """Something else, such as a fit that has ended, changed the model during the entry."""
        if self.active and not self._applying:
            name = self._sheet.node.name
            self._before, self._step = new, object()
            if self.document.opening or new.nodes.get(name) is not old.nodes[name]:
                self._close()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (*_LEAVING_KEYS, _Key.Key_Escape):
            if event.type() == QEvent.Type.ShortcutOverride:
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress:  # before Qt takes Tab to move the focus
                self.keyPressEvent(event)
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == _Key.Key_Escape:
            self._cancel()
        elif key in _LEAVING_KEYS or (self._overwriting and key in (_Key.Key_Left, _Key.Key_Right)):
            fills = key in (_Key.Key_Return, _Key.Key_Enter) and event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if fault := self._commit(self.view.blocks if fills else [self._cell]):
                self.faulted.emit(fault)
            elif not fills:
                self.left.emit(event)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.finish()
