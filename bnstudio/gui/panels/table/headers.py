"""The headers of the table editor. The parents' states are bands of one header, so they never scroll out of sight."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QToolTip, QWidget

from bnstudio.display import counted
from bnstudio.editor.sheet import Sheet
from bnstudio.gui import theme
from bnstudio.gui.panels.table.model import SheetModel
from bnstudio.gui.panels.table.painting import PADDING, write
from bnstudio.gui.widgets.basic import tooltip

GUTTER = 18  # for the marks of a row
_ARROW = 12
_NARROWEST_BAND, _WIDEST_BAND = 34, 190
_READABLE_HEADING = 110
_MEASURED_TEXTS = 200


def text_width(metrics: QFontMetrics, texts: Sequence[str]) -> int:
    longest = sorted(texts[:_MEASURED_TEXTS], key=len)[-3:]
    return max(map(metrics.horizontalAdvance, longest), default=0) + 2 * PADDING + 2


def _halves(text: str) -> tuple[str, str]:
    """Split at the gap between words that is nearest to the middle, if there is one."""
    middle = (len(text) + 1) // 2
    gaps = (place for place, character in enumerate(text) if character in " _")
    cut = min(gaps, key=lambda place: abs(place - middle), default=middle)
    return text[:cut], text[cut:].lstrip(" _")


@dataclass(frozen=True)
class Bands:
    """The thickness of each band. One for which there is no room has 0."""

    sizes: tuple[int, ...] = ()
    stacked: bool = False  # one above the other, as in a transposed table
    wrapped: bool = False  # the headings take two lines

    @classmethod
    def fitted(cls, sheet: Sheet, metrics: QFontMetrics, room: int, spare: int) -> "Bands":
        """Long headings are cut to the room that the cells can `spare`.

        Past `room`, long states are cut too, and then the first parents are left out.
        """
        if sheet.look.transposed:
            sizes, wrapped = [metrics.height() + 3] * len(sheet.bands), False
        else:
            room, spare = max(room, spare) - GUTTER, spare - GUTTER
            least = [min(max(text_width(metrics, texts), _NARROWEST_BAND), _WIDEST_BAND) for _, texts in sheet.bands]
            titled = [min(text_width(metrics, [title]) + _ARROW, _WIDEST_BAND) for title, _ in sheet.bands]
            for cap in range(_WIDEST_BAND, 0, -4):
                sizes = [max(min(title, cap), size) for title, size in zip(titled, least, strict=True)]
                if sum(sizes) <= (min(spare, room) if cap > _READABLE_HEADING else room):
                    break
            for cap in range(_WIDEST_BAND, _NARROWEST_BAND, -4):
                if sum(sizes := [min(size, cap) for size in sizes]) <= room:
                    break
            wrapped = any(
                size < min(title - _ARROW, _READABLE_HEADING - 20) for size, title in zip(sizes, titled, strict=True)
            )
        for band in range(len(sizes) - 1):
            if sum(sizes) > room:
                sizes[band] = 0
        return cls(tuple(sizes), sheet.look.transposed, wrapped)

    @property
    def thickness(self) -> int:
        return max(sum(self.sizes), GUTTER) if self.stacked else GUTTER + sum(self.sizes)

    def gutter(self, area: QRect) -> QRect:
        height = min(GUTTER, area.height()) if self.stacked else area.height()
        return QRect(area.left(), area.bottom() + 1 - height, GUTTER, height)

    def boxes(self, area: QRect) -> Iterator[tuple[int, QRect]]:
        start = 0 if self.stacked else GUTTER
        for band, size in enumerate(self.sizes):
            if size:
                yield band, self._slice(area, start, size)
            start += size

    def _slice(self, area: QRect, start: int, size: int) -> QRect:
        if self.stacked:
            return QRect(area.left(), area.top() + start, area.width(), size)
        return QRect(area.left() + start, area.top(), size, area.height())


class Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, items: SheetModel) -> None:
        super().__init__(orientation)
        self.items, self.bands = items, Bands()
        self.current = -1  # the section of the current cell
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return self.minimumSize()  # the view sets it; Qt's own measuring would ask for a thousand sections

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if (sheet := self.items.sheet) is None:
            return
        colors = theme.colors()
        painter.fillRect(rect, QColor(colors.hover if section == self.current else colors.window))
        if self.items.lines_run(self.orientation()):
            self._paint_labels(painter, rect, sheet, section)
        else:
            left = sheet.outcomes is not None or sheet.look.transposed
            ink = colors.text if section < sheet.value_count else colors.muted
            write(painter, rect, sheet.heading(section), ink, right=not left, middle=True)
        if self.orientation() == Qt.Orientation.Horizontal:
            painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(colors.line))
        else:
            painter.fillRect(rect.right(), rect.top(), 1, rect.height(), QColor(colors.line))

    def _paint_labels(self, painter: QPainter, rect: QRect, sheet: Sheet, line: int) -> None:
        colors, row, stacked = theme.colors(), sheet.row(line), self.bands.stacked
        if in_force := sheet.is_in_force(row):
            painter.fillRect(rect, theme.mix(colors.window, colors.green, 0.2 if len(sheet.in_force) == 1 else 0.1))
        labels, previous = sheet.labels(row), sheet.labels(sheet.row(line - 1)) if line else ()
        for band, box in self.bands.boxes(rect):
            repeated = labels[: band + 1] == previous[: band + 1]
            ink = colors.muted if repeated and not in_force else colors.text
            write(painter, box, labels[band], ink, right=stacked, middle=True)
            if line and not repeated:
                edge = QSize(1, box.height()) if stacked else QSize(box.width(), 1)
                painter.fillRect(QRect(box.topLeft(), edge), QColor(colors.line))
        if sheet.is_bad(row):
            mark, ink = "!", colors.red
        elif sheet.flag(row):
            mark, ink = "⚑", colors.amber
        else:
            mark, ink = ("▼" if stacked else "▶") * in_force, colors.green
        painter.setPen(QColor(ink))
        painter.drawText(self.bands.gutter(rect), Qt.AlignmentFlag.AlignCenter, mark)


class Corner(QWidget):
    """Names the parents. A click on one offers its filter."""

    band_clicked = Signal(int, QPoint)
    clicked = Signal()

    def __init__(self, parent: QWidget, items: SheetModel) -> None:
        super().__init__(parent)
        self.items, self.bands = items, Bands()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (sheet := self.items.sheet) is None:
            return
        colors = theme.colors()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors.window))
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(colors.line))
            painter.fillRect(self.width() - 1, 0, 1, self.height(), QColor(colors.line))
            for band, box in self.bands.boxes(self.rect()):
                title, filters = sheet.bands[band][0], sheet.node.kind != "noisy-max"
                filtered = filters and sheet.parents[band].name in sheet.filters
                if band and not self.bands.sizes[band - 1]:
                    title = f"+{band} · {title}"
                fits = self.fontMetrics().horizontalAdvance(f"{title} ▾") <= box.width() - 2 * PADDING
                text = f"{title} ▾" if filters and fits else title
                ink = colors.accent if filtered else colors.muted
                if self.bands.wrapped and not fits:
                    first, text = _halves(title)
                    write(painter, box.adjusted(0, 2, 0, -box.height() // 2), first, ink)
                    box.adjust(0, box.height() // 2, 0, -2)
                write(painter, box, text, ink, middle=True)

    def band_at(self, point: QPoint) -> tuple[int, QRect] | None:
        return next(((band, box) for band, box in self.bands.boxes(self.rect()) if box.contains(point)), None)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.items.sheet:
            hit = self.band_at(event.pos())
            text = self.items.sheet.bands[hit[0]][0] if hit else "Select all"
            if hit and (hidden := self.bands.sizes.count(0)):
                text += f"\nThere is no room for the first {counted(hidden, 'parent')}: enlarge the panel."
            QToolTip.showText(event.globalPos(), tooltip(text))
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if hit := self.band_at(event.position().toPoint()):
            self.band_clicked.emit(hit[0], hit[1].bottomLeft())
        else:
            self.clicked.emit()
