"""The insight panel: for one target, what drove its belief, what to observe next, and which numbers matter."""

from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox

from bnstudio.display import percent
from bnstudio.editor.marks import NO_MARKS
from bnstudio.errors import ImpossibleEvidence
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.insight.drivers import DriversView
from bnstudio.gui.panels.insight.numbers import NumbersView
from bnstudio.gui.panels.insight.observations import ObservationsView
from bnstudio.gui.panels.insight.view import ChartView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, button, column, label, row, shortened, tooltip
from bnstudio.gui.widgets.node_picker import NodeSearch
from bnstudio.gui.widgets.segments import Segments
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.model.node import Node
from bnstudio.model.states import off_state

_LONGEST_TITLE = 28  # characters; more would leave the chart no room
_NO_TARGET = (
    "Choose a target here, or click a node's title on the canvas. You then see which findings drove its belief, what "
    "is best to observe next, and which numbers in the tables it depends on."
)


class InsightPanel(Panel):
    """Of several targets, it asks about the latest."""

    asks_about_targets = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = Segments("Why", "What next", "Which numbers")
        self.search = NodeSearch(session, "Choose the target…")
        self.search.picked.connect(self._choose_target)
        self.hint = label(_NO_TARGET, "hint")
        self.title, self.belief = label(role="lead"), label(role="title", wrap=False)
        self.state = QComboBox()
        self.state.setAccessibleName("The target's state")
        self.state.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.state.setMaximumWidth(130)
        self.state.textActivated.connect(self._choose_state)
        question = row(self.title, self.state, self.belief, spacing=8)
        question.setStretch(0, 1)
        self.question = boxed(question)
        self.task = TaskBar(session.analyses)
        self.task.outdated.connect(partial(self._show_view, None))
        self.explain = button("Show why", partial(session.panel_requested.emit, "evidence"))
        self.task.failed.connect(lambda error: self.explain.setVisible(isinstance(error, ImpossibleEvidence)))
        self.drivers, self.observations = DriversView(session), ObservationsView(session)
        self.numbers = NumbersView(session)
        self._views: tuple[ChartView, ...] = self.drivers, self.observations, self.numbers
        self._chosen_states: dict[str, str] = {}

        parts = self.views, self.search, self.hint, self.question, self.task, row(self.explain, None)
        layout = column(*parts, spacing=10, margin=14)
        for view in self._views:
            layout.addWidget(view, 1)
            self.watch(view.changed)
        layout.addStretch()
        self.setLayout(layout)
        self._show_view(None)

        self.watch_model()
        self.watch(session.targets_changed, self.views.changed)
        self.views.changed.connect(self.raise_marks)
        session.live.changed.connect(self._show_belief)
        session.document.opened.connect(self._chosen_states.clear)

    @property
    def target(self) -> Node | None:
        return self.session.net.nodes[self.session.targets[-1]] if self.session.targets else None

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_view(None)

    def refresh(self) -> None:
        target, view = self.target, self._views[self.views.index]
        self.hint.setVisible(target is None)
        self.search.setPlaceholderText("Change the target…" if target else "Choose the target…")
        self.question.setVisible(target is not None)
        self.explain.hide()
        if target is None:
            self.task.cancel()
            self._show_view(None)
            return
        state = self._state_of(target)
        self.title.setText(shortened(target.title, _LONGEST_TITLE))
        self.title.setToolTip(tooltip(target.title))
        if tuple(map(self.state.itemText, range(self.state.count()))) != target.states:
            self.state.clear()
            self.state.addItems(list(target.states))
        self.state.setCurrentIndex(target.index(state))
        self._show_belief()
        self.task.run(view.work(target.name, state), partial(self._show_result, view, state), "Analysing…")

    def _show_result(self, view: ChartView, state: str, result: Any) -> None:
        self.show_marks(view.show_result(result, state))
        self._show_view(view)

    def _show_view(self, shown: ChartView | None) -> None:
        for view in self._views:
            view.setVisible(view is shown)
        if shown is None:
            self.show_marks(NO_MARKS)

    def _show_belief(self) -> None:
        target, live = self.target, self.session.live
        if target is not None and live.beliefs is not None and target.name in live.beliefs:
            self.belief.setText(percent(live.beliefs[target.name][self._state_of(target)]))
        elif live.overdue or not live.pending:
            self.belief.setText("–")

    def _state_of(self, target: Node) -> str:
        """Unless the user chose one, the first that does not mean absent or normal: "worn" rather than "ok"."""
        if (chosen := self._chosen_states.get(target.name, "")) in target.states:
            return chosen
        return target.states[1 if off_state(target.states) == 0 and len(target.states) > 1 else 0]

    def _choose_state(self, state: str) -> None:
        if self.target:
            self._chosen_states[self.target.name] = state
            self.invalidate()

    def _choose_target(self, name: str) -> None:
        """It takes the place of the one shown. The other targets stay, for the other panels."""
        targets = self.session.targets
        kept = [other for other in targets if other != name] if name in targets else targets[:-1]
        self.session.set_targets([*kept, name])
