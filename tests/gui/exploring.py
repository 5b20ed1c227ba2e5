"""Uses the evidence, cases and insight panels as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

import bnstudio as bn
from bnstudio.files import bundled
from bnstudio.gui.dialogs.form import EditDialog
from tests.gui.file_dialogs import showing

LEFT = Qt.MouseButton.LeftButton


def sample(name, **changes):
    return bn.load(bundled(f"samples/{name}.json")).replace(**changes)


def type_into(ui, name, text, inside=None):
    box = ui.find(name, inside, QLineEdit)
    box.selectAll()
    QTest.keyClicks(box, text.removesuffix("\n"))
    if text.endswith("\n"):
        QTest.keyClick(box, Qt.Key.Key_Return)
    ui.settle()


def dialog():
    (found,) = showing(EditDialog)
    return found


def add_finding(ui, node, kind="Observed"):
    type_into(ui, "Add a finding…", node + "\n", ui.panel("evidence"))
    ui.press(kind, dialog())
    return dialog()


def click_row(ui, view, row):
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(row, 0)).center())
    ui.settle()


def click_bar(ui, chart, number):
    QTest.mouseClick(chart, LEFT, pos=chart.row_box(number).center().toPoint())
    ui.settle()


def reactivate(ui):
    """After a dialog or a popup, as a window manager would do."""
    ui.window.activateWindow()
    QTest.qWaitForWindowActive(ui.window)


def copied_rows():
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
