"""Puts the inspector's sections together, and keeps typed text with the node that it was typed for."""

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from bnstudio.editor.selection import renamed_nodes, surviving
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.inspector.details import Kinds, Lock, Names, Notes, Overview, Several
from bnstudio.gui.panels.inspector.parents import Parents
from bnstudio.gui.panels.inspector.section import Section, Subject
from bnstudio.gui.panels.inspector.states import States
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column
from bnstudio.model.network import Network


class InspectorPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.subject = subject = Subject(session)
        overview, several, names, notes = Overview(subject), Several(subject), Names(subject), Notes(subject)
        shared = Kinds(subject), States(subject), Parents(subject), Lock(subject)
        self._sections = overview, several, names, *shared, notes
        self._for_count = (overview, notes), (names, *shared, notes), (several, *shared)  # none, one, more
        self._shown: tuple[Section, ...] = ()
        self._anew = True
        self._filler = QWidget()
        layout = column(*self._sections, self._filler, spacing=12, margin=14)
        layout.setStretchFactor(notes, 1)
        layout.setStretchFactor(self._filler, 1)
        self.set_scrolling_layout(layout)
        session.document.changed.connect(self._follow)
        self.watch(session.selection_changed)

    def refresh(self) -> None:
        if self.subject.names != self.session.selection.nodes:
            self._commit()
            self.subject.names, self._anew = self.session.selection.nodes, True
        self._shown = self._for_count[min(len(self.subject.names), 2)]
        for section in self._shown:
            section.refresh(self._anew)
        for section in self._sections:
            section.setVisible(section in self._shown)
            section.setEnabled(section in self._shown)  # in an inactive window, a hidden box keeps the keyboard
        self._filler.setVisible(len(self.subject.names) > 1)
        self._anew = False

    def hideEvent(self, event: QHideEvent) -> None:
        self._commit()
        super().hideEvent(event)

    def _commit(self) -> None:
        for section in self._shown:
            section.commit()

    def _follow(self, old: Network, new: Network) -> None:
        names, opening = self.subject.names, self.session.document.opening
        self.subject.names = () if opening else surviving(names, new, renamed_nodes(old, new))
        if opening or len(self.subject.names) != len(names):
            # What is being typed has lost its subject, and must not reach another.
            self._anew = True
            for section in self._shown:
                section.abandon()
            if self.isVisible():
                self.refresh()  # at once, or a key already on its way would find the old boxes
        if old.nodes is not new.nodes or (old.name, old.notes) != (new.name, new.notes) or opening:
            self.invalidate()
