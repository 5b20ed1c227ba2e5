"""How the user has asked to see the table: its look, which is remembered, and its filters, which go with the node."""

import dataclasses
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from bnstudio.editor.sheet import Filters, Look, Sheet
from bnstudio.gui.panels.table.controls import MOST_STATES_OFFERED
from bnstudio.gui.settings import settings
from bnstudio.gui.widgets.basic import menu_text
from bnstudio.gui.widgets.tools import add_choice
from bnstudio.model.node import Node


class Options(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        store, defaults = settings(), dataclasses.asdict(Look())
        self.look = Look(**{key: bool(store.value(f"table/{key}", value, bool)) for key, value in defaults.items()})
        self.filters: Filters = {}
        self.expanded = False

    def toggle(self, key: str) -> None:
        """`key` is a field of `Look`."""
        self.look = dataclasses.replace(self.look, **{key: not getattr(self.look, key)})
        settings().setValue(f"table/{key}", getattr(self.look, key))
        self.changed.emit()

    def toggle_expanded(self) -> None:
        self.expanded = not self.expanded
        self.changed.emit()

    def set_filters(self, filters: Filters) -> None:
        self.filters = filters
        self.changed.emit()

    def fill_filters(self, sheet: Sheet, menu: QMenu) -> None:
        add_choice(menu, "Show all rows", partial(self.set_filters, {}), sheet.filters)
        findings = ((parent.name, sheet.net.evidence.get(parent.name)) for parent in sheet.parents)
        observed = {name: frozenset([finding]) for name, finding in findings if isinstance(finding, str)}
        add_choice(menu, "Filter by the observed parents", partial(self.set_filters, observed), observed)
        menu.addSeparator()
        for parent in sheet.parents:
            self.fill_filter(sheet, parent, menu.addMenu(menu_text(parent.title)))

    def fill_filter(self, sheet: Sheet, parent: Node, menu: QMenu) -> None:
        """The first state that is chosen hides the others; each further one is added or taken away."""
        chosen = sheet.filters.get(parent.name, frozenset())

        def choice(text: str, states: frozenset[str], checked: bool) -> None:
            add_choice(menu, text, partial(self.set_filters, {**sheet.filters, parent.name: states}), checked=checked)

        choice("All states", frozenset(), not chosen)
        menu.addSeparator()
        for state in parent.states[:MOST_STATES_OFFERED]:
            choice(state, chosen ^ {state}, state in chosen)
