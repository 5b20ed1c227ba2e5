"""A row of joined buttons of which one is on: the views within a panel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from bnstudio.gui.widgets.basic import row


class Segments(QWidget):
    changed = Signal(int)

    def __init__(self, *titles: str) -> None:
        super().__init__()
        self.group = QButtonGroup(self)
        buttons = [QPushButton(title, autoDefault=False) for title in titles]
        for number, each in enumerate(buttons):
            each.setCheckable(True)
            each.setObjectName("segment")
            each.setProperty("first", number == 0)
            each.setProperty("last", number == len(buttons) - 1)
            self.group.addButton(each, number)
        buttons[0].setChecked(True)
        self.setLayout(row(*buttons, spacing=0))
        self.group.idToggled.connect(lambda number, on: self.changed.emit(number) if on else None)

    @property
    def index(self) -> int:
        return self.group.checkedId()

    def set_index(self, index: int) -> None:
        self.group.button(index).setChecked(True)
