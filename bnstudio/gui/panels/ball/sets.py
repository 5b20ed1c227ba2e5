"""The three sets, and why the selected node is in them or not."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from bnstudio.analysis.relevance import Relevance, requisite_network
from bnstudio.editor.ball_marks import ball_marks, reason_marks
from bnstudio.editor.marks import Marks, merged
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import button, column, label, row, rule
from bnstudio.gui.widgets.node_links import NodeLinks
from bnstudio.gui.widgets.segments import Segments

_TOPICS = ("relevance", "table", "finding")


class _SetList(QWidget):
    def __init__(self, session: Session, sign: str, tone: str, title: str, meaning: str) -> None:
        super().__init__()
        mark = label(sign, "heading", wrap=False)
        mark.setProperty("tone", tone)
        self.count = label(role="hint", wrap=False)
        self.links = NodeLinks(session, title)
        heading = row(mark, label(title, "heading", wrap=False), self.count, None, spacing=5)
        self.setLayout(column(heading, label(meaning, "hint"), self.links, spacing=1))

    def show_names(self, names: list[str], count: int, total: int, after: str = "") -> None:
        self.count.setText(f"{count:,} of {total:,}")
        self.links.show_names(names, after if count else "None")


class SetsView(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.tables = _SetList(session, "▲", "violet", "Requisite nodes", "Only these tables can change the answer.")
        self.findings = _SetList(
            session, "✓", "green", "Requisite observations", "Only these findings can change the answer."
        )
        self.irrelevant = _SetList(
            session, "┅", "muted", "Irrelevant nodes", "Observing these would tell you nothing new."
        )
        self.fixed = _SetList(session, "=", "muted", "Determined nodes", "The findings fix their states.")
        self.topic = Segments("The node", "Its table", "Its finding")
        self.topic.changed.connect(self.changed)
        self.why, self.because = label(role="heading"), label()
        self.why_hint = label("Select any other node to see why it matters, or why not.", "hint")
        extract = button(
            "Open the requisite part as a new model", self._extract, "A smaller network that gives the same answer"
        )
        why = column(self.why_hint, self.why, self.because, self.topic, spacing=5)
        sets = self.tables, self.findings, self.irrelevant, self.fixed
        self.setLayout(column(*sets, rule(), why, rule(), row(extract, None), spacing=12))
        self._result: Relevance | None = None
        self._marks = Marks()
        self._subject = "", False  # the node that was last explained, and whether it had a finding

    def show_result(self, result: Relevance) -> Marks:
        if result is not self._result:
            self._result, self._marks = result, ball_marks(result.net, result)
            self._list(result)
        node = self.session.node
        asked = node is not None and (node.name,) != result.targets
        self.why_hint.setVisible(not asked)
        for widget in (self.why, self.because, self.topic):
            widget.setVisible(asked)
        if node is None or not asked:
            return self._marks
        reasons = {reason.topic: reason for reason in result.why(node.name).reasons}
        self.topic.group.button(2).setEnabled("finding" in reasons)
        # That an observed node is irrelevant goes without saying: its finding is what the user wonders about.
        if (subject := (node.name, "finding" in reasons)) != self._subject:
            self._subject = subject
            self.topic.set_index(2 if "finding" in reasons else 0)
        reason = next(reason for topic, reason in reasons.items() if topic == _TOPICS[self.topic.index])
        self.why.setText(reason.question)
        self.because.setText(reason.text)
        return merged([self._marks, reason_marks(reason)])

    def _list(self, result: Relevance) -> None:
        total, finding_count = len(result.net.nodes), len(result.observed | result.soft)
        for widget, names, among in (
            (self.tables, result.requisite_nodes, total),
            (self.findings, result.requisite_observations, finding_count),
            (self.fixed, result.determined - result.observed, total),
        ):
            widget.show_names(result.in_order(names), len(names), among)
        self.fixed.setVisible(bool(result.determined - result.observed))
        unobserved = result.in_order(result.irrelevant - result.observed)
        rest = f"{'and' if unobserved else 'Only'} the {len(result.observed):,} already observed"
        self.irrelevant.show_names(unobserved, len(result.irrelevant), total, rest if result.observed else "")

    def _extract(self) -> None:
        if result := self._result:
            observed = {name: result.findings.get(name) for name in result.in_order(result.observed | result.soft)}
            self.session.window_requested.emit(requisite_network(self.session.net, result.targets, observed))
