"""Settles how a data file is read, where that cannot be worked out from the file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from bnstudio.editor.data_choices import Reading
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.widgets.basic import boxed
from bnstudio.gui.widgets.choice import Choice

_AUTOMATIC: dict[str | None, str] = {None: "Automatic"}
_SEPARATORS = _AUTOMATIC | {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
_DECIMALS = _AUTOMATIC | {".": "Point: 1,250.5", ",": "Comma: 1.250,5"}


class ReadingDialog(Question):
    def __init__(
        self,
        parent: QWidget,
        reading: Reading,
        sheets: Sequence[str],
        read: Callable[[Reading], object],
        problem: str = "",
    ) -> None:
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        title = f"{reading.path.name} was not opened" if problem else f"How to read {reading.path.name}"
        super().__init__(parent.window(), title, problem, ("Read", lambda: read(self.reading)), details=boxed(form))
        self.reading = reading
        layout = (
            ("Sheet", "sheet", _AUTOMATIC | {s: s for s in sheets})
            if sheets
            else ("Separator", "separator", _SEPARATORS)
        )
        for name, field, titles in (layout, ("Decimal mark", "decimal", _DECIMALS)):
            choice = Choice(name, titles, partial(self._set, field))
            choice.show_value(value if (value := getattr(reading, field)) in titles else None)
            form.addRow(name, choice)
        header = QSpinBox(maximum=1_000_000, value=reading.header_row or 0)
        header.setSpecialValueText("Automatic")
        header.setAccessibleName("Row of the column names")
        header.valueChanged.connect(lambda number: self._set("header_row", number or None))
        form.addRow(header.accessibleName(), header)
        self.setMinimumWidth(460)
        self.adjustSize()

    def _set(self, field: str, value: object) -> None:
        self.reading = replace(self.reading, **{field: value})  # type: ignore[arg-type]
