"""Answers the file dialogs and the questions, as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from bnstudio.gui.dialogs.ask import Question


def showing(kind=Question):
    return [widget for widget in QApplication.topLevelWidgets() if isinstance(widget, kind) and widget.isVisible()]


def file_name_box():
    (dialog,) = showing(QFileDialog)
    return dialog.findChild(QLineEdit, "fileNameEdit")


def choose_file(ui, path):
    """Type a path into the open file dialog and press Enter."""
    box = file_name_box()
    box.setText(str(path))
    QTest.keyClick(box, Qt.Key.Key_Return)
    ui.settle()


def answer(ui, choice):
    """Press a button of the open question, and return what the question said."""
    (question,) = showing()
    said = ui.text(question)
    ui.press(choice, question)
    return said
