"""The Predict page: the joint MAP of the targets for every row, which follows the model."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox

from bnstudio.display import counted
from bnstudio.editor.data_rows import data_columns, problem_column
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.choose_file import last_folder
from bnstudio.gui.dialogs.choose_table import choose_table_name
from bnstudio.gui.dialogs.waiting import save_file
from bnstudio.gui.panels.data.page import JobPage, Line
from bnstudio.gui.panels.data.row_table import RowTable
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import button, column, label, row
from bnstudio.gui.widgets.node_picker import TargetPicker

if TYPE_CHECKING:
    from bnstudio.editor.data_results import PredictionResult

_INVITATION = "Name the nodes to predict. Each row then gets their most probable states, given its other cells."


class PredictPage(JobPage):
    def __init__(self, source: DataSource) -> None:
        super().__init__(source)
        self.picker = TargetPicker(self.session, "Add a node to predict…")
        self.table = RowTable("Predictions")
        self.summary = Line()
        self.only = QCheckBox()
        last = row(self.summary, self.only, button("Save the predictions…", self.save), spacing=10)
        last.setStretch(0, 1)
        self.hint = label("Click a row to put it on the canvas. The targets' own columns are not looked at.", "hint")
        self.set_parts((self.picker, self.hint), column(self.table, last, spacing=6))
        self.result: PredictionResult | None = None
        self._asked = False

        self.only.toggled.connect(self._show_rows)
        self.table.picked.connect(self._enter)
        source.question_changed.connect(self._drop)

    def refresh(self) -> None:
        matched, net, targets = self.source.matched, self.session.net, self.session.targets
        if targets and matched and self.source.fresh and not self._asked:
            self._asked = True
            self.run(deferred("data_results.predict", net, matched.mapping, targets), self._take, "Predicting…")
        self.message.setText(_INVITATION if net.nodes else self.unsettled())
        self.message.setVisible(not targets)
        self.outcome.setVisible(self.result is not None)
        self.hint.setVisible(self.result is not None)

    def save(self) -> None:
        if self.result is None or self.source.reading is None:
            return
        prediction = self.result.prediction

        def write(path: Path) -> None:
            save_file(self.window(), self.session, path, deferred("data_results.save_prediction", prediction, path))

        stem = self.source.reading.path.name.split(".")[0]
        choose_table_name(self, "Save the predictions", last_folder() / f"{stem}-predicted.csv", write)

    def _take(self, result: "PredictionResult") -> None:
        self.result = result
        self.summary.say(result.summary)
        self.only.setText(f"Only the {counted(len(result.flagged), 'flagged row')}")
        self.only.setVisible(bool(len(result.flagged)))
        self._show_rows()
        self.changed.emit()

    def _show_rows(self) -> None:
        result, matched = self.result, self.source.matched
        if result and matched:
            only = result.flagged if self.only.isChecked() and len(result.flagged) else None
            first = result.columns if only is None else [problem_column(result.prediction.problems.get)]
            self.table.show_rows(first + data_columns(matched), matched.mapping.table.row_numbers, only)

    def _enter(self, row: int) -> None:
        if self.result:
            self.put_on_canvas(self.result.prediction.findings(row))

    def _drop(self) -> None:
        self.task.cancel()
        self.result, self._asked = None, False
        self.changed.emit()
