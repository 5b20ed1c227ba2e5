"""Names of nodes as running text, each a link that selects its node."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QLabel

from bnstudio.gui import theme
from bnstudio.gui.session import Session


class NodeLinks(QLabel):
    def __init__(self, session: Session, name: str, most: int = 16) -> None:
        super().__init__(wordWrap=True)
        self.setMinimumWidth(40)
        self.session, self.most = session, most
        self.names: Sequence[str] = ()
        self._titles: list[str] = []
        self._after = ""
        self.setAccessibleName(name)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        self.linkActivated.connect(self._select)

    def show_names(self, names: Sequence[str], after: str = "") -> None:
        """`after` follows the names, in a quieter colour."""
        self.names, self._after = names, after
        self._titles = [self.session.net.nodes[name].title for name in names[: self.most]]
        self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._write()

    def _write(self) -> None:
        def link(address: object, text: str, color: str) -> str:
            return f'<a href="{address}" style="color: {color}; text-decoration: none">{html.escape(text)}</a>'

        colors = theme.colors()
        text = ", ".join(link(number, title, colors.text) for number, title in enumerate(self._titles))
        if len(self.names) > self.most:
            text += " " + link("all", f"… select all {len(self.names):,}", colors.accent)
        self.setText(f'{text} <span style="color: {colors.muted}">{html.escape(self._after)}</span>')

    def _select(self, address: str) -> None:
        self.session.select_nodes(self.names if address == "all" else [self.names[int(address)]], reveal=True)
