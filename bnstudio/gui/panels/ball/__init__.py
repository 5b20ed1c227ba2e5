"""The Bayes-Ball panel: the three sets with their reasons, the ball step by step, and a check of independence."""

from bnstudio.analysis.relevance import Relevance, bayes_ball
from bnstudio.display import counted, listed
from bnstudio.editor.ball_marks import shaded_marks
from bnstudio.gui.panels.ball.independence import IndependenceView
from bnstudio.gui.panels.ball.sets import SetsView
from bnstudio.gui.panels.ball.watch import WatchView
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, column, label, row
from bnstudio.gui.widgets.node_picker import NodePicker, TargetPicker
from bnstudio.gui.widgets.segments import Segments
from bnstudio.model.findings import Evidence

_NO_TARGET = (
    "Click a node's title on the canvas to make it the target. Bayes-Ball then marks which tables and findings can "
    "affect it, and which nodes cannot. It reads only the arcs, so the tables may be empty."
)


class BallPanel(Panel):
    """The walk takes a millisecond or two on a thousand nodes, so it runs on the GUI thread and never lags."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = Segments("Sets", "Watch the ball", "Independence")
        self.question = label(role="title")
        self.assumed = NodePicker(session, "Treat as observed…")
        self.assumed.edited.connect(session.set_assumed)
        self.hint = label(_NO_TARGET, "hint")
        pickers = row(column(TargetPicker(session), None), column(self.assumed, None))
        self.header = boxed(column(self.question, pickers))
        self.sets, self.watch_view = SetsView(session), WatchView()
        self.independence = IndependenceView(session)
        parts = self.views, self.header, self.hint, self.sets, self.watch_view, self.independence
        self.set_scrolling_layout(column(*parts, None, spacing=12, margin=14))
        self._asked: tuple[object, ...] = ()
        self.result: Relevance | None = None

        self.watch_model()
        self.watch(session.targets_changed, session.assumed_changed, session.selection_changed, self.views.changed)
        self.watch(self.sets.changed, self.watch_view.changed, self.independence.changed)
        for signal in (self.views.changed, self.watch_view.changed, self.independence.changed):
            signal.connect(self.raise_marks)

    def refresh(self) -> None:
        session, view = self.session, (self.sets, self.watch_view, self.independence)[self.views.index]
        observed = {**session.net.evidence, **dict.fromkeys(set(session.assumed) - session.net.evidence.keys())}
        self.asks_about_targets = view is not self.independence  # which has sets of its own
        self.assumed.show_names(session.assumed)
        self.header.setVisible(self.asks_about_targets)
        self.hint.setVisible(self.asks_about_targets and not session.targets)
        for each in (self.sets, self.watch_view, self.independence):
            each.setVisible(each is view and self.hint.isHidden())
        if not self.asks_about_targets:
            self.show_marks(self.independence.show_answer())
            return
        targets = listed((session.net.nodes[name].title for name in session.targets), 3) or "?"
        self.question.setText(f"P({targets} | {counted(len(observed), 'finding')})" if observed else f"P({targets})")
        if not session.targets:
            self.show_marks(shaded_marks(session.assumed))
        else:
            shown = self.sets if view is self.sets else self.watch_view
            self.show_marks(shown.show_result(self._walked(observed)))

    def _walked(self, observed: Evidence) -> Relevance:
        """The same object for as long as the question stands, so that the ball keeps its place."""
        net, targets = self.session.net, self.session.targets
        if self.result is None or self.result.net.nodes is not net.nodes or self._asked != (targets, observed):
            self._asked, self.result = (targets, observed), bayes_ball(net, targets, observed)
        return self.result
