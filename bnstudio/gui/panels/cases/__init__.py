"""The cases panel: named sets of findings, with their notes and expectations, and a comparison of them."""

from functools import partial

from PySide6.QtCore import Qt

from bnstudio.gui.case_commands import is_new_case, save_new_case
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.cases.case_list import CaseList
from bnstudio.gui.panels.cases.comparison import ComparisonView
from bnstudio.gui.panels.cases.details import CaseDetails
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, column, label, row
from bnstudio.gui.widgets.segments import Segments
from bnstudio.gui.widgets.tools import tool
from bnstudio.model.network import Network

_NO_CASES = (
    "A case keeps a set of findings under a name, in the model's file. Enter findings and save them: you can then "
    "switch between cases with a click, compare them, and say what you expect of each."
)


class CasesPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.views = Segments("Cases", "Compare")
        self.list, self.details, self.comparison = CaseList(session), CaseDetails(session), ComparisonView(session)
        self.list.setFixedWidth(230)
        self.save = tool(
            "bookmark-plus-outline",
            "Save the findings as a new case",
            partial(save_new_case, session),
            "Save findings as a case",
        )
        self.update_button = tool(
            "refresh", "Update the case with the present findings", self.list.update_case, "Update"
        )
        self.rename = tool("pencil-outline", "Rename the case", self.list.start_renaming, "Rename")
        self.delete = tool("delete-outline", "Delete the case", self.list.delete, "Delete")
        self.case_tools = boxed(row(self.save, self.update_button, self.rename, self.delete))
        self.comparison_tools = boxed(self.comparison.tools)
        self.hint = label(_NO_CASES, "hint")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.browser = boxed(row(self.list, self.details, spacing=16))
        layout = column(row(self.views, self.case_tools, self.comparison_tools, None, spacing=12), spacing=6, margin=8)
        for page in (self.hint, self.browser, self.comparison):
            layout.addWidget(page, 1)
            page.hide()
        self.setLayout(layout)

        self.watch_model()
        self.watch(self.views.changed, self.list.changed, self.comparison.changed)
        self.watch(session.checks.changed, session.targets_changed)
        session.document.changed.connect(self._follow_cases)

    def refresh(self) -> None:
        net, comparing = self.session.net, self.views.index == 1
        self.list.refresh()
        case = self.list.case
        self.case_tools.setVisible(not comparing)
        self.comparison_tools.setVisible(comparing and bool(net.cases))
        self.hint.setVisible(not net.cases)
        self.browser.setVisible(bool(net.cases) and not comparing)
        self.comparison.setVisible(bool(net.cases) and comparing)
        self.save.setEnabled(bool(net.nodes))
        self.update_button.setEnabled(case is not None and case.evidence != net.evidence)
        self.rename.setEnabled(case is not None)
        self.delete.setEnabled(case is not None)
        if comparing and net.cases:
            self.comparison.refresh()
            return
        self.comparison.forget()
        if case:
            self.details.show_case(case)

    def _follow_cases(self, old: Network, new: Network) -> None:
        document = self.session.document
        if document.opening:
            self.list.clear()
            self.details.case = None
        if old.cases != new.cases:
            self.invalidate()
        if self.isVisible() and not document.opening and is_new_case(old, new):
            self._name_last_case()

    def _name_last_case(self) -> None:
        self.views.set_index(0)
        self.refresh()
        self.list.setCurrentRow(self.list.count() - 1)
        self.list.start_renaming()
