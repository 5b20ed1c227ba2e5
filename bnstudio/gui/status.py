"""The status bar: the size of the model, the probability of the findings, and what the engine is doing."""

from PySide6.QtWidgets import QStatusBar

from bnstudio.display import counted, from_log
from bnstudio.errors import ImpossibleEvidence, TooLarge, UnfinishedModel
from bnstudio.gui.canvas.camera import Camera
from bnstudio.gui.canvas.paint_nodes import FULL_DETAIL_ZOOM
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import icon_button, label


class StatusBar(QStatusBar):
    def __init__(self, session: Session, camera: Camera) -> None:
        super().__init__(sizeGripEnabled=False)
        self.session = session
        self.size_label, self.evidence_label, self.engine_label = (label(wrap=False) for _ in range(3))
        self.stop_button = icon_button("stop-circle-outline", "Stop the calculation", session.live.cancel)
        self.stop_button.setStyleSheet("padding: 0")
        for widget in (self.size_label, self.evidence_label, self.engine_label, self.stop_button):
            self.addWidget(widget)
        self.addPermanentWidget(afar := label("Scroll or double-click a node to zoom in", "hint", wrap=False))
        afar.hide()
        camera.moved.connect(lambda: afar.setVisible(camera.zoom < FULL_DETAIL_ZOOM))
        self.addPermanentWidget(zoom := label(role="hint", wrap=False))
        zoom.setFixedWidth(zoom.fontMetrics().horizontalAdvance("400%") + 24)  # else each zoom step lays all out anew
        camera.moved.connect(lambda: zoom.setText(f"{camera.zoom:.0%}"))
        session.document.changed.connect(self._follow)
        session.live.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        net, live = self.session.net, self.session.live
        self.size_label.setText(f"{counted(len(net.nodes), 'node')} · {counted(len(net.arcs), 'arc')}")
        self.stop_button.setVisible(live.overdue)
        if live.pending and not live.overdue:
            return
        findings = counted(len(net.evidence), "finding") if net.evidence else "No findings"
        error, sampled = live.answer.error, live.answer.sampling_error is not None
        if live.beliefs is not None and len(live.beliefs):
            findings += (
                f" · P(e) {'≈' if sampled else '='} {from_log(live.beliefs.log_evidence if net.evidence else 0)}"
            )
        if live.pending:
            state = live.activity or "Calculating…"
        elif isinstance(error, ImpossibleEvidence):
            findings, state = f"{findings} · P(e) = 0", "Impossible evidence"
        elif isinstance(error, UnfinishedModel):
            state = "A table is unfinished"
        elif isinstance(error, TooLarge):
            state = "Too large for all beliefs"
        else:
            state = "No beliefs" if error else "Approximate" if sampled else "Exact"
        self.evidence_label.setText(findings if net.nodes else "")
        self.engine_label.setText(state if net.nodes else "")
