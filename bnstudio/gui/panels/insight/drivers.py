"""What drove this: the findings, ranked by how far each moves the target."""

import math
from collections.abc import Callable

from bnstudio.analysis.impact import Impact, Impacts, finding_impact
from bnstudio.display import counted, percent
from bnstudio.editor.insight_marks import impact_marks
from bnstudio.editor.marks import Marks
from bnstudio.gui.engine_work import with_engine
from bnstudio.gui.panels.insight.view import MOST_BARS, ChartView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.bar_chart import Bar, Bars, Legend
from bnstudio.model.findings import describe

_LEGEND: Legend = ("amber", "lowers it"), ("accent", "raises it")
_WEIGHT = "Each bit of weight doubles the odds of the state, or halves them."


class DriversView(ChartView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "What drove this")
        self.chart.moved.connect(self.select)

    def work(self, target: str, state: str) -> Callable[[], Impacts]:
        return with_engine(self.session, finding_impact, target, state, self.session.net.evidence)

    def show_result(self, result: Impacts, state: str) -> Marks:
        bars = [self._bar(impact, state) for impact in result.impacts[:MOST_BARS]]
        caption = (
            f"What drove P({self.session.net.nodes[result.target].title} = {state}) to {percent(result.belief[state])}"
        )
        meaning = "How many percentage points each finding adds, given all the others."
        more = len(result.impacts) - len(bars)
        self.show_chart(
            Bars(caption, bars, result.grid, least_span=1, legend=_LEGEND),
            meaning if bars else "There are no findings yet. Click a state on the canvas to enter one.",
            f"{counted(more, 'more finding')} in the copied table." if more else _WEIGHT * bool(bars),
        )
        return impact_marks(result)

    def _bar(self, impact: Impact, state: str) -> Bar:
        net = self.session.net
        words = describe(net.nodes[impact.node], net.evidence[impact.node])
        if impact.without is None or impact.change is None or impact.weight is None:
            return Bar(impact.node, words, "", (), "Without it, the other findings are impossible")
        if not impact.change and not impact.weight:
            return Bar(impact.node, words, "0", (), "No effect, given the other findings")
        points = 100 * impact.change
        weight = "decisive" if math.isinf(impact.weight) else f"weight {_signed(impact.weight, 2)} bits"
        note = f"{percent(impact.without[state])} without it · {weight}"
        return Bar(impact.node, words, _signed(points, 1), ((points, "accent" if points > 0 else "amber"),), note)


def _signed(number: float, decimals: int) -> str:
    """Only what is next to nothing reads as zero."""
    if abs(number) < 0.001:
        return "≈ 0"
    return (f"{number:+.{decimals}f}" if abs(number) >= 10**-decimals else f"{number:+.1g}").replace("-", "−")
