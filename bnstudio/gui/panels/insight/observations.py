"""What to observe next: nodes ranked by what they would tell, and the target's belief for each outcome of one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QComboBox

from bnstudio.analysis.information import Outcome, Ranking, rank_observations
from bnstudio.display import counted, percent
from bnstudio.editor.insight_marks import ranking_marks
from bnstudio.editor.marks import Marks
from bnstudio.gui.engine_work import with_engine
from bnstudio.gui.panels.insight.view import MOST_BARS, ChartView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.bar_chart import Bar, BarChart, Bars
from bnstudio.gui.widgets.basic import boxed, column, label, row, rule, tooltip
from bnstudio.gui.widgets.scrolling import scrolling
from bnstudio.model import edits

_TALLEST_OUTCOMES = 150
_MOST_OUTCOMES = 300


class ObservationsView(ChartView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "What to observe next")
        self._result: Ranking | None = None
        self._state = ""
        self.among = QComboBox()
        self.among.setAccessibleName("Nodes to rank")
        self.among.addItems(["All nodes", "End nodes"])
        self.among.setToolTip(
            tooltip("End nodes have no children. In a diagnostic model they are the tests and signs.")
        )
        self.among.currentIndexChanged.connect(self.changed)
        self.heading.insertWidget(2, self.among)
        self.outcomes = BarChart("Outcomes")
        self.outcome_title, self.outcome_hint = label(role="heading"), label(role="hint")
        self._outcome_area = scrolling(self.outcomes)
        heading = row(self.outcome_title, self.outcomes.export_button())
        self.detail = boxed(column(rule(), heading, self.outcome_hint, self._outcome_area, spacing=2))
        self.body.addWidget(self.detail)
        self.chart.moved.connect(self.select)
        self.outcomes.activated.connect(self._observe)
        session.selection_changed.connect(self._show_outcomes)

    def work(self, target: str, state: str) -> Callable[[], Ranking]:
        net = self.session.net
        candidates = [name for name in net.nodes if not net.dag.children[name]] if self.among.currentIndex() else None
        return with_engine(self.session, rank_observations, target, net.evidence, candidates)

    def show_result(self, result: Ranking, state: str) -> Marks:
        self._result, self._state = result, state
        title = result.net.nodes[result.target].title
        telling = [name for name, bits in result.bits.items() if bits]
        bars = [_node_bar(result, name) for name in telling[:MOST_BARS]]
        if bars:
            meaning = f"The share of the doubt about {title} that each observation is expected to remove."
        elif result.entropy:
            meaning = f"None of these nodes would tell you anything more about {title}."
        else:
            meaning = f"{title} is already certain."
        more, useless = len(telling) - len(bars), len(result.bits) - len(telling)
        rest = f"{counted(more, 'more node')} in the copied table. " if more else ""
        rest += f"{counted(useless, 'node')} would tell you nothing." if bars and useless else ""
        self.show_chart(Bars(f"What to observe next for {title}", bars, result.grid, least_span=0.01), meaning, rest)
        self._show_outcomes()
        return ranking_marks(result)

    def _show_outcomes(self) -> None:
        """Of the selected node, or else of the best."""
        result, selected = self._result, self.session.node
        if result is None or not self.chart.bars:
            self.detail.hide()
            return
        name = selected.name if selected and result.bits.get(selected.name) else next(iter(result.bits))
        title, event = result.net.nodes[name].title, f"{result.net.nodes[result.target].title} = {self._state}"
        bars = [self._outcome_bar(name, outcome) for outcome in result.outcomes(name)[:_MOST_OUTCOMES]]
        caption, grid = f"P({event}) for each outcome of {title}", partial(result.outcome_grid, [name])
        self.outcomes.show_bars(Bars(caption, bars, grid, span=(0, 1), tick=result.belief[self._state]))
        self.outcome_title.setText(f"If you observe {title}")
        self.outcome_hint.setText(f"Where {event} would stand. Click the outcome that you find to enter it.")
        self._outcome_area.setFixedHeight(min(self.outcomes.height(), _TALLEST_OUTCOMES))
        self.chart.set_current(name)
        self.detail.show()

    def _outcome_bar(self, name: str, outcome: Outcome) -> Bar:
        if outcome.belief is None:
            return Bar((name, outcome.state), f"{outcome.state} (impossible)", "", ())
        belief, words = outcome.belief[self._state], f"{outcome.state} ({percent(outcome.probability)} likely)"
        tip = ", ".join(f"{state} {percent(p)}" for state, p in list(outcome.belief.items())[:12])
        return Bar((name, outcome.state), words, percent(belief), ((belief, "accent"),), tip=tip)

    def _observe(self, outcome: tuple[str, str]) -> None:
        self.session.document.edit("Observe", edits.set_finding, *outcome)


def _node_bar(result: Ranking, name: str) -> Bar:
    share, tip = result.share(name), f"Mutual information: {result.bits[name]:.3g} of {result.entropy:.3g} bits"
    return Bar(name, result.net.nodes[name].title, percent(share), ((share, "accent"),), tip=tip)
