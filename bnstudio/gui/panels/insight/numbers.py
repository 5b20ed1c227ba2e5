"""Which numbers matter: a tornado chart of the table entries that most move the target."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from bnstudio.analysis.sensitivity import Entry, Sensitivity, sensitivity
from bnstudio.display import percent
from bnstudio.editor.entry_words import entry_words
from bnstudio.editor.insight_marks import sensitivity_marks
from bnstudio.editor.marks import Marks
from bnstudio.gui.engine_work import with_engine
from bnstudio.gui.panels.insight.view import MOST_BARS, ChartView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.bar_chart import Bar, Bars, Legend
from bnstudio.gui.widgets.basic import tooltip

_LEGEND: Legend = ("amber", "entry lower"), ("accent", "entry higher")
_SPREADS = {"± 0.01": 0.01, "± 0.05": 0.05, "± 0.1": 0.1, "± 0.2": 0.2, "0 to 1": 1.0}


class NumbersView(ChartView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Which numbers matter")
        self.spread = QComboBox()
        self.spread.setAccessibleName("How far each entry varies")
        self.spread.setToolTip(tooltip("How far each entry varies. The rest of its row follows in proportion."))
        self.spread.addItems(list(_SPREADS))
        self.spread.setCurrentText("± 0.1")
        self.spread.currentIndexChanged.connect(self.changed)
        self.heading.insertWidget(2, self.spread)
        self.chart.activated.connect(self._go_to_cell)

    def work(self, target: str, state: str) -> Callable[[], Sensitivity]:
        evidence, spread = self.session.net.evidence, _SPREADS[self.spread.currentText()]
        return with_engine(self.session, sensitivity, target, state, evidence, top=MOST_BARS, spread=spread)

    def show_result(self, result: Sensitivity, state: str) -> Marks:
        bars = [_bar(result, entry) for entry in result.entries]
        event = f"{result.net.nodes[result.target].title} = {state}"
        caption = f"P({event}), now {percent(result.probability)}, as each entry varies {self.spread.currentText()}"
        meaning = "The range of the answer as each table entry alone varies. Click a bar to go to its cell."
        if any(entry.unreviewed for entry in result.entries):
            meaning += " Those that matter and await review come first."
        self.show_chart(
            Bars(caption, bars, result.grid, result.probability, least_span=0.01, legend=_LEGEND),
            meaning if bars else "With these findings, no table entry can move this answer.",
        )
        return sensitivity_marks(result)

    def _go_to_cell(self, cell: tuple[str, int, int]) -> None:
        if cell[0] in self.session.net.nodes:
            self.session.go_to_cell(*cell)


def _bar(result: Sensitivity, entry: Entry) -> Bar:
    cell = entry.node, entry.row, entry.column
    event, condition = entry_words(result.net, *cell)
    low, high = entry.belief_at_low, entry.belief_at_high
    tip = (
        f"At {entry.low_value:.4g} the answer is {percent(low)}, and at {entry.high_value:.4g} it is {percent(high)}.\n"
        f"Derivative: {entry.derivative:.4g}"
    )
    return Bar(
        cell,
        event,
        " – ".join(map(percent, sorted((low, high)))),
        ((low, "amber"), (high, "accent")),
        " · ".join(filter(None, (f"now {entry.value:.3g}", condition))),
        "To review" if entry.unreviewed else "",
        tip,
    )
