"""What the inspector's parts have in common."""

from PySide6.QtWidgets import QWidget

from bnstudio.gui.session import Session
from bnstudio.gui.widgets.field import Field
from bnstudio.gui.widgets.ordered_list import OrderedList
from bnstudio.model.node import Node


class Subject:
    """The nodes that the inspector shows. They lag behind the selection until what was typed has been stored."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.names: tuple[str, ...] = ()

    @property
    def nodes(self) -> list[Node]:
        return [self.session.net.nodes[name] for name in self.names]


class Section(QWidget):
    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.subject, self.session = subject, subject.session

    @property
    def node(self) -> Node:
        return self.session.net.nodes[self.subject.names[-1]]

    def refresh(self, anew: bool) -> None:
        """`anew` says that the subject is another one."""
        raise NotImplementedError

    def commit(self) -> None:
        """Store what is being typed."""
        for field in self.findChildren(Field):
            field.commit()
        for items in self.findChildren(OrderedList):
            items.commit()

    def abandon(self) -> None:
        """Forget what is being typed."""
        for field in self.findChildren(Field):
            field.show_text("", anew=True)
        for items in self.findChildren(OrderedList):
            items.show_rows((), anew=True)
