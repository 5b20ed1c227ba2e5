"""A drop-down list for users' names, which must not widen it."""

from PySide6.QtWidgets import QComboBox


def narrow_combo(name: str) -> QComboBox:
    combo = QComboBox(accessibleName=name, minimumContentsLength=9, maxVisibleItems=16)
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return combo
