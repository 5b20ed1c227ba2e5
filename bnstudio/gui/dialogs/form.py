"""A small dialog that makes one edit, and stays open with the reason if the edit is refused."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from bnstudio.errors import Error
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import Part, button, column, label
from bnstudio.model.network import Network


class EditDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, title: str, confirm: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session = session
        self.error = label(role="error")
        self.error.hide()
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(confirming := button(confirm, self.accept), QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(button("Cancel", self.reject), QDialogButtonBox.ButtonRole.RejectRole)
        confirming.setDefault(True)
        session.document.opened.connect(self.reject)

    def set_parts(self, *parts: Part) -> None:
        self.setLayout(column(*parts, self.error, self.buttons, spacing=10, margin=18))

    def edited(self, net: Network) -> Network:
        """The network with the dialog's edit. Raises a `bn.Error` to refuse."""
        raise NotImplementedError

    def accept(self) -> None:
        try:
            net = self.edited(self.session.net)
        except Error as error:
            self.error.setText(str(error))
            self.error.show()
            return
        super().accept()
        self.session.document.apply(self.windowTitle(), net)
