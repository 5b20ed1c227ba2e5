"""The Fit page: fits the tables, and shows what would change before anything does."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView

from bnstudio.display import Grid, counted, listed
from bnstudio.editor.marks import NO_MARKS, Marks
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.panels.data.charts import LikelihoodChart
from bnstudio.gui.panels.data.fit_options import FitOptions
from bnstudio.gui.panels.data.page import JobPage, Line, Notes
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.widgets.basic import button, column, label, row
from bnstudio.gui.widgets.grid_view import GridView
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.editor.data_results import FitResult

_SCROLL_BAR_ROOM = 20
_INVITATION = (
    "Fit learns the model's tables from the data, with EM where there are blanks or hidden nodes. "
    "You see the counts and the changes before you accept them.\n\n"
    "To keep a table that an expert gave, select its node and choose Data > Lock table."
)


class FitPage(JobPage):
    def __init__(self, source: DataSource, options: FitOptions, show_rows: Callable[[np.ndarray], object]) -> None:
        super().__init__(source)
        self.options, self._show_rows = options, show_rows
        self.start_button = button("Fit the tables", self.start, primary=True)
        self.scope, self.unseen = label(role="hint"), label()
        self.unseen.setProperty("tone", "amber")
        self.summary, self.warning = Line(), Line()
        self.notes = Notes("Notes on the fit")
        self.nodes, self.entries = GridView("Fitted tables"), GridView("Counts and changes")
        self.nodes.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.entries.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.accept_button = button("Accept", self._accept, "Put the fitted tables in the model", primary=True)
        self.left_out = button("Show the rows left out", self._show_left_out)
        self.course = button("Log-likelihood…", self._show_course, "Its course from iteration to iteration")
        discard = button("Discard", self._drop)
        last = row(self.left_out, self.course, self.notes, None, discard, self.accept_button)
        tables = row(self.nodes, self.entries, spacing=8)
        tables.setStretch(1, 1)
        settings = button("EM settings…", self.options.dialog.open)
        outcome = column(self.summary, self.warning, tables, last, spacing=4)
        self.set_parts((self.options, self.start_button, settings, self.scope, self.unseen), outcome)
        self.result: FitResult | None = None
        self._said = _INVITATION
        self._accepted: object = None  # the nodes that the last accepted fit made

        self.nodes.selectionModel().selectionChanged.connect(self._show_entries)
        self.nodes.doubleClicked.connect(self._reveal)
        self.options.changed.connect(self._drop)
        source.replaced.connect(self._drop_for_data)

    @property
    def applicable(self) -> bool:
        """Findings and the diagram may have changed since, but no node."""
        return self.result is not None and self.result.base.nodes is self.session.net.nodes

    def marks(self) -> Marks:
        return self.result.marks if self.result and self.applicable else NO_MARKS

    def start(self) -> None:
        if self.source.matched and self.source.fresh and not self.unsettled():
            self._drop()
            work = deferred("data_results.fit", self.session.net, self.source.matched.mapping, self.options.values())
            self.run(work, self._take, "Fitting…")
            self.changed.emit()

    def refresh(self) -> None:
        net, result, problem = self.session.net, self.result, self.unsettled()
        fixed = sum(node.locked or node.kind == "deterministic" for node in net.nodes.values())
        kept = f"\n{fixed:,} kept (locked or deterministic)." if fixed else ""
        self.scope.setText(f"{counted(len(net.nodes) - fixed, 'table')} to fit.{kept}")
        self._name_hidden_nodes()
        self.enable(self.start_button, not (problem or self.task.running or self.applicable) and fixed < len(net.nodes))
        if self._accepted is not None and self._accepted is not net.nodes:
            self._said, self._accepted = _INVITATION, None
        self.message.setText(problem or self._said)
        self.message.setVisible(result is None and self.task.isHidden())
        self.outcome.setVisible(result is not None)
        if result is None:
            return
        for part in (self.accept_button, self.nodes, self.entries):
            part.setEnabled(self.applicable)
        if self.applicable:
            self.summary.say(result.report.summary)
        else:
            self.summary.say("The model has changed since this fit began. Undo the change, or fit again.", "amber")

    def _name_hidden_nodes(self) -> None:
        """Before the fit, since the cause may be a column that goes by another name."""
        assert self.source.matched is not None
        mapping = self.source.matched.mapping
        hidden = [mapping.net.nodes[name].title for name in mapping.hidden] if mapping.column_of else []
        self.unseen.setText(
            f"No column for {listed(hidden, 3)}: fitted as hidden, unless you choose one under Columns."
        )
        self.unseen.setVisible(bool(hidden))

    def _take(self, result: "FitResult") -> None:
        self.result, report = result, result.report
        self.warning.say(" ".join(report.warnings), "amber")
        self.warning.setVisible(bool(report.warnings))
        self.notes.show_notes(report.notices)
        self.left_out.setVisible(bool(len(result.left_out)))
        self.course.setVisible(bool(report.iterations))
        self.nodes.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.nodes.set_grid(result.overview)
        self.nodes.setFixedWidth(min(self.nodes.wanted_width + _SCROLL_BAR_ROOM, self.width() * 3 // 10))
        self.nodes.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.nodes.selectRow(0)
        self.changed.emit()

    def _show_entries(self) -> None:
        if self.result and (at := self.nodes.currentIndex().row()) >= 0:
            kept = Grid(("This table is left as it is.",), ())
            header = self.entries.horizontalHeader()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
            self.entries.set_grid(self.result.details.get(self.result.names[at], kept))
            # Long names must not push the numbers out of sight.
            header.resizeSection(1, min(header.sectionSize(1), self.width() // 7))
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def _reveal(self) -> None:
        if self.result:
            self.session.select_nodes([self.result.names[self.nodes.currentIndex().row()]], reveal=True)

    def _show_left_out(self) -> None:
        if self.result:
            self._show_rows(self.result.left_out)

    def _show_course(self) -> None:
        if self.result:
            chart = LikelihoodChart(self.result.report.log_likelihoods)
            dips = "With a prior, EM raises the posterior, so the log-likelihood alone may dip."
            Question(
                self.window(),
                "The course of EM",
                "" if self.options.prior == "none" else dips,
                dismiss="Close",
                details=chart,
            ).open()

    def _accept(self) -> None:
        if self.result and self.applicable:
            report = self.result.report
            fitted = (table.after for table in report.tables.values())
            if self.session.document.edit("Fit to data", Network.with_nodes, *fitted):
                self._drop()
                self._said = f"{report.summary}\n\nThe tables are in the model now. Undo takes them back."
                self._accepted = self.session.net.nodes

    def _drop_for_data(self) -> None:
        interrupted = self.task.running or self.result is not None
        self._drop()
        if interrupted:
            self._said = "The data or its matching has changed. Fit again."

    def _drop(self) -> None:
        self.task.cancel()
        self.result, self._said = None, _INVITATION
        self.changed.emit()
