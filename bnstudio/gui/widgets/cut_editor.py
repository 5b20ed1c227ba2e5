"""Edits how a column of data becomes a node's states, and shows the states with their counts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from bnstudio.display import Grid, percent
from bnstudio.editor.data_choices import Recipe
from bnstudio.gui.widgets.basic import column, label, row
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.grid_view import GridView
from bnstudio.gui.widgets.named import named

if TYPE_CHECKING:
    from bnstudio.editor.data_nodes import Preview

_METHODS = {
    "categories": "A state for each value",
    "frequency": "Equal frequency",
    "width": "Equal width",
    "whole": "Whole numbers",
    "points": "My own cut points",
}


class CutEditor(QWidget):
    edited = Signal(Recipe)

    def __init__(self) -> None:
        super().__init__()
        self.recipe, self._method = Recipe(), "categories"
        self.method = Choice("How to cut", _METHODS, lambda method: self._edit(method=method))
        self.count = named("Number of intervals", QSpinBox(minimum=2, maximum=1000, suffix=" intervals"))
        self.points = named("Cut points", QLineEdit(placeholderText="Such as 18 40 65"))
        self.blanks = named("Values to read as blank", QLineEdit(placeholderText="Such as -99; unknown"))
        self.problem, self.notice = label(role="error"), label(role="hint")
        self.states = GridView("States")
        self.states.horizontalHeader().setStretchLastSection(True)
        blanks = row(label("Read as blank", wrap=False), self.blanks)
        self.setLayout(
            column(row(self.method, self.count, self.points), self.problem, self.states, self.notice, blanks)
        )
        self.count.valueChanged.connect(lambda count: self._edit(method=self._method, count=count))
        self.points.textEdited.connect(lambda text: self._edit(points=text))
        self.blanks.textEdited.connect(lambda text: self._edit(blanks=text))
        self.show_recipe(self.recipe)

    def show_recipe(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.count.blockSignals(True)
        self.count.setValue(recipe.count)
        self.count.blockSignals(False)
        self.points.setText(recipe.points)
        self.blanks.setText(recipe.blanks)
        self._show_method(recipe.method or self._method)

    def show_preview(self, preview: "Preview", names: Sequence[str] = ()) -> None:
        """`names` are states of a node that would stand for the intervals."""
        plan = preview.plan
        self._show_method(self.recipe.method or preview.method)
        unsuitable = plan.unsuitable and f"This column may not suit: {plan.unsuitable}."
        for line, text in ((self.problem, plan.problem), (self.notice, unsuitable or plan.notice)):
            line.setText(text)
            line.setVisible(bool(text))
        states = plan.node.states if plan.node else ()
        states = tuple(f"{name}: {state}" for name, state in zip(names, states, strict=True)) if names else states
        total = sum(preview.counts) or 1
        lines = [(state, count, percent(count / total)) for state, count in zip(states, preview.counts, strict=True)]
        self.states.set_grid(Grid(("State", "Rows", "Share"), lines))
        self.states.setColumnWidth(0, max(self.states.columnWidth(0), 170))

    def _show_method(self, method: str) -> None:
        self._method = method
        self.method.show_value(method)
        self.count.setVisible(method in ("frequency", "width"))
        self.points.setVisible(method == "points")

    def _edit(self, **changes: Any) -> None:
        self.recipe = replace(self.recipe, **changes)
        self._show_method(self.recipe.method or self._method)
        self.edited.emit(self.recipe)
