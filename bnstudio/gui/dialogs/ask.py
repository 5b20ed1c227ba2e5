"""A question or a message, with a button for each choice. All of its text is plain text."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from bnstudio.gui.widgets.basic import button, column, label

Choice = tuple[str, Callable[[], object]]
_Role = QDialogButtonBox.ButtonRole
_WIDTH = 480
_LONGEST_TEXT = 900  # characters; more would push the buttons off a small screen


class Question(QDialog):
    """Enter takes the first of `choices`, and never `risky`, which loses something. Escape takes none."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        text: str,
        *choices: Choice,
        risky: Choice | None = None,
        dismiss: str = "Cancel",
        details: str | QWidget = "",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("bnstudio")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName(title)
        if len(text) > _LONGEST_TEXT and not details:
            text, details = "", text
        body = column(label(title, "title"), spacing=10, margin=20)
        if text:
            body.addWidget(message := label(text))
            message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if isinstance(details, QWidget):
            body.addWidget(details, 1)
        elif details:
            body.addWidget(long_text := QPlainTextEdit(details, readOnly=True, tabChangesFocus=True), 1)
            long_text.setAccessibleName("Details")
        body.addSpacing(6)
        body.addWidget(box := QDialogButtonBox())
        self.setLayout(body)

        entries = [*((choice, _Role.AcceptRole) for choice in choices), ((dismiss, lambda: None), _Role.RejectRole)]
        if risky:
            entries.append((risky, _Role.DestructiveRole))
        for (name, chosen), role in entries:
            box.addButton(added := button(name, self._closing_then(chosen)), role)
            added.setAutoDefault(True)
            if name == entries[0][0][0]:
                added.setDefault(True)
                added.setFocus()
        width = max(_WIDTH + (160 if details else 0), box.sizeHint().width() + 40)
        self.setMinimumWidth(width)
        self.resize(width, body.totalHeightForWidth(width))

    def _closing_then(self, chosen: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            self.accept()
            chosen()

        return run


def inform(parent: QWidget | None, title: str, text: object, details: str = "") -> None:
    """`text` may be an exception, so that a partial call can serve as a worker's `failed`."""
    Question(parent, title, str(text), dismiss="Close", details=details).open()
