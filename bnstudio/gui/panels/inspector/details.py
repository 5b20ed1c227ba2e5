"""The plain properties: names, notes, the kind and the lock against fitting."""

import dataclasses
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSizePolicy

from bnstudio.display import counted, listed
from bnstudio.gui.panels.editing import edit
from bnstudio.gui.panels.inspector.section import Section, Subject
from bnstudio.gui.widgets.basic import button, column, label, row, shortened, tooltip
from bnstudio.gui.widgets.field import Field
from bnstudio.gui.widgets.named import form
from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.node import Kind

_KINDS: dict[Kind, tuple[str, str]] = {
    "chance": ("Chance", "A row of probabilities for each combination of the parents' states"),
    "deterministic": ("Deterministic", "One state for each combination of the parents' states, or a formula"),
    "noisy-max": ("Noisy-MAX", "Causes that act independently, with a few numbers each"),
}


class Names(Section):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.name = Field(QLineEdit(), "Name", self._rename)
        self.name.box.setToolTip(tooltip("Used in formulas, files and data"))
        self.label = Field(QLineEdit(placeholderText="Shown in place of the name"), "Label", self._relabel)
        self.setLayout(form(self.name.box, self.label.box))

    def refresh(self, anew: bool) -> None:
        self.name.show_text(self.node.name, anew)
        self.label.show_text(self.node.label, anew)

    def _rename(self, text: str, step: object) -> bool:
        return edit(self.session, "Rename node", edits.rename_node, self.node.name, text.strip())

    def _relabel(self, text: str, step: object) -> bool:
        return edit(self.session, "Change label", edits.set_details, self.node.name, label=text.strip())


class Several(Section):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.title, self.titles = label(role="title"), label(role="hint")
        self.setLayout(column(self.title, self.titles, spacing=2))

    def refresh(self, anew: bool) -> None:
        self.title.setText(f"{counted(len(self.subject.names), 'node')} selected")
        self.titles.setText(listed((shortened(node.title, 30) for node in self.subject.nodes), 8))


class Kinds(Section):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.buttons = {kind: button(text, partial(self._set, kind), tip) for kind, (text, tip) in _KINDS.items()}
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setStyleSheet("QPushButton { padding: 4px 6px }")
        self.setLayout(row(*self.buttons.values(), spacing=4))

    def refresh(self, anew: bool) -> None:
        kinds = {node.kind for node in self.subject.nodes}
        for kind, each in self.buttons.items():
            each.setChecked(kinds == {kind})
        binary = all(len(node.states) == 2 for node in self.subject.nodes)
        self.buttons["noisy-max"].setText("Noisy-OR" if binary else "Noisy-MAX")

    def _set(self, kind: Kind) -> None:
        edit(self.session, "Change kind", _with_kind, self.subject.names, kind)
        self.refresh(False)  # a refused change must not look made


class Lock(Section):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.box = QCheckBox("Lock against fitting")
        self.box.setToolTip(tooltip("Fitting to data leaves this table as it is. You can still edit it."))
        self.box.clicked.connect(self._toggle)
        self.setLayout(row(self.box))

    def refresh(self, anew: bool) -> None:
        locks, state = {node.locked for node in self.subject.nodes}, Qt.CheckState
        self.box.setCheckState(
            state.PartiallyChecked if len(locks) > 1 else state.Checked if True in locks else state.Unchecked
        )

    def _toggle(self) -> None:
        nodes = self.subject.nodes
        locked = not all(node.locked for node in nodes)
        changed = [dataclasses.replace(node, locked=locked) for node in nodes if node.locked != locked]
        edit(self.session, "Lock" if locked else "Unlock", Network.with_nodes, *changed)
        self.refresh(False)


class Overview(Section):
    """Shown when no node is selected."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.name = Field(QLineEdit(placeholderText="Untitled"), "Network name", self._rename)
        self.hint = label(role="hint")
        name = form()
        name.addRow("Name", self.name.box)
        self.setLayout(column(label("Network", "title"), self.hint, name))

    def refresh(self, anew: bool) -> None:
        net = self.session.net
        self.name.show_text(net.name, anew)
        if net.nodes:
            self.hint.setText("Select a node to edit its states, parents and table.")
        else:
            self.hint.setText("Double-click the canvas to add a node.")

    def _rename(self, text: str, step: object) -> bool:
        unchanged = text.strip() == self.session.net.name
        return unchanged or edit(self.session, "Rename network", Network.replace, name=text.strip())


class Notes(Section):
    """Those of the one selected node, or of the network."""

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        box = QPlainTextEdit(placeholderText="What it means, and where the numbers come from")
        box.setMinimumHeight(64)
        box.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.notes = Field(box, "Notes", self._store)
        self.setLayout(layout := column(label("Notes", "heading"), box, spacing=4))
        layout.setStretchFactor(box, 1)

    def refresh(self, anew: bool) -> None:
        self.notes.show_text(self.node.notes if self.subject.names else self.session.net.notes, anew)

    def _store(self, text: str, step: object) -> bool:
        if not self.subject.names:
            return edit(self.session, "Edit notes", Network.replace, notes=text, merge=step)
        return edit(self.session, "Edit notes", edits.set_details, self.node.name, notes=text, merge=step)


def _with_kind(net: Network, names: Iterable[str], kind: Kind) -> Network:
    for name in names:
        net = edits.set_kind(net, name, kind)
    return net
