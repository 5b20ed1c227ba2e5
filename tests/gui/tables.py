"""Works the inspector and the table editor with the mouse and the keyboard."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from tests.gui.driver import LEFT, NO_KEYS

CTRL, SHIFT, ALT = Qt.ControlModifier, Qt.ShiftModifier, Qt.AltModifier


def show(ui, *names):
    ui.session.select_nodes(names)
    ui.settle()


def grid(ui):
    return ui.find("Table")


def cells(ui):
    model = grid(ui).model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def click_item(ui, view, row, column=0, keys=NO_KEYS):
    index = view.model().index(row, column)
    view.scrollTo(index)
    view.setFocus()
    QTest.mouseClick(view.viewport(), LEFT, keys, view.visualRect(index).center())
    ui.settle()


def click_cell(ui, row, column=0, keys=NO_KEYS):
    click_item(ui, grid(ui), row, column, keys)


def retype(ui, name, text):
    ui.find(name).setFocus()
    ui.key(Qt.Key_A, CTRL)
    ui.type(text)


def choose(ui, *path, button=None):
    """Click through the menu of a button, or else through the menu that is open."""
    faults = []

    def click_through():
        for text in path:
            menu = QApplication.activePopupWidget()
            action = next((a for a in menu.actions() if a.text().split("\t")[0] == text and a.isEnabled()), None)
            if action is None:
                faults.append(f"{text!r} is not among {[a.text() for a in menu.actions()]}")
                break
            menu.setActiveAction(action)
            if not action.menu():
                QTest.keyClick(menu, Qt.Key_Return)
        while isinstance(menu := QApplication.activePopupWidget(), QMenu):
            menu.close()

    if button:
        QTimer.singleShot(0, click_through)  # the click returns only when the menu has closed
        QTest.mouseClick(ui.find(button, kind=QAbstractButton), LEFT)
    else:
        click_through()
    ui.window.activateWindow()  # there is no window manager to do it
    ui.settle()
    assert not faults, faults[0]


def notices(ui):
    """A list that collects what the window tells the user from now on."""
    told = []
    ui.session.noticed.connect(lambda notice: told.append(notice.text))
    return told


def undo_all(ui):
    while ui.document.history.canUndo():
        ui.window.workspace.actions["undo"].trigger()
    ui.settle()
