"""The view option that draws each arc as thick as its influence, and follows edits and findings."""

from PySide6.QtCore import QObject, QTimer

from bnstudio.editor.marks import NO_MARKS, Marks
from bnstudio.errors import TooLarge
from bnstudio.gui.actions.base import Action, Workspace
from bnstudio.gui.engine_work import with_engine
from bnstudio.gui.session import Session
from bnstudio.model.network import Network

_STALE_AFTER_MS = 150  # most answers come sooner, and plain arcs for one frame would flicker


class InfluenceArcs(QObject):
    """Lives as a child of its session."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self.on = session, False
        self._stale = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._stale.timeout.connect(lambda: self._show(NO_MARKS))
        session.document.changed.connect(self._follow)

    def toggle(self) -> None:
        self.on = not self.on
        self._refresh()

    def _follow(self, old: Network, new: Network) -> None:
        if self.on and (old.nodes is not new.nodes or old.evidence != new.evidence):
            self._refresh()

    def _refresh(self) -> None:
        # Imported here, so that the window starts without the analyses.
        from bnstudio.analysis.influence import arc_strengths
        from bnstudio.editor.insight_marks import strength_marks

        session = self.session
        if self.on and session.net.arcs:
            if not self._stale.isActive():
                self._stale.start()
            work = with_engine(session, arc_strengths, session.net.evidence)
            session.analyses.submit(self, lambda: strength_marks(work()), self._show, self._fail)
        else:
            session.analyses.cancel(self)
            self._show(NO_MARKS)

    def _show(self, marks: Marks) -> None:
        self._stale.stop()
        self.session.overlays.show("influence", marks)

    def _fail(self, error: Exception) -> None:
        """An unfinished table or impossible findings already have their banner, and soon pass."""
        self._show(NO_MARKS)
        if isinstance(error, TooLarge):
            self.on = False
            self.session.tell(f"The strength of the arcs cannot be shown. {error}", "amber")


def _arcs(w: Workspace) -> InfluenceArcs:
    return w.session.findChild(InfluenceArcs) or InfluenceArcs(w.session)


ACTION = Action(
    "influence",
    "Arc thickness by i&nfluence",
    lambda w: _arcs(w).toggle(),
    tip="Draw each arc as thick as its parent can move its child, given the findings",
    checked=lambda w: _arcs(w).on,
)
