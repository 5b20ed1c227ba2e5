"""The list of panels, and the two tab widgets that hold them. A panel is imported and built when first shown."""

import importlib
from dataclasses import dataclass
from typing import Literal

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from bnstudio.gui.panels.base import Panel
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column

Place = Literal["side", "bottom"]


@dataclass(frozen=True)
class PanelSpec:
    key: str  # also its module or package
    title: str
    place: Place
    class_name: str


PANELS = (
    PanelSpec("inspector", "Node", "side", "InspectorPanel"),
    PanelSpec("evidence", "Evidence", "side", "EvidencePanel"),
    PanelSpec("ball", "Bayes-Ball", "side", "BallPanel"),
    PanelSpec("query", "Query", "side", "QueryPanel"),
    PanelSpec("insight", "Insight", "side", "InsightPanel"),
    PanelSpec("table", "Table", "bottom", "TablePanel"),
    PanelSpec("elimination", "Elimination", "bottom", "EliminationPanel"),
    PanelSpec("cases", "Cases", "bottom", "CasesPanel"),
    PanelSpec("data", "Data", "bottom", "DataPanel"),
    PanelSpec("problems", "Problems", "bottom", "ProblemsPanel"),
)


class _Page(QWidget):
    def __init__(self, spec: PanelSpec, session: Session) -> None:
        super().__init__()
        self.spec, self.session = spec, session
        self._panel: Panel | None = None
        self._layout = column()
        self.setLayout(self._layout)

    def panel(self) -> Panel:
        if self._panel is None:
            module = importlib.import_module(f"{__package__}.{self.spec.key}")
            self._panel = panel = getattr(module, self.spec.class_name)(self.session)
            self._layout.addWidget(panel)
            panel.show()
            self._layout.activate()
        return self._panel

    def showEvent(self, event: QShowEvent) -> None:
        self.panel()


class PanelTabs(QTabWidget):
    def __init__(self, session: Session, place: Place) -> None:
        super().__init__()
        self.session = session
        self.setAccessibleName(f"{place.capitalize()} panels")
        self.pages = {spec.key: _Page(spec, session) for spec in PANELS if spec.place == place}
        for page in self.pages.values():
            self.addTab(page, page.spec.title)
        if "problems" in self.pages:
            session.checks.changed.connect(self._count_problems)
            self._count_problems()

    def _count_problems(self) -> None:
        self.setTabText(self.indexOf(self.pages["problems"]), f"Problems ({self.session.checks.count:,})")
