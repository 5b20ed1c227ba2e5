"""Puts the table editor together, and keeps it on the selected node."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QAbstractItemView

from bnstudio.editor.selection import renamed_nodes
from bnstudio.editor.sheet import Sheet
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.table.controls import Controls
from bnstudio.gui.panels.table.options import Options
from bnstudio.gui.panels.table.tool_line import ToolLine
from bnstudio.gui.panels.table.view import SheetView
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed, column, label, rule
from bnstudio.gui.widgets.tools import pop_up
from bnstudio.model.network import Network


class TablePanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._name: str | None = None  # of the node that is shown
        self._outdated = True
        self.view, self.options = SheetView(), Options(self)
        self.controls = Controls(session, self.view)
        self.tools = ToolLine(session, self.controls, self.options)
        self.fault = label(role="error")
        self.fault.setContentsMargins(9, 1, 9, 4)
        self.fault.hide()
        self.empty = label("Select a node to see and edit its table.", "hint")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._editor = boxed(layout := column(self.view, spacing=0))  # the grid comes first for the keyboard
        for place, part in enumerate((self.tools, self.fault, rule())):
            layout.insertWidget(place, part)
        self.setLayout(column(self._editor, self.empty))

        self.controls.acting.connect(self._catch_up)
        self.controls.row_wanted.connect(lambda row: self._go_to(row, self.view.place[1]))
        self.controls.formula_wanted.connect(self.tools.formula.begin)
        self.controls.entry.faulted.connect(self._show_fault)
        self.tools.formula.faulted.connect(self._show_fault)
        self.view.corner.band_clicked.connect(self._offer_filter)
        self.options.changed.connect(self._restyle)
        session.document.changed.connect(self._follow)
        session.cell_requested.connect(self._show_cell)
        self.watch(session.selection_changed)

    @property
    def settled(self) -> bool:
        return super().settled and not self.controls.entry.follower.isActive()

    def invalidate(self) -> None:
        self._outdated = True
        super().invalidate()

    def refresh(self) -> None:
        name = self.session.node.name if self.session.node else None
        if anew := name != self._name:
            self._commit()
            self._name, self.options.filters, self.options.expanded = name, {}, False
            self._show_fault("")
        self._outdated = False
        self._editor.setVisible(name is not None)
        self.empty.setVisible(name is None)
        if name is None:
            self.view.show_sheet(None)
            self.tools.formula.show_node(None, anew)
            return
        options, before = self.options, self.view.items.sheet
        sheet = Sheet(self.session.net, name, options.look, options.filters, options.expanded)
        self.view.show_sheet(sheet, anew)
        self.tools.show_sheet(sheet)
        self.tools.formula.show_node(sheet.node if sheet.outcomes is not None else None, anew)
        findings_changed = anew or before is None or before.net.evidence != sheet.net.evidence
        if findings_changed and len(sheet.in_force) == 1 and (line := sheet.line(int(sheet.in_force[0]))) is not None:
            self.view.scrollTo(self.view.index_of(line, self.view.place[1]))

    def hideEvent(self, event: QHideEvent) -> None:
        self._commit()
        super().hideEvent(event)

    def _commit(self) -> None:
        self.controls.entry.finish()
        self.tools.formula.field.commit()

    def _catch_up(self) -> None:
        if self._outdated:
            self.refresh()

    def _restyle(self) -> None:
        self.controls.entry.finish()
        self.refresh()

    def _follow(self, old: Network, new: Network) -> None:
        name = (
            None
            if self.session.document.opening or not self._name
            else renamed_nodes(old, new).get(self._name, self._name)
        )
        self._name = name if name in new.nodes else None
        if self._name and new.nodes[self._name].kind == "deterministic":
            self.tools.formula.name = self._name
        elif self.tools.formula.name:
            self.tools.formula.show_node(None, False)
        if old.nodes is not new.nodes or old.evidence != new.evidence or self._name is None:
            self.invalidate()

    def _show_fault(self, text: str) -> None:
        self.fault.setText(text)
        self.fault.setVisible(bool(text))

    def _show_cell(self, name: str, row: int, column: int) -> None:
        self.options.expanded = False
        self._restyle()
        if name == self._name:
            self._go_to(row, column)

    def _go_to(self, row: int, column: int) -> None:
        if self.view.sheet.line(row) is None:
            self.options.set_filters({})
        place = self.view.sheet.line(row) or 0, min(column, self.view.sheet.value_count - 1)
        self.view.go_to(*place)
        self.view.scrollTo(self.view.index_of(*place), QAbstractItemView.ScrollHint.PositionAtCenter)
        self.view.setFocus()

    def _offer_filter(self, band: int, at: QPoint) -> None:
        sheet = self.view.sheet
        if sheet.node.kind == "noisy-max":
            pop_up(self.view.corner, partial(self.options.fill_filters, sheet), at)
        else:
            pop_up(self.view.corner, partial(self.options.fill_filter, sheet, sheet.parents[band]), at)
