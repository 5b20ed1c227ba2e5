"""The keys, clicks and context menu of the table editor's grid."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QMenu

from bnstudio.editor.sheet import Sheet
from bnstudio.gui.panels.table.commands import Commands
from bnstudio.gui.panels.table.entry import CellEntry
from bnstudio.gui.panels.table.painting import MENU_ARROW
from bnstudio.gui.panels.table.view import SheetView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.tools import add_choice, pop_up

_Key, _Held = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_TABS, _ENTERS = (_Key.Key_Tab, _Key.Key_Backtab), (_Key.Key_Return, _Key.Key_Enter)
MOST_STATES_OFFERED = 200


@dataclass(frozen=True)
class Command:
    text: str
    run: Callable[["Controls"], object]
    keys: str
    applies: Callable[[Sheet], object]


def _editable(sheet: Sheet) -> bool:
    return not sheet.read_only


def has_numbers(sheet: Sheet) -> bool:
    return sheet.outcomes is None and not sheet.read_only


def _has_outcomes(sheet: Sheet) -> bool:
    return sheet.outcomes is not None


def _has_problems(sheet: Sheet) -> bool:
    return bool(len(sheet.node.bad_rows) or len(sheet.flagged))


class Controls(QObject):
    formula_wanted = Signal()
    acting = Signal()  # the sheet must be brought up to date first
    row_wanted = Signal(int)  # even if a filter hides it

    def __init__(self, session: Session, view: SheetView) -> None:
        super().__init__(view)
        self.view = view
        self.entry = CellEntry(session, view)
        self.entry.left.connect(self._move)
        self.commands = Commands(session, view)
        self._run_start: tuple[int, tuple[int, int]] | None = None  # where a run of Tabs began, and where it is now
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)
        view.customContextMenuRequested.connect(lambda at: pop_up(view.viewport(), self.fill_menu, at))

    def run(self, command: Callable[[], object]) -> None:
        self.entry.finish()
        self.acting.emit()
        if self.view.items.sheet:
            self.view.setFocus()
            command()

    def fill_menu(self, menu: QMenu) -> None:
        for group in COMMAND_GROUPS:
            for command in group:
                if command.applies(self.view.sheet):
                    add_choice(menu, command.text, partial(self.run, partial(command.run, self)), keys=command.keys)
            menu.addSeparator()

    def next_of(self, rows: np.ndarray) -> None:
        if len(rows):
            here = self.view.sheet.row(self.view.place[0])
            self.row_wanted.emit(int(rows[rows.searchsorted(here, "right") % len(rows)]))

    def next_problem(self) -> None:
        sheet = self.view.sheet
        self.next_of(sheet.node.bad_rows if len(sheet.node.bad_rows) else sheet.flagged)

    def next_in_force(self) -> None:
        self.next_of(self.view.sheet.in_force)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride) and isinstance(event, QKeyEvent):
            self.acting.emit()
            if not self.view.items.sheet or self.entry.active or not (response := self._response(event)):
                return False
            event.accept()
            if kind == QEvent.Type.KeyPress:
                response()
            return True
        if isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton and self.view.items.sheet:
            return self._click(event)
        return False

    def _response(self, event: QKeyEvent) -> Callable[[], object] | None:
        sheet, key, held = self.view.sheet, event.key(), event.modifiers() & ~_Held.KeypadModifier
        pressed = QKeySequence(key | held.value)
        for command in (command for group in COMMAND_GROUPS for command in group):
            typed = command.keys == event.text()  # whichever modifiers the keyboard needs for it
            if command.keys and (typed or pressed == QKeySequence(command.keys)) and command.applies(sheet):
                return partial(command.run, self)
        if key in _TABS and not held & _Held.ControlModifier:
            return partial(self._move, event, True)
        if key in _ENTERS:
            return partial(self._move, event)
        if key == _Key.Key_Escape:
            return self.view.clearSelection
        if sheet.read_only:
            return None
        if key == _Key.Key_Down and held == _Held.AltModifier and sheet.outcomes is not None:
            return self._offer_states
        if key == _Key.Key_F2:
            return self.entry.begin
        # Ctrl and Alt together are AltGr, which types.
        is_shortcut = bool(held & _Held.ControlModifier) != bool(held & _Held.AltModifier)
        if key == _Key.Key_Backspace or (event.text().strip() and event.text().isprintable() and not is_shortcut):
            return partial(self.entry.begin, event)
        return None

    def _click(self, event: QMouseEvent) -> bool:
        view, point = self.view, event.position().toPoint()
        self.acting.emit()
        index, sheet = view.indexAt(point), view.items.sheet
        if not sheet or sheet.read_only or not index.isValid() or index != view.currentIndex():
            return False
        double = event.type() == QEvent.Type.MouseButtonDblClick
        if sheet.outcomes is None:
            if double:
                self.entry.begin()
            return double
        on_arrow = point.x() > view.visualRect(index).right() - MENU_ARROW
        if double or (on_arrow and event.type() == QEvent.Type.MouseButtonRelease):
            self._offer_states()
        return double

    def _offer_states(self) -> None:
        view, sheet = self.view, self.view.sheet
        current = sheet.text(sheet.row(view.place[0]), 0)

        def fill(menu: QMenu) -> None:
            for state in sheet.node.states[:MOST_STATES_OFFERED]:
                choose = partial(self.run, partial(self.commands.set_outcome, state))
                add_choice(menu, state, choose, checked=state == current)

        pop_up(view.viewport(), fill, view.visualRect(view.currentIndex()).bottomLeft() + QPoint(0, 1))

    def _move(self, event: QKeyEvent, may_leave: bool = False) -> None:
        """Tab runs along the rows and Enter down the columns, and both wrap. After Tabs, Enter starts a new row."""
        view, turned, key = self.view, self.view.items.turned, event.key()
        height, width = turned(view.sheet.line_count, view.sheet.value_count)
        here = down, across = turned(*view.place)
        start = self._run_start[0] if self._run_start and self._run_start[1] == here else across
        step = -1 if key == _Key.Key_Backtab or event.modifiers() & _Held.ShiftModifier else 1
        if key in _ARROWS:
            down, across = down + _ARROWS[key][0], across + _ARROWS[key][1]
        elif key in _TABS:
            down, across = divmod(down * width + across + step, width)
        elif start != across:
            down, across = down + step, start
        else:
            across, down = divmod(across * height + down + step, height)
        if 0 <= down < height and 0 <= across < width:
            view.go_to(*turned(down, across))
            self._run_start = (start, (down, across)) if key in _TABS and down == here[0] else None
        elif may_leave:  # so that the keyboard is never trapped
            view.window().focusNextPrevChild(step > 0)


COMMAND_GROUPS = (
    (
        Command("Copy", lambda c: c.commands.copy(), "Ctrl+C", lambda sheet: True),
        Command("Copy with headers", lambda c: c.commands.copy(True), "Ctrl+Shift+C", lambda sheet: True),
        Command("Paste", lambda c: c.commands.paste(), "Ctrl+V", _editable),
    ),
    (
        Command("Fill down", lambda c: c.commands.fill(True), "Ctrl+D", _editable),
        Command("Fill right", lambda c: c.commands.fill(False), "Ctrl+R", _editable),
        Command("Set to 0", lambda c: c.commands.zero(), "Del", has_numbers),
        Command("Next state", lambda c: c.commands.next_outcome(), "Space", _has_outcomes),
        Command("Write a formula", lambda c: c.formula_wanted.emit(), "=", _has_outcomes),
    ),
    (
        Command("Normalise", lambda c: c.commands.normalise(), "Ctrl+T", has_numbers),
        Command("Complement", lambda c: c.commands.complement(), "Ctrl+E", has_numbers),
        Command("Uniform", lambda c: c.commands.uniform(), "Ctrl+U", has_numbers),
    ),
    (
        Command("Mark reviewed", lambda c: c.commands.mark_reviewed(), "Ctrl+Shift+R", lambda s: len(s.flagged)),
        Command("Next row to mend or review", lambda c: c.next_problem(), "F8", _has_problems),
        Command("Next row that the findings allow", lambda c: c.next_in_force(), "", lambda s: len(s.in_force)),
    ),
)
