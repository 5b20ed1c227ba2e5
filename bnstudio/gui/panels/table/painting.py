"""Paints the cells of a sheet directly, without asking a model for each role of each cell."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from bnstudio.editor.sheet import Sheet
from bnstudio.gui import theme
from bnstudio.model.distributions import Flag

PADDING = 7
MENU_ARROW = 22  # the width of the part of an outcome's cell that opens its menu
_DEEPEST_SHADE = 0.36
_OUTCOME_TONES = ("accent", "surface", "violet", "green", "amber", "red", "muted")
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value | Qt.TextFlag.TextSingleLine.value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value | Qt.TextFlag.TextSingleLine.value


def write(painter: QPainter, box: QRect, text: str, ink: str, right: bool = False, middle: bool = False) -> None:
    """Text that is too long loses its end, or its `middle`."""
    inner = box.adjusted(PADDING, 0, -PADDING, 0)
    if painter.fontMetrics().horizontalAdvance(text) > inner.width():
        inner = box.adjusted(1, 0, -PADDING, 0) if right else box.adjusted(PADDING, 0, -1, 0)
        mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
        text = painter.fontMetrics().elidedText(text, mode, inner.width())
    painter.setPen(QColor(ink))
    painter.drawText(inner, _RIGHT if right else _LEFT, text)


def paint_cell(painter: QPainter, box: QRect, sheet: Sheet, row: int, column: int) -> None:
    colors, text = theme.colors(), sheet.text(row, column)
    painter.fillRect(box, QColor(colors.hover))  # what is left of it is the grid
    box = box.adjusted(0, 0, -1, -1)
    ink = colors.muted if sheet.flag(row) == Flag.UNFILLED else colors.text
    if sheet.outcomes is not None:
        tone = getattr(colors, _OUTCOME_TONES[sheet.outcomes[row] % len(_OUTCOME_TONES)])
        painter.fillRect(box, theme.mix(colors.surface, tone, 0.2 * sheet.look.shaded))
        write(painter, box.adjusted(0, 0, PADDING - MENU_ARROW, 0), text, ink)
        write(painter, box, "▾", colors.muted, right=True)
    elif column == sheet.value_count:
        bad = sheet.is_bad(row)
        painter.fillRect(box, theme.mix(colors.surface, colors.red, 0.16 * bad))
        write(painter, box, text, colors.red if bad else colors.muted, right=True)
    else:
        number = float(sheet.numbers[row, column])
        possible = 0 <= number <= 1
        shade = number * _DEEPEST_SHADE if possible and sheet.look.shaded and ink == colors.text else 0
        painter.fillRect(box, theme.mix(colors.surface, colors.accent, shade))
        write(painter, box, text, ink if possible else colors.red, right=True)


def paint_selection(painter: QPainter, box: QRect, focused: bool) -> None:
    """A veil and an outline, since shading already uses the accent."""
    colors = theme.colors()
    veil = QColor(colors.text)
    veil.setAlpha(26)
    painter.fillRect(box, veil)
    painter.setPen(QColor(colors.accent if focused else colors.node_line))
    painter.drawRect(box.adjusted(0, 0, -1, -1))


def paint_cursor(painter: QPainter, box: QRect, focused: bool) -> None:
    colors = theme.colors()
    painter.setPen(QColor(colors.accent if focused else colors.node_line))
    for inset in range(2 if focused else 1):
        painter.drawRect(box.adjusted(inset, inset, -1 - inset, -1 - inset))
