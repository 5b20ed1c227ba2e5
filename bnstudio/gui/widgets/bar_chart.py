"""A ranked chart of labelled bars that run either way from one line: plain, diverging or tornado."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QScrollArea, QToolTip

from bnstudio.display import Grid
from bnstudio.editor.marks import Tone
from bnstudio.gui import theme
from bnstudio.gui.canvas.pens import NO_PEN, brush, pen
from bnstudio.gui.canvas.text import BADGE, BODY, TITLE, Style, elided, font, width_of
from bnstudio.gui.theme import Colors
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.chart_export import Chart

Legend = tuple[tuple[Tone, str], ...]
_SMALL: Style = (11, False)
_INSET = 6
_ROW, _NOTE, _LEGEND = 36, 15, 20  # heights
_THICKNESS = 8
_EXPORT_WIDTH = 560


@dataclass(frozen=True)
class Bar:
    key: Hashable
    label: str
    value: str
    reaches: tuple[tuple[float, Tone], ...]  # each is drawn from the chart's origin to that number
    note: str = ""
    flag: str = ""  # a warning in a word or two
    tip: str = ""


@dataclass(frozen=True)
class Bars:
    caption: str
    bars: Sequence[Bar]
    grid: Callable[[], Grid]  # the whole result, of which the bars may be the top
    origin: float = 0.0
    span: tuple[float, float] | None = None  # by default, just enough for the bars
    least_span: float = 0.0  # so that bars that are all negligible look it
    legend: Legend = ()
    tick: float | None = None  # a mark on every bar, such as where it stood before


class BarChart(Chart):
    moved = Signal(object)  # the key of the bar that a click or an arrow key went to
    activated = Signal(object)  # likewise, for a click, Enter or Space

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMouseTracking(True)
        self.current: int | None = None
        self._hovered: int | None = None
        self.content = Bars(name, (), lambda: Grid((), ()))
        self.show_bars(self.content)

    @property
    def bars(self) -> Sequence[Bar]:
        return self.content.bars

    @property
    def current_key(self) -> Hashable:
        return None if self.current is None else self.bars[self.current].key

    def show_bars(self, content: Bars) -> None:
        key = self.current_key
        self.content, self.caption, self._hovered = content, content.caption, None
        self.ensurePolished()
        self._zoom = self.font().pointSizeF() / QGuiApplication.font().pointSizeF()  # above 1 with large text
        heights = (_ROW + _NOTE * bool(bar.note) for bar in content.bars)
        self._tops = list(accumulate(heights, initial=_LEGEND if content.legend else 0))
        ends = [content.origin, *(end for bar in content.bars for end, _ in bar.reaches)]
        self._span = content.span or (min(ends), max(*ends, min(ends) + content.least_span))
        self.setFixedHeight(round(self._tops[-1] * self._zoom))
        self.set_current(key)

    def set_current(self, key: Hashable) -> None:
        self.current = next((number for number, bar in enumerate(self.bars) if bar.key == key), None)
        self.update()

    def row_box(self, number: int) -> QRectF:
        top, bottom = (y * self._zoom for y in self._tops[number : number + 2])
        return QRectF(0, top, self.width(), bottom - top)

    def grid(self) -> Grid:
        return self.content.grid()

    def export_size(self) -> QSize:
        return QSize(max(self.width(), _EXPORT_WIDTH), self._tops[-1])

    def paint(self, painter: QPainter, area: QRectF, colors: Colors) -> None:
        self._paint_rows(painter, area, colors, range(len(self.bars)))

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, exposed = theme.colors(), QRectF(event.rect())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, color in ((self._hovered, colors.window), (self.current, colors.selected)):
                if number is not None:
                    painter.setPen(pen(colors.accent) if number == self.current and self.hasFocus() else NO_PEN)
                    painter.setBrush(brush(color))
                    painter.drawRoundedRect(self.row_box(number).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
            rows = [number for number in range(len(self.bars)) if self.row_box(number).intersects(exposed)]
            painter.scale(self._zoom, self._zoom)
            self._paint_rows(painter, QRectF(QPointF(), self.size().toSizeF() / self._zoom), colors, rows)

    def _paint_rows(self, painter: QPainter, area: QRectF, colors: Colors, rows: Sequence[int]) -> None:
        area = area.adjusted(_INSET, 0, -_INSET, 0)
        x = area.left()
        for tone, meaning in self.content.legend:
            _fill(painter, QRectF(x, area.top() + 4, 9, 9), getattr(colors, tone))
            x += _write(painter, x + 13, area.top() + 12.5, meaning, _SMALL, colors.muted, area.right() - x - 13) + 25
        for number in rows:
            bar, top = self.bars[number], area.top() + self._tops[number]
            self._paint_words(painter, bar, area.left(), area.right(), top + 16, colors)
            track = QRectF(area.left(), top + 22 + _NOTE * bool(bar.note), area.width(), _THICKNESS)
            self._paint_bar(painter, bar, track, colors)

    def _paint_words(self, painter: QPainter, bar: Bar, left: float, right: float, y: float, colors: Colors) -> None:
        value_left = right - width_of(bar.value, TITLE)
        _write(painter, value_left, y, bar.value, TITLE, colors.text, right - value_left + 2)
        _write(painter, left, y, bar.label, BODY, colors.text, value_left - left - 10)
        if bar.flag:
            left += _write(painter, left, y + _NOTE, bar.flag, BADGE, colors.red, right - left) + 6
        _write(painter, left, y + _NOTE, bar.note, _SMALL, colors.muted, right - left)

    def _paint_bar(self, painter: QPainter, bar: Bar, track: QRectF, colors: Colors) -> None:
        (low, high), origin = self._span, self.content.origin

        def x_of(value: float) -> float:
            return track.left() + track.width() * (value - low) / ((high - low) or 1)

        if self.content.span:  # a track would make the longest of relative bars look like the most possible
            _fill(painter, track, colors.track)
        for end, tone in bar.reaches:
            if end != origin:  # however small, a bar that is not nothing shows
                length = max(abs(x_of(end) - x_of(origin)), 2)
                start = x_of(origin) - (length if end < origin else 0)
                _fill(painter, QRectF(start, track.top(), length, track.height()), getattr(colors, tone))
        painter.setPen(pen(colors.text if self.content.span else colors.muted, 1.2))
        for mark in (self.content.tick, None if self.content.span else origin):
            if mark is not None:
                painter.drawLine(QPointF(x_of(mark), track.top() - 2), QPointF(x_of(mark), track.bottom() + 2))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            number = self._row_at(event.pos().y())
            QToolTip.showText(event.globalPos(), "" if number is None else tooltip(self._words(number)), self)
            return True
        if event.type() == QEvent.Type.FontChange:
            self.show_bars(self.content)
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._row_at(event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (number := self._row_at(event.position().y())) is not None:
            self._go_to(number)
            self.activated.emit(self.current_key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Nothing: after the first click, another bar may lie under the pointer."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, here, last = Qt.Key, -1 if self.current is None else self.current, len(self.bars) - 1
        places: dict[int, int] = {key.Key_Up: here - 1, key.Key_Down: here + 1, key.Key_Home: 0, key.Key_End: last}
        if self.bars and event.key() in places:
            self._go_to(min(max(places[event.key()], 0), last))
        elif self.current is not None and event.key() in (key.Key_Return, key.Key_Enter, key.Key_Space):
            self.activated.emit(self.current_key)
        else:
            super().keyPressEvent(event)

    def _words(self, number: int) -> str:
        bar = self.bars[number]
        return "\n".join(filter(None, (f"{bar.label}: {bar.value}", bar.flag, bar.note, bar.tip)))

    def _row_at(self, y: float) -> int | None:
        number = bisect_right(self._tops, y / self._zoom) - 1
        return number if 0 <= number < len(self.bars) else None

    def _hover(self, number: int | None) -> None:
        if number != self._hovered:
            self._hovered = number
            self.setCursor(Qt.CursorShape.ArrowCursor if number is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def _go_to(self, number: int) -> None:
        self.current, box = number, self.row_box(number)
        self.update()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._words(number)))
        around = self.parentWidget()
        while around is not None and not isinstance(around, QScrollArea):
            around = around.parentWidget()
        if around is not None and (page := around.widget()):
            middle = self.mapTo(page, QPoint(0, round(box.center().y())))
            around.ensureVisible(0, middle.y(), 0, round(box.height() / 2))
        self.moved.emit(self.current_key)


def _fill(painter: QPainter, box: QRectF, color: str) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(brush(color))
    painter.drawRoundedRect(box, 2, 2)


def _write(painter: QPainter, x: float, baseline: float, text: str, style: Style, color: str, room: float) -> float:
    """Returns the width that it took."""
    text = elided(text, style, room)
    painter.setFont(font(style))
    painter.setPen(pen(color))
    painter.drawText(QPointF(x, baseline), text)
    return width_of(text, style)
