"""Makes a new network from a table of data: which columns, how each is cut, and which arcs."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QWidget

from bnstudio.display import counted, listed
from bnstudio.editor.data_choices import Choices, Recipe
from bnstudio.gui import theme
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.waiting import run_in_turn
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import button, column, label, row
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.cut_editor import CutEditor
from bnstudio.gui.widgets.named import named, narrow_combo
from bnstudio.gui.widgets.task import TaskBar

if TYPE_CHECKING:
    from bnstudio.editor.data_nodes import Preview
    from bnstudio.learning.report import FitReport
    from bnstudio.learning.table import DataTable

_STRUCTURES = {"naive": "Naive Bayes", "tan": "Tree-augmented naive Bayes", "none": "No arcs"}
_PRIORS = {"none": "Plain counts", "uniform": "Uniform prior"}
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class NewNetworkDialog(QDialog):
    """`made` gets the fit, the class, and the choices under which the data matches the new network."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        table: "DataTable",
        made: Callable[["FitReport", str | None, Choices], object],
    ) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(f"New network from {table.source}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.table, self.made = table, made
        self.structure, self.prior = "naive", "none"
        self.names = list(table.columns)
        self.recipes = dict.fromkeys(self.names, Recipe())
        self.previews: dict[str, Preview] = {}
        self._unplanned = set(self.names)

        self.target = narrow_combo("Class")
        self.target.addItems(self.names)
        structure = Choice("Structure", _STRUCTURES, self._choose_structure)
        prior = Choice("Tables", _PRIORS, lambda prior: setattr(self, "prior", prior))
        top = row(structure, label("Class", wrap=False), self.target, label("Tables", wrap=False), prior, spacing=8)
        top.setStretch(2, 1)
        self.list = named("Columns to use", QTreeWidget())
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderLabels(["Column", "States"])
        self.list.setColumnWidth(0, 180)
        self.list.setStyleSheet("QTreeView::item { padding: 3px 0 }")
        self.items = {name: QTreeWidgetItem([name]) for name in self.names}
        self.list.addTopLevelItems(list(self.items.values()))
        self.editor = CutEditor()
        self.everywhere = button("Cut all numeric columns like this", self._cut_all)
        self.everywhere.setEnabled(False)  # until the first preview is there
        self.editor.setFixedWidth(340)
        self.planning, self.making = TaskBar(session.analyses), TaskBar(session.jobs)
        buttons = QDialogButtonBox()
        self.create_button = button("Create", self._create)
        buttons.addButton(self.create_button, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.addButton(button("Cancel", self.reject), QDialogButtonBox.ButtonRole.RejectRole)
        self.create_button.setDefault(True)
        middle = row(self.list, column(self.editor, self.everywhere), spacing=12)
        self.setLayout(body := column(top, middle, self.planning, self.making, buttons, spacing=12, margin=18))
        body.setStretch(1, 1)
        self.resize(820, 500)

        self.list.currentItemChanged.connect(self._show_column)
        self.editor.edited.connect(lambda recipe: self._plan({self.current: recipe}))
        self.finished.connect(self.planning.cancel)
        self.finished.connect(self.making.cancel)
        self._plan({})

    @property
    def current(self) -> str:
        return self.names[max(self.list.currentIndex().row(), 0)]

    def _plan(self, recipes: dict[str, Recipe]) -> None:
        self.recipes |= recipes
        self._unplanned |= recipes.keys()
        self.making.cancel()
        wanted = {name: recipe for name, recipe in self.recipes.items() if name in self._unplanned}
        self.create_button.setEnabled(bool(self.previews))
        self.planning.run(deferred("data_nodes.previews", self.table, wanted), self._take, "Finding the states…")

    def _take(self, previews: "dict[str, Preview]") -> None:
        first = not self.previews
        self.previews |= previews
        self._unplanned.clear()
        for name, preview in previews.items():
            item, plan = self.items[name], preview.plan
            if first:
                item.setCheckState(0, _UNCHECKED if plan.unsuitable else _CHECKED)
            states = plan.node.states if plan.node and not plan.unsuitable else ()
            noun = "interval" if plan.cut else "state"
            item.setText(1, plan.problem or plan.unsuitable or f"{counted(len(states), noun)}: {listed(states, 6)}")
            item.setForeground(1, QColor(theme.colors().red if plan.problem else theme.colors().muted))
        if first and previews:
            # The class is most often the last column of words.
            plans = [preview.plan for preview in previews.values()]
            best = max(reversed(plans), key=lambda plan: (bool(plan.node) and not plan.unsuitable, not plan.cut))
            self.target.setCurrentIndex(self.names.index(best.column))
            self.list.setCurrentItem(self.items[self.names[0]])
            self.create_button.setEnabled(True)
        elif self.current in previews:
            self._show_preview()

    def _show_column(self) -> None:
        self.editor.show_recipe(self.recipes[self.current])
        self._show_preview()

    def _show_preview(self) -> None:
        if preview := self.previews.get(self.current):
            self.editor.show_preview(preview)
            self.everywhere.setEnabled(preview.plan.cut is not None)

    def _cut_all(self) -> None:
        model = replace(self.recipes[self.current], method=self.previews[self.current].method)
        cut = (name for name, preview in self.previews.items() if preview.plan.cut)
        self._plan({name: replace(model, blanks=self.recipes[name].blanks) for name in cut})

    def _choose_structure(self, structure: str) -> None:
        self.structure = structure
        self.target.setEnabled(structure != "none")

    def _create(self) -> None:
        target = None if self.structure == "none" else self.names[self.target.currentIndex()]
        used = {
            n: recipe for n, recipe in self.recipes.items() if n == target or self.items[n].checkState(0) == _CHECKED
        }
        columns = {name: name if name in used else None for name in self.names}
        choices = Choices(columns, {name: recipe.settled for name, recipe in used.items()})

        def done(report: "FitReport") -> None:
            self.accept()
            self.made(report, target, choices)

        work = deferred("data_nodes.new_network", self.table, used, self.structure, target, self.prior)
        run_in_turn(self.making, work, done, "Making the network…")
