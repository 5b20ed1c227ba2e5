"""Whatever a painter draws, as tidy SVG text."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize
from PySide6.QtGui import QPaintDevice
from PySide6.QtSvg import QSvgGenerator

# Qt escapes < and " in text, so these patterns meet only its own markup.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_GROUP = re.compile(r"<g ([^>]*)>([^<]*(?:<(?!/?g\b)[^<]*)*)</g>\s*")  # one with no group inside
_TEXT_TAG = re.compile(r'<text [^>]*? (x="[^"]*" y="[^"]*")[^>]*>')
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_ROUNDED_BOX = re.compile(r'<path d="(M\S+(?: C\S+ \S+ \S+ L\S+){4}) Z "/>')
_NUMBER = re.compile(r"-?[\d.]+(?:e[+-]\d+)?")
_DEFAULTS = {("fill-opacity", "1"), ("stroke-opacity", "1"), ("font-weight", "400"), ("font-style", "normal")}


def draw_svg(size: QSize, title: str, paint: Callable[[QPaintDevice], object], dots_per_inch: int = 96) -> str:
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(dots_per_inch)
    generator.setSize(size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle(title)
    generator.setDescription("Drawn by bnstudio")
    paint(generator)
    return _NOT_XML.sub("\ufffd", _GROUP.sub(_tidy_group, bytes(buffer.data().data()).decode()))


def _tidy_group(group: re.Match[str]) -> str:
    """Qt opens a group for each change of pen, brush or font, with all of them, and says them again for each text."""
    body = group[2].strip().replace(' vector-effect="none"', "").replace(' fill-rule="evenodd"', "")
    if not body:
        return ""
    style = {name: value for name, value in _ATTRIBUTE.findall(group[1]) if not name.startswith("font")}
    texts = list(_TEXT_TAG.finditer(body))
    if texts and body.count("<") == 2 * len(texts):  # nothing but texts, so their style can be the group's
        style = {name: value for name, value in style.items() if not name.startswith("stroke")}
        style |= {name: value for name, value in _ATTRIBUTE.findall(texts[0][0]) if name not in ("x", "y", "space")}
        body = _TEXT_TAG.sub(r'<text xml:space="preserve" \1>', body)
    attributes = " ".join(f'{name}="{value}"' for name, value in style.items() if (name, value) not in _DEFAULTS)
    tidy = f"<g {attributes}>\n{_ROUNDED_BOX.sub(_rect, body)}\n</g>\n"
    return re.sub(r'(font-family="[^"]*)"', r'\1, sans-serif"', tidy)  # the reader may lack the font


def _rect(path: re.Match[str]) -> str:
    """Qt draws a rounded box as four curves and four lines, clockwise from the top of its left side."""
    numbers = [float(number) for number in _NUMBER.findall(path[1])]
    xs, ys = numbers[::2], numbers[1::2]
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    if (xs[0], ys[3], ys[4], xs[7], xs[8], ys[11], ys[12]) != (left, top, top, right, right, bottom, bottom):
        return path[0]
    box = f'x="{left:g}" y="{top:g}" width="{right - left:g}" height="{bottom - top:g}"'
    return f'<rect {box} rx="{xs[3] - left:g}" ry="{ys[0] - top:g}"/>'
