"""A dialog that asks for a list, and stays open with the reason until it gets one that will do."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from bnstudio.errors import Error
from bnstudio.gui.widgets.basic import column, label


def ask_for_lines(
    parent: QWidget, title: str, prompt: str, lines: Iterable[str], take: Callable[[list[str]], object]
) -> None:
    """`take` gets the lines that are not blank, and may raise a `bn.Error`. A pasted row counts as a column."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(360)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box, error = QPlainTextEdit("\n".join(lines), tabChangesFocus=True), label(role="error")
    box.setAccessibleName(prompt)
    box.selectAll()
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    dialog.setLayout(column(label(prompt), box, error, buttons, margin=14))
    error.hide()

    def accept() -> None:
        try:
            take([line.strip() for line in box.toPlainText().replace("\t", "\n").splitlines() if line.strip()])
        except Error as reason:
            error.setText(str(reason))
            error.show()
        else:
            dialog.accept()

    buttons.accepted.connect(accept)
    buttons.rejected.connect(dialog.reject)
    dialog.open()
