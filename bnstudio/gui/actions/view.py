"""The View menu: zoom, the two ways to draw nodes, panels and theme."""

from PySide6.QtGui import QKeySequence

from bnstudio.gui import theme
from bnstudio.gui.actions import influence
from bnstudio.gui.actions.base import Action, Menu, Workspace, show_panel
from bnstudio.gui.panels.tabs import PANELS, Place
from bnstudio.gui.settings import settings

Key = QKeySequence.StandardKey
_ZOOM_STEP = 1.25


def _theme(choice: str, text: str) -> Action:
    def run(w: Workspace) -> None:
        settings().setValue("theme", choice)
        theme.apply(choice)

    return Action(f"theme_{choice}", text, run, checked=lambda w: theme.choice() == choice)


def _panels(place: Place, text: str, keys: str) -> Action:
    def toggle(w: Workspace) -> None:
        w.panels.tabs[place].setVisible(w.panels.tabs[place].isHidden())

    return Action(f"{place}_panels", text, toggle, keys, checked=lambda w: not w.panels.tabs[place].isHidden())


def _toggle_large_text(w: Workspace) -> None:
    settings().setValue("large_text", not theme.large_text())
    theme.apply(theme.choice())
    w.panels.fit_text()


def _toggle_ovals(w: Workspace) -> None:
    w.canvas.set_ovals(not w.canvas.scene.ovals)


MENU = Menu(
    "&View",
    (
        Action("zoom_in", "Zoom &in", lambda w: w.canvas.camera.zoom_by(_ZOOM_STEP), (Key.ZoomIn, "Ctrl+=")),
        Action("zoom_out", "Zoom &out", lambda w: w.canvas.camera.zoom_by(1 / _ZOOM_STEP), Key.ZoomOut),
        Action("zoom_reset", "&Actual size", lambda w: w.canvas.camera.zoom_by(1 / w.canvas.camera.zoom)),
        Action("fit", "&Fit", lambda w: w.canvas.fit(), "Ctrl+0", "fit-to-screen-outline", "Show the whole diagram"),
        None,
        Action(
            "bars",
            "&Bars",
            _toggle_ovals,
            "Ctrl+B",
            "chart-gantt",
            "Switch between belief bars and textbook ovals",
            checked=lambda w: not w.canvas.scene.ovals,
        ),
        influence.ACTION,
        Action(
            "snap", "&Snap to grid", lambda w: w.canvas.set_snap(not w.canvas.snap), checked=lambda w: w.canvas.snap
        ),
        None,
        Menu(
            "&Go to",
            (
                Action("focus_canvas", "Canvas", lambda w: w.canvas.setFocus(), "F6"),
                None,
                *(
                    Action(f"panel_{spec.key}", f"{spec.title} panel", show_panel(spec.key), f"Alt+{number % 10}")
                    for number, spec in enumerate(PANELS, 1)
                ),
            ),
        ),
        _panels("side", "Si&de panels", "F9"),
        _panels("bottom", "Botto&m panels", "Shift+F9"),
        Action(
            "large_text", "&Large text", _toggle_large_text, tip="For a projector", checked=lambda w: theme.large_text()
        ),
        Menu("&Theme", (_theme("system", "Follow the &system"), _theme("light", "&Light"), _theme("dark", "&Dark"))),
    ),
)
