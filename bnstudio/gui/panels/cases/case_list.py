"""The saved cases by name. A click or Enter enters one's findings; the arrow keys only look at it."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QListWidget, QListWidgetItem, QMenu, QWidget

from bnstudio.display import counted
from bnstudio.gui import theme
from bnstudio.gui.case_commands import enter_case
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import tooltip
from bnstudio.gui.widgets.keep_color import KeepColor
from bnstudio.gui.widgets.tools import add_choice, pop_up
from bnstudio.model import edits
from bnstudio.model.cases import Case

_NAME = Qt.ItemDataRole.UserRole


class CaseList(QListWidget):
    changed = Signal()  # another case is current, or the list wants a refresh

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Cases")
        self.setIconSize(QSize(16, 16))
        self.setItemDelegate(KeepColor(self))
        self.session = session
        self.setStyleSheet("QListView { border: none } QListView::item { padding: 3px 4px }")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.DoubleClicked)
        self.currentRowChanged.connect(self.changed)
        self.itemChanged.connect(self._rename)

    @property
    def case(self) -> Case | None:
        name = self.currentItem().data(_NAME) if self.currentItem() else None
        return next((case for case in self.session.net.cases if case.name == name), None)

    def refresh(self) -> None:
        if self.state() == self.State.EditingState:
            return
        net, current = self.session.net, self.case
        failing = {check.case for check in self.session.checks.failures}
        row = net.cases.index(current) if current else min(max(self.currentRow(), 0), len(net.cases) - 1)
        self.blockSignals(True)
        while self.count() > len(net.cases):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(net.cases) - self.count()))
        for number, case in enumerate(net.cases):
            _describe(self.item(number), case, case.evidence == net.evidence, case.name in failing)
        self.setCurrentRow(row)
        self.blockSignals(False)

    def enter(self) -> None:
        if case := self.case:
            enter_case(self.session, case.name)

    def update_case(self) -> None:
        if case := self.case:
            self.session.document.edit("Update case", edits.save_case, case.name)

    def start_renaming(self) -> None:
        if self.case:
            self.setFocus()
            self.editItem(self.currentItem())

    def delete(self) -> None:
        if case := self.case:
            self.session.document.edit("Delete case", edits.remove_case, case.name)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:  # a failing case's red belongs to the theme
            self.changed.emit()

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self.changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and self.itemAt(event.position().toPoint()):
            self.enter()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.state() == self.State.EditingState:  # the editor passes Enter on
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.enter()
        elif event.key() == Qt.Key.Key_Delete:
            self.delete()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        def fill(menu: QMenu) -> None:
            add_choice(menu, "Enter its findings", self.enter, keys="Enter")
            add_choice(menu, "Update with the present findings", self.update_case)
            add_choice(menu, "Rename", self.start_renaming, keys="F2")
            add_choice(menu, "Delete", self.delete, keys="Del")

        if self.case:
            pop_up(self, fill, event.pos())

    def _rename(self, item: QListWidgetItem) -> None:
        old, new = item.data(_NAME), " ".join(item.text().split())
        if new != old:
            self.session.document.edit("Rename case", edits.rename_case, old, new)


def _describe(item: QListWidgetItem, case: Case, entered: bool, failing: bool) -> None:
    item.setText(case.name)
    item.setData(_NAME, case.name)
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setIcon(theme.icon("close-circle-outline" if failing else "bookmark" if entered else "bookmark-outline"))
    font = item.font()
    font.setBold(entered)
    item.setFont(font)
    item.setData(Qt.ItemDataRole.ForegroundRole, QColor(theme.colors().red) if failing else None)
    remarks = counted(len(case.evidence), "finding"), "entered now" * entered, "an expectation fails" * failing
    item.setToolTip(tooltip(f"{case.name}\n{', '.join(filter(None, remarks))}"))
