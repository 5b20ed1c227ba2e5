"""Makes a node from a column of data, or cuts the column into intervals for the node that it has."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from bnstudio.editor.data_choices import Recipe
from bnstudio.errors import ModelError
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.form import EditDialog
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import label
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.cut_editor import CutEditor
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.model import edits
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.editor.data_nodes import Preview
    from bnstudio.learning.table import DataTable

_USES = {
    "replace": "The intervals become the node's states",
    "rising": "Keep its states: the first is the lowest",
    "falling": "Keep its states: the first is the highest",
}


class ColumnNodeDialog(EditDialog):
    """`settle` hears of the node that the column now has, and of the values to read as blank."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        table: "DataTable",
        column: str,
        name: str | None,
        blanks: Sequence[str],
        settle: Callable[[str, Sequence[str]], object],
    ) -> None:
        super().__init__(parent, session, *(("Cut into intervals", "Cut") if name else ("Add as a node", "Add")))
        self.table, self.column, self.name, self.settle = table, column, name, settle
        self.node = session.net.nodes[name] if name else None
        self.preview: Preview | None = None
        self.use = "rising" if self.node and not self.node.intervals and len(self.node.states) > 1 else "replace"
        self.editor = CutEditor()
        self.task = TaskBar(session.analyses)
        self.consequence = label(role="hint")
        uses = Choice("What to do with the intervals", _USES, self._choose_use)
        uses.show_value(self.use)
        self.set_parts(label(column, "title"), self.editor, self.task, uses, self.consequence)
        uses.setVisible(self.node is not None)
        self.resize(460, 480)
        recipe = Recipe("frequency", max(len(self.node.states), 2)) if self.node else Recipe()
        self.editor.show_recipe(Recipe(recipe.method, recipe.count, blanks="; ".join(blanks)))
        self.editor.edited.connect(self._plan)
        self.finished.connect(self.task.cancel)
        self._plan(self.editor.recipe)

    def edited(self, net: Network) -> Network:
        planned = self.preview.plan.node if self.preview else None
        if planned is None:
            raise ModelError("There are no states to use yet.")
        from bnstudio.editor import data_nodes  # the preview has loaded it

        if self.name is None:
            return data_nodes.with_new_node(net, planned)
        if self.use == "replace":
            return data_nodes.with_new_states(net, self.name, planned)
        if len(planned.intervals) != len(states := net.nodes[self.name].states):
            raise ModelError(
                f"To keep its states, cut it into {len(states):,} intervals, not {len(planned.intervals):,}."
            )
        return edits.set_details(net, self.name, intervals=planned.intervals[:: 1 if self.use == "rising" else -1])

    def accept(self) -> None:
        super().accept()
        if self.result() == self.DialogCode.Accepted:
            self.settle(self.name or list(self.session.net.nodes)[-1], list(self.editor.recipe.settled))

    def _plan(self, recipe: Recipe) -> None:
        self.preview = None
        self.task.run(deferred("data_nodes.preview", self.table, self.column, recipe), self._show, "Cutting…")

    def _choose_use(self, use: str) -> None:
        self.use = use
        if self.preview:
            self._show(self.preview)

    def _show(self, preview: "Preview") -> None:
        self.preview, planned, node = preview, preview.plan.node, self.node
        fits = node and planned and self.use != "replace" and len(planned.intervals) == len(node.states)
        self.editor.show_preview(preview, node.states[:: 1 if self.use == "rising" else -1] if node and fits else ())
        self.error.hide()
        if node is None:
            self.consequence.setText("The node comes without arcs. Connect it, and then fit the tables.")
        elif self.use == "replace":
            self.consequence.setText(
                "Its table, its findings and its effect on its children are cleared: fit them anew."
            )
        else:
            self.consequence.setText("The tables stay as they are.")
