"""Compact buttons for a line of tools, and menus that are made when they open."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QToolButton, QWidget

from bnstudio.gui.widgets.basic import icon_button, menu_text, tooltip


def tool(icon: str, name: str, clicked: Callable[[], object], text: str = "") -> QToolButton:
    return _compact(icon_button(icon, name, clicked, text))


def menu_tool(icon: str, name: str, fill: Callable[[QMenu], object], text: str = "") -> QToolButton:
    """A button whose menu is made anew each time."""
    widget = tool(icon, name, lambda: None, text)
    menu = QMenu(widget, toolTipsVisible=True)

    def refill() -> None:
        _end_typing(widget)
        menu.clear()
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


def pop_up(parent: QWidget, fill: Callable[[QMenu], object], at: QPoint) -> None:
    """`at` is in the parent's coordinates."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(parent.mapToGlobal(at))


def native_keys(keys: str) -> str:
    """As this platform writes them."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def add_choice(
    menu: QMenu,
    text: str,
    chosen: Callable[[], object],
    enabled: object = True,
    checked: bool | None = None,
    keys: str = "",
) -> None:
    """`keys` are only shown."""
    action = menu.addAction(menu_text(text) + (f"\t{native_keys(keys)}" if keys else ""))
    action.triggered.connect(lambda: chosen())
    action.setEnabled(bool(enabled))
    if checked is not None:
        action.setCheckable(True)
        action.setChecked(checked)


def text_tool(text: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    widget = QToolButton()
    widget.setText(text)
    widget.setToolTip(tooltip(tip))
    widget.clicked.connect(lambda: clicked())
    return _compact(widget)


def _compact(widget: QToolButton) -> QToolButton:
    widget.setStyleSheet("QToolButton { padding: 2px 3px }")
    widget.pressed.connect(lambda: _end_typing(widget))
    return widget


def _end_typing(widget: QToolButton) -> None:
    """A tool takes no focus, so a box elsewhere must be made to hand over its text before the tool acts."""
    box = QApplication.focusWidget()
    if isinstance(box, QLineEdit) and box.parent() is not widget.parent():
        box.clearFocus()
