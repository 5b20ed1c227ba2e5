"""The first screen."""

from PySide6.QtWidgets import QWidget

from bnstudio.gui.storage import Storage


class Welcome(QWidget):
    def __init__(self, storage: Storage) -> None:
        super().__init__()
