"""A base for painted charts, which gives each "Copy table", "Copy image" and "Save as image"."""

import re
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QImage,
    QPaintDevice,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from bnstudio import files
from bnstudio.display import Grid
from bnstudio.gui import theme
from bnstudio.gui.dialogs.choose_file import choose_to_write, last_folder
from bnstudio.gui.dialogs.waiting import save_file
from bnstudio.gui.pictures import png_bytes
from bnstudio.gui.session import Session
from bnstudio.gui.svg import draw_svg
from bnstudio.gui.theme import Colors
from bnstudio.gui.widgets.copy_key import CopyKey
from bnstudio.gui.widgets.tools import add_choice, menu_tool, pop_up

_MARGIN = 20
_PIXELS_PER_UNIT = 2  # sharp on a dense screen or a slide


class Chart(QWidget):
    """A subclass implements `paint` and `grid`, and sets `caption`, which heads the image and names its file."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.caption = name
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        CopyKey(self, self.copy_table)

    def paint(self, painter: QPainter, area: QRectF, colors: Colors) -> None:
        """Draw the chart in `area`, for the screen or an image. Focus and hover belong in `paintEvent`."""
        raise NotImplementedError

    def grid(self) -> Grid:
        """The numbers behind the chart."""
        raise NotImplementedError

    def export_size(self) -> QSize:
        return self.size()

    def export_button(self) -> QToolButton:
        return menu_tool("export-variant", f"Copy or save: {self.accessibleName()}", self.fill_menu)

    def fill_menu(self, menu: QMenu) -> None:
        add_choice(menu, "Copy table", self.copy_table)
        add_choice(menu, "Copy image", lambda: QGuiApplication.clipboard().setImage(self.image()))
        add_choice(menu, "Save as PNG image…", partial(self.choose_file, ".png"))
        add_choice(menu, "Save as SVG image…", partial(self.choose_file, ".svg"))

    def copy_table(self) -> None:
        QGuiApplication.clipboard().setText(self.grid().tsv())

    def choose_file(self, suffix: str) -> None:
        # Drawn now, since the chart may change while the dialog is open.
        encode = self.svg().encode if suffix == ".svg" else partial(png_bytes, self.image())
        window, session = self.window(), self._session()

        def write(path: Path) -> None:
            save_file(window, session, path, lambda: files.write_bytes(path, encode()))

        stem = "-".join(re.findall(r"\w+", self.caption.lower()))[:60] or "chart"
        kind = f"{suffix[1:].upper()} image"
        choose_to_write(window, "Save as image", kind, [suffix], last_folder() / (stem + suffix), write)

    def image(self) -> QImage:
        image = QImage(self._sheet_size() * _PIXELS_PER_UNIT, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(_PIXELS_PER_UNIT)
        self._paint_sheet(image)
        return image

    def svg(self) -> str:
        return draw_svg(self._sheet_size(), self.caption, self._paint_sheet, self.logicalDpiY())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint(painter, QRectF(self.rect()), theme.colors())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self, self.fill_menu, event.pos())

    def _session(self) -> Session:
        window = self.window()
        while (session := window.findChild(Session)) is None:  # the chart is in a dialog
            window = cast(QWidget, window.parentWidget())
        return session

    def _heading(self) -> tuple[QFont, QRect]:
        font = QFont(self.font())
        font.setBold(True)
        room = QRect(_MARGIN, _MARGIN, self.export_size().width(), 0)
        room.setHeight(QFontMetrics(font).boundingRect(room, Qt.TextFlag.TextWordWrap, self.caption).height() + 12)
        return font, room

    def _sheet_size(self) -> QSize:
        return self.export_size() + QSize(2 * _MARGIN, 2 * _MARGIN + self._heading()[1].height())

    def _paint_sheet(self, device: QPaintDevice) -> None:
        """Always light, since it will lie on a page or a slide."""
        colors, (font, heading), size = theme.LIGHT, self._heading(), self._sheet_size()
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(0, 0, size.width(), size.height(), QColor(colors.surface))
            painter.setFont(font)
            painter.setPen(QColor(colors.text))
            painter.drawText(heading, Qt.TextFlag.TextWordWrap, self.caption)
            painter.setFont(self.font())
            self.paint(painter, QRectF(heading.bottomLeft(), self.export_size()), colors)
