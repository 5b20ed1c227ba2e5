"""Settles how a data file is read, where that cannot be worked out from the file."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QSpinBox, QWidget

from bnstudio.editor.data_choices import Reading
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.widgets.basic import boxed
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.named import form, named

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
        self.reading = reading
        sheet = "Sheet", "sheet", _AUTOMATIC | {name: name for name in sheets}
        layout = self._choice(*(sheet if sheets else ("Separator", "separator", _SEPARATORS)))
        header = named("Row of the column names", QSpinBox(maximum=1_000_000, value=reading.header_row or 0))
        header.setSpecialValueText("Automatic")
        header.valueChanged.connect(lambda number: self._set("header_row", number or None))
        fields = boxed(form(layout, self._choice("Decimal mark", "decimal", _DECIMALS), header))
        title = f"{reading.path.name} was not opened" if problem else f"How to read {reading.path.name}"
        super().__init__(parent.window(), title, problem, ("Read", lambda: read(self.reading)), details=fields)
        self.setMinimumWidth(460)
        self.adjustSize()

    def _choice(self, name: str, field: str, titles: dict[str | None, str]) -> Choice:
        choice = Choice(name, titles, partial(self._set, field))
        choice.show_value(value if (value := getattr(self.reading, field)) in titles else None)
        return choice

    def _set(self, field: str, value: object) -> None:
        self.reading = replace(self.reading, **{field: value})  # type: ignore[arg-type]
