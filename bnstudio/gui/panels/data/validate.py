"""The Validate page: how well the model predicts one node, by folds or on data that it has not seen."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSpinBox

from bnstudio.display import percent
from bnstudio.editor.data_choices import Reading
from bnstudio.gui import theme
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.choose_table import choose_data
from bnstudio.gui.panels.data.charts import CalibrationChart, RocChart
from bnstudio.gui.panels.data.fit_options import PRIORS, FitOptions
from bnstudio.gui.panels.data.page import JobPage, Line, Notes
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import button, column, label, row
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.grid_view import GridModel, GridView, Index
from bnstudio.gui.widgets.named import named, narrow_combo
from bnstudio.gui.widgets.tools import menu_tool

if TYPE_CHECKING:
    from bnstudio.editor.data_results import ValidationResult

_METHODS = {"folds": "Cross-validation", "file": "On a held-out file", "open": "On the open data"}
_HINTS = {
    "folds": "Fitted anew for each fold, as set under Fit: {}.",
    "file": "Scores the model as it is.",
    "open": "Scores the model as it is: too well, if it was fitted to this data.",
}
_INVITATION = "Choose a node to see how well the model predicts it from the other columns."


class _Confusion(GridModel):
    """A cell is shaded by its share of its line: green on the diagonal, and red off it."""

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.BackgroundRole or not index.column():
            return super().data(index, role)
        colors, line = theme.colors(), index.row()
        counts: Any = self.grid.rows[line][1:]
        tone = colors.green if index.column() == line + 1 else colors.red
        return theme.mix(colors.surface, tone, 0.35 * counts[index.column() - 1] / max(sum(counts), 1))


class ValidatePage(JobPage):
    def __init__(self, source: DataSource, fit_options: FitOptions) -> None:
        super().__init__(source)
        self.fit_options, self.method = fit_options, "folds"
        self.target = narrow_combo("Node to predict")
        self.folds = named("Folds", QSpinBox(minimum=2, maximum=1000, value=10, suffix=" folds"))
        self.start_button = button("Validate the model", self.start, primary=True)
        self.hint = label(role="hint")
        method = Choice("Method of validation", _METHODS, self._choose_method)
        self.accuracy, self.baseline, self.scores = Line("lead"), Line("hint"), Line()
        self.notes = Notes("Notes on the validation")
        self.confusion = GridView("Confusion matrix", _Confusion())
        self.state = narrow_combo("State for the curves")
        self.roc, self.calibration = RocChart(), CalibrationChart()
        headline = row(self.accuracy, self.notes)
        headline.setStretch(0, 1)
        numbers = column(headline, self.baseline, self.scores, self.confusion, spacing=3)
        export = menu_tool("export-variant", "Copy or save a curve", self._fill_export_menu)
        tools = row(label("Curves for", wrap=False), self.state, export)
        tools.setStretch(1, 1)
        curves = column(row(self.roc, self.calibration), tools, spacing=5)
        curves.setStretch(0, 1)
        halves = row(numbers, curves, spacing=12)
        halves.setStretch(0, 6)
        halves.setStretch(1, 5)
        self.set_parts((self.target, method, self.folds, self.start_button, self.hint), halves)
        self.result: ValidationResult | None = None
        self._listed: object = None  # the nodes that `target` lists

        self.target.activated.connect(self._choose_target)
        self.state.activated.connect(self._show_curves)
        for signal in (source.question_changed, self.folds.valueChanged, fit_options.changed):
            signal.connect(self._drop)

    def refresh(self) -> None:
        nodes, targets = self.session.net.nodes, self.session.targets
        if nodes is not self._listed:
            self._listed = nodes
            self.target.clear()
            self.target.addItems(["Choose a node…", *(node.title for node in nodes.values())])
        self.target.setCurrentIndex(list(nodes).index(targets[0]) + 1 if targets else 0)
        problem = "" if self.method == "file" and nodes else self.unsettled()
        self.folds.setVisible(self.method == "folds")
        self.hint.setText(_HINTS[self.method].format(PRIORS[self.fit_options.prior].lower()))
        self.start_button.setText("Choose the file…" if self.method == "file" else "Validate the model")
        self.enable(self.start_button, bool(targets) and not problem and not self.task.running)
        ready = "You will see the accuracy, the confusion matrix, log loss, Brier score, ROC and calibration."
        self.message.setText(problem or (ready if targets else _INVITATION))
        self.message.setVisible(self.result is None and self.task.isHidden())
        self.outcome.setVisible(self.result is not None)

    def start(self) -> None:
        matched, net, targets = self.source.matched, self.session.net, self.session.targets
        if matched is None or not self.source.fresh or not targets:
            return
        if self.method == "file":
            choose_data(self, "Choose the held-out file", self._start_on_file)
        elif self.method == "open":
            self._run(
                deferred("data_results.validate_on", net, matched.mapping, targets[0]), matched.mapping.table.source
            )
        else:
            folds, options = self.folds.value(), self.fit_options.values()
            work = deferred("data_results.validate_by_folds", net, matched.mapping, targets[0], folds, options)
            self._run(work, f"{folds} folds")

    def _start_on_file(self, path: Path) -> None:
        if targets := self.session.targets:
            choices = self.source.choices
            self._run(
                deferred("data_results.validate_on_file", self.session.net, Reading(path), choices, targets[0]),
                path.name,
            )

    def _run(self, work: Callable[[], Any], basis: str) -> None:
        self._drop()
        self.run(work, lambda result: self._take(result, basis), "Validating…")

    def _take(self, result: "ValidationResult", basis: str) -> None:
        self.result, scored = result, result.validation
        self.accuracy.say(f"{scored.correct:,} of {scored.row_count:,} right: {percent(scored.accuracy)}")
        self.baseline.say(f"The commonest state gives {percent(scored.baseline)}. On {basis}.")
        self.scores.say(f"Log loss {result.log_loss:.4g} · Brier score {result.brier:.4g}".replace("inf", "infinite"))
        self.notes.show_notes(scored.notices)
        self.confusion.set_grid(result.confusion)
        self.state.clear()
        self.state.addItems(scored.target.states)
        self.state.setCurrentIndex(scored.target.index(result.rarest))
        self._show_curves()
        self.changed.emit()

    def _show_curves(self) -> None:
        if self.result:
            target = self.result.validation.target
            state = target.states[self.state.currentIndex()]
            self.roc.show_curve(f"{target.title} = {state}", self.result.rocs[state])
            self.calibration.show_curve(f"{target.title} = {state}", self.result.calibrations[state])

    def _fill_export_menu(self, menu: QMenu) -> None:
        for chart in (self.roc, self.calibration):
            chart.fill_menu(menu.addMenu(chart.accessibleName()))

    def _choose_target(self, index: int) -> None:
        if index:
            self.session.set_targets([list(self.session.net.nodes)[index - 1]])
        self.changed.emit()

    def _choose_method(self, method: str) -> None:
        if method != self.method:
            self.method = method
            self._drop()

    def _drop(self) -> None:
        self.task.cancel()
        self.result = None
        self.changed.emit()
