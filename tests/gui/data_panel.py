"""Uses the Data panel as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from tests.gui.file_dialogs import choose_file


def open_data(ui, path, text=None):
    if text is not None:
        path.write_text(text, "utf-8")
    ui.act("open_data")
    choose_file(ui, path)
    return ui.panel("data")


def choose(ui, name, entry, inside=None):
    """Pick an entry of a drop-down list."""
    combo = ui.find(name, inside, QComboBox)
    index = combo.findText(entry)
    assert index >= 0, f"{name} has no {entry!r}"
    combo.setCurrentIndex(index)
    combo.activated.emit(index)
    ui.settle()


def click_row(ui, view, row):
    index = view.model().index(row, 0)
    view.scrollTo(index)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.visualRect(index).center())
    ui.settle()


def cells(view, most=200):
    model = view.model()
    columns = range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in range(min(model.rowCount(), most))]
