"""The Query panel: posteriors by elimination, marginal MAP, the MPE, and a comparison of the last two."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QSpinBox

from bnstudio.display import Grid
from bnstudio.editor.asking import ORDER_TITLES, Asking
from bnstudio.editor.belief_source import BeliefSource
from bnstudio.editor.marks import NO_MARKS
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, button, column, label, row
from bnstudio.gui.widgets.choice import Choice
from bnstudio.gui.widgets.grid_view import SqueezedGridView
from bnstudio.gui.widgets.node_picker import TargetPicker
from bnstudio.gui.widgets.segments import Segments
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.editor.query_answers import QueryAnswer

_VIEWS = {
    "posterior": "The probabilities of the targets, given the findings.",
    "map": "Marginal MAP: the most probable states of the targets together, whatever the other nodes are.",
    "mpe": "The most probable explanation: the best state for every unobserved node at once.",
    "compare": (
        "MPE: the targets' states in the best state of the whole network.\n"
        "MAP: their best states together, with the rest summed out.\n"
        "Alone: each one's likeliest state, which together may even be impossible."
    ),
}
_MOST_RANKS = 100


class QueryPanel(Panel):
    asks_about_targets = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = Segments("Posterior", "MAP", "MPE", "Compare")
        self.meaning = label(role="hint")
        self.picker = TargetPicker(session)
        self.joint = QCheckBox("Joint table")
        self.joint.setChecked(True)
        self.count = QSpinBox(minimum=1, maximum=_MOST_RANKS, prefix="Top ")
        self.count.setAccessibleName("Number of explanations")
        methods = {name: name for name in ("max-sum", "max-product")}
        self.method = Choice("Method", methods, lambda method: session.ask(max_method=method))
        self.order = Choice("Elimination order", ORDER_TITLES, lambda strategy: session.ask(strategy=strategy))
        self.task = TaskBar(session.analyses)
        self.caption = label()
        self.table = SqueezedGridView("Answer")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().sectionClicked.connect(self._mark_column)
        self.table.selectionModel().currentChanged.connect(self._mark_current)
        steps = button("Show the steps", partial(session.panel_requested.emit, "elimination"))
        self.result = boxed(column(self.table, row(button("Copy table", self.table.copy), steps, None)))
        options = column(
            row(label("Order", wrap=False), self.order, self.method, None), row(self.count, self.joint, None)
        )
        layout = column(self.views, self.meaning, self.picker, options, self.task, self.caption, spacing=10, margin=14)
        layout.addWidget(self.result, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self.answer: QueryAnswer | None = None

        self.watch_model()
        self.watch(session.targets_changed, session.asking_changed, self.joint.toggled, self.count.valueChanged)
        self.views.changed.connect(self._choose_view)
        self.task.outdated.connect(self._clear)

    @property
    def view(self) -> str:
        return list(_VIEWS)[self.views.index]

    def refresh(self) -> None:
        session, asking = self.session, self.session.asking
        if (self.view, asking.kind) != ("compare", "map"):
            self.views.set_index(list(_VIEWS).index(asking.kind))
        view, targets = self.view, session.targets
        self.meaning.setText(_VIEWS[view])
        self.order.show_value(asking.strategy)
        self.method.show_value(asking.max_method)
        self.picker.setVisible(view != "mpe")
        self.joint.setVisible(view == "posterior" and len(targets) > 1)
        self.count.setVisible(view in ("map", "mpe"))
        self.method.setVisible(view != "posterior")
        if targets or (view == "mpe" and session.net.nodes):
            options = self.joint.isChecked(), self.count.value(), session.live.source
            work = partial(_answer, view, session.net, targets, asking, *options)
            self.task.run(work, self._show, "Eliminating…")
        else:
            self.task.cancel()
            self._clear()
            self._say("Click a node's title on the canvas to make it a target. T adds more.")

    def _choose_view(self) -> None:
        self.session.ask(kind="map" if self.view == "compare" else self.view)
        self.raise_marks()
        self.invalidate()

    def _say(self, text: str) -> None:
        self.caption.setText(text)
        self.caption.setVisible(bool(text))

    def _clear(self) -> None:
        self.answer = None
        self._say("")
        self.table.set_grid(Grid((), ()))
        self.result.hide()
        self.show_marks(NO_MARKS)

    def _show(self, answer: "QueryAnswer") -> None:
        self.answer = answer
        self._say(answer.grid.caption)
        behaviour = QAbstractItemView.SelectionBehavior
        self.table.setSelectionBehavior(behaviour.SelectColumns if len(answer.marks) > 1 else behaviour.SelectRows)
        self.table.set_grid(answer.grid)
        self.result.show()
        self.show_marks(answer.marks[0] if answer.marks else NO_MARKS)

    def _mark_current(self, index: QModelIndex) -> None:
        self._mark_column(index.column())

    def _mark_column(self, number: int) -> None:
        if self.answer and 1 <= number <= len(self.answer.marks):
            self.show_marks(self.answer.marks[number - 1])
            self.raise_marks()


def _answer(
    view: str, net: Network, targets: tuple[str, ...], asking: Asking, joint: bool, count: int, source: BeliefSource
) -> "QueryAnswer":
    from bnstudio.editor import query_answers

    if view == "posterior":
        return query_answers.posterior(net, targets, asking, joint)
    if view == "compare":
        return query_answers.compared(net, targets, asking, source)
    return query_answers.most_probable(net, targets, asking, count, source)
