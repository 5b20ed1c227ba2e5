"""Controls that get their accessible name as they are made."""

from typing import TypeVar

from PySide6.QtWidgets import QComboBox, QWidget

_Control = TypeVar("_Control", bound=QWidget)


def named(name: str, control: _Control) -> _Control:
    control.setAccessibleName(name)
    return control


def narrow_combo(name: str) -> QComboBox:
    """A drop-down list for users' names, which must not widen it."""
    combo = named(name, QComboBox(minimumContentsLength=9, maxVisibleItems=16))
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo
