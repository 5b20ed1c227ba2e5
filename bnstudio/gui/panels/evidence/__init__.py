"""The evidence panel: the findings, how well they fit the model, and the baseline that the bars are compared with."""

from functools import partial

from bnstudio.analysis.conflict import ConflictMeasure
from bnstudio.display import listed
from bnstudio.editor.evidence_marks import conflict_marks
from bnstudio.editor.marks import NO_MARKS
from bnstudio.gui.case_commands import save_new_case
from bnstudio.gui.dialogs.finding import FindingDialog
from bnstudio.gui.engine_work import with_engine
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.evidence.finding_list import FindingList
from bnstudio.gui.panels.evidence.verdict import Impossible, VerdictView, judge
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, button, column, label, row, rule
from bnstudio.gui.widgets.node_picker import NodeSearch
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.gui.widgets.tools import tool
from bnstudio.model import edits
from bnstudio.model.findings import describe
from bnstudio.model.network import Network

_NO_FINDINGS = (
    "Click a state on the canvas to observe it, or Shift-click to rule it out. Search above for those too, and for a "
    "likelihood or an intervention."
)


class EvidencePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.search = NodeSearch(session, "Add a finding…")
        self.search.picked.connect(lambda name: FindingDialog(self, session, name).open())
        self.count, self.hint = label(role="hint", wrap=False), label(_NO_FINDINGS, "hint")
        self.save = tool(
            "bookmark-plus-outline", "Save the findings as a case", partial(save_new_case, session), "Save"
        )
        clear = partial(session.document.edit, "Clear evidence", edits.clear_findings)
        self.clear = tool("eye-off-outline", "Retract all findings", clear, "Clear")
        self.list = FindingList(session)
        heading = row(label("Findings", "heading", wrap=False), self.count, None, self.save, self.clear)
        findings = column(heading, self.hint, self.list, spacing=4)

        self.task, self.verdict = TaskBar(session.analyses), VerdictView(session)
        self.task.outdated.connect(partial(self._show_verdict, None))
        self.judgement = boxed(column(rule(), self.task, self.verdict, spacing=12))

        self.baseline = label(role="hint")
        self.pin = button("Pin these findings", lambda: session.live.pin(session.net.evidence))
        self.unpin = button("Back to the prior", partial(session.live.pin, None))
        baseline = column(label("Baseline", "heading"), self.baseline, row(self.pin, self.unpin, None), spacing=6)
        self.set_scrolling_layout(
            column(self.search, findings, self.judgement, rule(), baseline, None, spacing=12, margin=14)
        )
        self.watch_model()
        session.document.changed.connect(self._follow_muted)
        session.live.changed.connect(self._show_baseline)

    def refresh(self) -> None:
        net = self.session.net
        total = len(net.evidence) + len(net.muted)
        self.count.setText(f"{len(net.evidence):,} of {total:,} on" if net.muted else f"{total or 'none'}")
        self.hint.setVisible(not total)
        self.save.setEnabled(bool(net.evidence))
        self.clear.setEnabled(bool(total))
        self.list.refresh()
        self._show_baseline()
        self.judgement.setVisible(bool(net.evidence))
        if net.evidence:
            self.task.run(with_engine(self.session, judge, net.evidence), self._show_verdict, "Checking the findings…")
        else:
            self.task.cancel()
            self._show_verdict(None)

    def _follow_muted(self, old: Network, new: Network) -> None:
        if old.muted != new.muted:
            self.invalidate()

    def _show_verdict(self, verdict: ConflictMeasure | Impossible | None) -> None:
        self.verdict.show_verdict(verdict)
        if isinstance(verdict, Impossible):
            self.list.refresh(verdict.conflict.findings)
            self.show_marks(conflict_marks(verdict.conflict))
            self.raise_marks()
        else:
            self.show_marks(NO_MARKS)

    def _show_baseline(self) -> None:
        net, live = self.session.net, self.session.live
        if live.pinned is None:
            self.baseline.setText("The tick on each bar shows the prior. Pin findings to see what later ones change.")
        else:
            pinned = listed((describe(net.nodes[n], f) for n, f in live.pinned.items()), 5) or "no findings"
            self.baseline.setText(f"The tick on each bar shows the belief given {pinned}.")
        possible = live.pending or live.beliefs is not None
        self.pin.setEnabled(bool(net.evidence) and possible and live.pinned != net.evidence)
        self.unpin.setEnabled(live.pinned is not None)
