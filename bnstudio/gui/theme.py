"""Colours, icons and the style sheet, light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from bnstudio.files import bundled
from bnstudio.gui.settings import settings


@dataclass(frozen=True)
class Colors:
    """The last six are the tones of `editor.marks`."""

    window: str
    surface: str
    canvas: str
    line: str
    text: str
    hover: str
    selected: str
    node_line: str
    observed: str
    track: str
    stale: str
    arc: str
    on_tone: str
    accent: str
    violet: str
    green: str
    amber: str
    red: str
    muted: str


LIGHT = Colors(
    window="#f4f6f8",
    surface="#ffffff",
    canvas="#fbfcfd",
    line="#d9dee5",
    text="#1d2733",
    hover="#e8ecf1",
    selected="#dbe8fa",
    node_line="#98a3b3",
    observed="#e6e9ee",
    track="#e2e6ec",
    stale="#b3bbc6",
    arc="#4a5565",
    on_tone="#ffffff",
    accent="#2f74d8",
    violet="#7648c8",
    green="#08835f",
    amber="#b26200",
    red="#c93434",
    muted="#647082",
)
DARK = Colors(
    window="#23282f",
    surface="#2b313a",
    canvas="#1b1f25",
    line="#414a56",
    text="#e4e9f0",
    hover="#363e49",
    selected="#2d4668",
    node_line="#6d7989",
    observed="#444c59",
    track="#3b4350",
    stale="#667180",
    arc="#a3aebd",
    on_tone="#12161b",
    accent="#68a4f7",
    violet="#b495f5",
    green="#48c79d",
    amber="#f0ad4e",
    red="#f57d7d",
    muted="#9ca8b8",
)

_LARGE_TEXT = 1.3
_TEXT_SCALES = {"lead_size": 1.25, "title_size": 1.42, "hero_size": 2.15}

_current, _choice = LIGHT, "system"
# Icons hold these two objects and read them when painted, so they follow the theme without being remade.
_ink, _disabled_ink = QColor(LIGHT.text), QColor(LIGHT.stale)


def colors() -> Colors:
    """Read them when painting; widgets are repainted when the theme changes."""
    return _current


def mix(base: str, other: str, share: float) -> QColor:
    a, b = QColor(base), QColor(other)
    channels = zip((a.red(), a.green(), a.blue()), (b.red(), b.green(), b.blue()), strict=True)
    return QColor(*(round(x + (y - x) * share) for x, y in channels))


@cache
def icon(name: str) -> QIcon:
    """A Material Design icon by its name, such as "plus"."""
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=_ink, color_disabled=_disabled_ink)


def choice() -> str:
    return _choice


def large_text() -> bool:
    return settings().value("large_text", False, bool) is True


def apply(choice: str) -> None:
    """`choice` is "light", "dark" or "system"."""
    global _current, _choice
    _choice = choice
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    wanted = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    points = app.font().pointSizeF() * (_LARGE_TEXT if large_text() else 1)
    sizes = {name: f"{points * scale:.1f}pt" for name, scale in _TEXT_SCALES.items()}
    template, tick = Template(bundled("resources/style.qss").read_text("utf-8")), bundled("resources/tick.svg")
    sheet = template.substitute(asdict(wanted), **sizes, tick=tick.as_posix())
    if large_text():
        sheet = f"Panel *, QTabBar, Banner * {{ font-size: {points:.1f}pt; }}\n{sheet}"
    if sheet == app.styleSheet():
        return
    _current = wanted
    _ink.setRgb(QColor(wanted.text).rgb())
    _disabled_ink.setRgb(QColor(wanted.stale).rgb())
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(_palette(wanted))
    app.setStyleSheet(sheet)


def _palette(c: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.window))
    for color, roles in (
        (c.window, (role.Window, role.AlternateBase)),
        (c.surface, (role.Base, role.Button, role.ToolTipBase)),
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.muted, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Link, role.Accent)),
        (c.on_tone, (role.HighlightedText,)),
        (c.line, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.stale))
    return palette
