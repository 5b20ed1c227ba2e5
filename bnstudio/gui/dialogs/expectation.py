"""Adds an expectation to a case, or changes one."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from bnstudio.editor.table_text_numbers import number_text, parse_number
from bnstudio.errors import ModelError
from bnstudio.gui.dialogs.form import EditDialog
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import label, row
from bnstudio.gui.widgets.node_picker import NodeSearch
from bnstudio.model import edits
from bnstudio.model.cases import Case, Expectation
from bnstudio.model.network import Network

_RELATIONS = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}


class ExpectationDialog(EditDialog):
    """`index` is the place of the one to change among the case's."""

    def __init__(self, parent: QWidget, session: Session, case: Case, index: int | None = None) -> None:
        super().__init__(parent, session, "Add expectation" if index is None else "Change expectation", "Save")
        self.case, self.index, self.node = case, index, ""
        self.search = NodeSearch(session, "Choose a node…")
        self.search.picked.connect(self._choose_node)
        self.state, self.relation = QComboBox(), QComboBox()
        self.search.picked.connect(lambda: self.state.setFocus())
        self.state.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for relation, words in _RELATIONS.items():
            self.relation.addItem(words, relation)
        self.bound = QLineEdit(placeholderText="0.6 or 60%")
        for name, box in (("State", self.state), ("Relation", self.relation), ("Bound", self.bound)):
            box.setAccessibleName(name)
        form = QFormLayout()
        form.addRow("Node", self.search)
        form.addRow("State", self.state)
        form.addRow("Probability", row(self.relation, self.bound))
        hint = label("It is checked again after each edit of the model, under this case's findings.", "hint")
        self.set_parts(label(f"What to expect in “{case.name}”", "lead"), hint, form)
        self.setMinimumWidth(420)
        if index is not None:
            old = case.expectations[index]
            self._choose_node(old.node)
            self.state.setCurrentIndex(session.net.nodes[old.node].index(old.state))
            self.relation.setCurrentText(_RELATIONS[old.relation])
            self.bound.setText(number_text(float(old.bound)))
            self.bound.selectAll()
        elif suggested := session.selection.nodes or session.targets:
            self._choose_node(suggested[-1])
        (self.bound if self.node else self.search).setFocus()

    def edited(self, net: Network) -> Network:
        if not self.node or self.search.text() != net.node(self.node).title:
            raise ModelError("Choose a node from the list.")
        if not self.bound.text().strip():
            raise ModelError("Give a probability, such as 0.6 or 60%.")
        bound = parse_number(self.bound.text())
        new = Expectation(self.node, self.state.currentText(), self.relation.currentData(), bound)
        expectations = list(self.case.expectations)
        if self.index is None:
            expectations.append(new)
        else:
            expectations[self.index] = new
        return edits.set_expectations(net, self.case.name, expectations)

    def _choose_node(self, name: str) -> None:
        self.node, node = name, self.session.net.nodes[name]
        self.search.setText(node.title)
        self.state.clear()
        self.state.addItems(list(node.states))
