"""Controls that get their accessible name as they are made."""

from typing import TypeVar

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

_Control = TypeVar("_Control", bound=QWidget)


def named(name: str, control: _Control) -> _Control:
    control.setAccessibleName(name)
    return control


def form(*controls: QWidget) -> QFormLayout:
    """Each control beside its accessible name."""
    layout = QFormLayout(horizontalSpacing=10, verticalSpacing=6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setContentsMargins(0, 0, 0, 0)
    for control in controls:
        layout.addRow(control.accessibleName(), control)
    return layout


def narrow_combo(name: str) -> QComboBox:
    """A drop-down list for users' names, which must not widen it."""
    combo = named(name, QComboBox(minimumContentsLength=9, maxVisibleItems=16))
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo
