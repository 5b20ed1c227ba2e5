"""Whatever a painter draws, as tidy SVG text."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QPaintDevice
from PySide6.QtSvg import QSvgGenerator

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EMPTY_GROUP = re.compile(r"<g [^>]*>\s*</g>\s*")
_FONT_FAMILY = re.compile(r'(<(?:g|text) [^>]*?font-family="[^"]*)"')


def draw_svg(size: QSize, title: str, paint: Callable[[QPaintDevice], object], dots_per_inch: int = 96) -> str:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(dots_per_inch)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle(title)
    generator.setDescription("Drawn by bnstudio")
    paint(generator)
    # Qt writes a group for each change of pen or brush, and names only a font that the reader may lack.
    svg = _EMPTY_GROUP.sub("", bytes(buffer.data().data()).decode())
    return _NOT_XML.sub("\ufffd", _FONT_FAMILY.sub(r'\1, sans-serif"', svg))
