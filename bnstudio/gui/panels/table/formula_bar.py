"""The formula of a deterministic node, with the ready-made ones."""

import re
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from bnstudio.errors import FormulaError
from bnstudio.gui.panels.editing import edit_when_done
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import row
from bnstudio.gui.widgets.field import Field
from bnstudio.gui.widgets.tools import add_choice, menu_tool, text_tool
from bnstudio.model import edits, formula
from bnstudio.model.edits.carry import scope_of
from bnstudio.model.node import Node

_MOST_ROWS_AT_ONCE = 50_000  # a larger table is worked out on a worker
_PLACE = re.compile(r"[Aa]t character (\d+)")
_READY_TIPS = {
    "AND": "True when all parents are true",
    "OR": "True when any parent is true",
    "XOR": "True when an odd number of parents is true",
    "MIN": "The least of the parents' states",
    "MAX": "The greatest of the parents' states",
}
_PARTS = ("and", "or", "not", "xor", "if … then … else", "min(…)", "max(…)", "sum(…)", "count(…)")


class FormulaBar(QWidget):
    faulted = Signal(str)  # why the formula was not taken; empty once that is past

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.name: str | None = None
        self._reason = ""
        self._drafts: dict[str, str] = {}  # formulas with errors, kept while the user looks at other nodes
        self.box = QLineEdit(placeholderText="Formula, such as: A and not B")
        self.box.setStyleSheet("QLineEdit { padding: 1px 4px }")
        self.field = Field(self.box, "Formula", self._store)
        self.box.textChanged.connect(lambda: self._explain(""))
        self.ready = [text_tool(name, _READY_TIPS[name], partial(self._use, name)) for name in formula.READY_MADE]
        insert = menu_tool("function-variant", "Insert a name or a function", self._fill_parts)
        self.setLayout(row(insert, self.box, *self.ready, spacing=2))
        session.document.opened.connect(self._drafts.clear)

    def show_node(self, node: Node | None, anew: bool) -> None:
        """With None, what is being typed is dropped."""
        if anew and self.name and self.box.text() != self.field.stored:
            self._drafts[self.name] = self.box.text()
            if self._reason:
                self.session.refuse(f"The formula typed for '{self.name}' is kept, but not in use. {self._reason}")
        self.name = node.name if node else None
        self.field.show_text(node.formula if node else "", anew or not node)
        if node and anew and (draft := self._drafts.pop(node.name, None)):
            self.box.setText(draft)
        for each in self.ready:
            each.setEnabled(bool(node and node.parents))

    def begin(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def _store(self, text: str, step: object) -> bool:
        if self.name is None:  # a key that was on its way when the node went
            return False
        before = self.session.net
        slow = before.nodes[self.name].row_count > _MOST_ROWS_AT_ONCE
        change = partial(edits.set_formula, name=self.name, formula=text)
        edit_when_done(self, self.session, "Set formula", change, slow, partial(self._fault, self.name))
        return self.session.net.nodes[self.name].formula == text.strip()

    def _fault(self, name: str, error: Exception) -> None:
        if name != self.name:
            self.session.refuse(error)
            return
        reason = str(error.__cause__ if isinstance(error.__cause__, FormulaError) else error)
        if place := _PLACE.match(reason):
            indent = len(self.box.text()) - len(self.box.text().lstrip())
            self.box.setCursorPosition(indent + int(place[1]) - 1)
            self.box.cursorWordForward(True)
        self._explain(reason[:1].upper() + reason[1:])

    def _explain(self, reason: str) -> None:
        self._reason = reason
        self.faulted.emit(reason)

    def _use(self, ready_made: str) -> None:
        if self.name:
            node = self.session.net.nodes[self.name]
            self.box.setText(formula.ready_made(ready_made, scope_of(node), node.states))
            self.field.commit()

    def _fill_parts(self, menu: QMenu) -> None:
        if not self.name:
            return
        node = self.session.net.nodes[self.name]
        for parent in node.parents:
            text = formula.parent_text(parent, node.states)
            add_choice(menu, self.session.net.nodes[parent].title, partial(self._insert, text))
        menu.addSeparator()
        for part in _PARTS:
            add_choice(menu, part, partial(self._insert, part))

    def _insert(self, part: str) -> None:
        before, _, after = part.partition("…") if part in _PARTS else (part, "", "")
        typed = self.box.text()[: self.box.cursorPosition()]
        self.box.setFocus()
        self.box.deselect()
        self.box.insert(("" if not typed or typed[-1] in " (" else " ") + before + (after.replace("…", "") or " "))
        self.box.cursorBackward(False, len(after.replace("…", "")))
