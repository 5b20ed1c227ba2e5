"""A picture of the diagram with its legend, as SVG, PNG or PDF. Needs a QGuiApplication, but no window.

A `Picture` is immutable and each painter is local, so these functions may run on a worker.
"""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter

from bnstudio import files
from bnstudio.errors import TooLarge
from bnstudio.gui import theme
from bnstudio.gui.canvas.paint import paint_diagram
from bnstudio.gui.canvas.paint_legend import legend_size, paint_legend
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.svg import draw_svg

PICTURE_TITLES = {".svg": "SVG picture", ".png": "PNG picture", ".pdf": "PDF picture"}
MAX_PIXELS = 40_000_000
MAX_PIXELS_ACROSS = 16_000
_PIXELS_PER_UNIT = 2.0  # sharp on a dense screen or a slide
_POINTS_PER_UNIT = 0.75  # a unit is a pixel at 96 dpi
_LONGEST_PAGE = 14_400  # points; PDF readers stop at 200 inches
_MARGIN = 28
_NARROWEST_LEGEND = 520


@dataclass(frozen=True)
class _Sheet:
    """The part of the plane that is shown, in diagram units."""

    picture: Picture
    area: QRectF
    legend_corner: QPointF
    legend_width: float

    @classmethod
    def around(cls, picture: Picture) -> "_Sheet":
        if picture.colors == theme.LIGHT:  # white, since it will lie on a page or a slide
            picture = replace(picture, colors=replace(theme.LIGHT, canvas=theme.LIGHT.surface))
        area = QRectF(picture.scene.extent)
        corner, widest = area.bottomLeft() + QPointF(0, _MARGIN), max(area.width(), _NARROWEST_LEGEND)
        if picture.marks.legend:
            area = area.united(QRectF(corner, legend_size(picture.marks.legend, widest)))
        return cls(picture, area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN), corner, widest)

    def paint(self, device: QPaintDevice, scale: float, detail: float = 1.0) -> None:
        colors = self.picture.colors
        with QPainter(device) as painter:
            painter.scale(scale, scale)
            painter.translate(-self.area.topLeft())
            painter.fillRect(self.area.adjusted(0, 0, 1 / scale, 1 / scale), QColor(colors.canvas))
            paint_diagram(painter, self.picture, self.area, detail)
            paint_legend(painter, self.picture.marks.legend, self.legend_corner, self.legend_width, colors)


def save_picture(picture: Picture, path: Path, suffix: str) -> tuple[str, ...]:
    """`suffix` is a key of PICTURE_TITLES. Returns notices of what was lost."""
    data = to_svg(picture).encode() if suffix == ".svg" else to_png(picture) if suffix == ".png" else to_pdf(picture)
    files.write_bytes(path, data)
    return bitmap_notices(picture) if suffix == ".png" else ()


def pixels_per_unit(picture: Picture) -> float:
    """Below 1, a bitmap of this picture is smaller than the diagram's actual size."""
    area = _Sheet.around(picture).area
    longest = max(area.width(), area.height())
    return min(_PIXELS_PER_UNIT, MAX_PIXELS_ACROSS / longest, math.sqrt(MAX_PIXELS / area.width() / area.height()))


def bitmap_notices(picture: Picture) -> tuple[str, ...]:
    if (scale := pixels_per_unit(picture)) >= 1:
        return ()
    return (f"The diagram is too large for a bitmap and was shrunk to {scale:.0%}. SVG and PDF keep every detail.",)


def to_image(picture: Picture) -> QImage:
    sheet, scale = _Sheet.around(picture), pixels_per_unit(picture)
    width, height = (max(int(side * scale), 1) for side in (sheet.area.width(), sheet.area.height()))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    if image.isNull():
        raise TooLarge(f"There is not enough memory for a picture of {width:,} × {height:,} pixels.")
    sheet.paint(image, scale, detail=min(scale, 1))
    dots_per_metre = round(max(scale, 1) * 96 / 0.0254)  # so that documents show it at the diagram's actual size
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def to_png(picture: Picture) -> bytes:
    return png_bytes(to_image(picture))


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def to_svg(picture: Picture) -> str:
    sheet, title = _Sheet.around(picture), picture.scene.net.name or "Bayesian network"
    return draw_svg(sheet.area.size().toSize(), title, lambda device: sheet.paint(device, 1))


def to_pdf(picture: Picture) -> bytes:
    sheet, buffer = _Sheet.around(picture), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    scale = min(_POINTS_PER_UNIT, _LONGEST_PAGE / max(sheet.area.width(), sheet.area.height()))
    size = QSizeF((sheet.area.size() * scale).toSize().expandedTo(QSizeF(3, 3).toSize()))
    writer = QPdfWriter(buffer)
    writer.setTitle(picture.scene.net.name)
    writer.setCreator("bnstudio")
    writer.setResolution(72)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    sheet.paint(writer, scale)
    return bytes(buffer.data().data())
