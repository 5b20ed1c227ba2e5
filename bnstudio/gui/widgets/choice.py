"""A drop-down list of values with titles."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox


class Choice(QComboBox):
    """`chosen` hears only of the user's choices, so showing a value never feeds back."""

    def __init__(self, name: str, titles: Mapping[Any, str], chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._values = list(titles)
        self.addItems(list(titles.values()))
        self.activated.connect(lambda index: chosen(self._values[index]))

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value))
