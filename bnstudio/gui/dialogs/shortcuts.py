"""The sheet of all keys and mouse gestures."""

import html
from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTextBrowser, QWidget

from bnstudio.gui import theme
from bnstudio.gui.canvas.controls import CANVAS_HELP
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.dialogs.palette import action_keys
from bnstudio.gui.panels.table.controls import COMMAND_GROUPS
from bnstudio.gui.widgets.tools import native_keys

_COLUMN_SHARES = (42, 29, 29)  # per cent
Section = tuple[str, list[tuple[str, str]]]


def show_shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    in_table = [(each.text, native_keys(each.keys)) for group in COMMAND_GROUPS for each in group if each.keys]
    in_table.append(("Type into all selected cells", native_keys("Ctrl+Enter")))
    sections = {"On the canvas": list(CANVAS_HELP), "In a table": in_table}
    for action in actions:
        if keys := action_keys(action):
            menu, _, submenu = action.data().partition(" › ")
            name = action.property("lasting_name")
            sections.setdefault(menu, []).append((f"{submenu}: {name}" if submenu else name, keys))
    sheet = QTextBrowser()
    sheet.setAccessibleName("Shortcuts")
    sheet.setFrameShape(QTextBrowser.Shape.NoFrame)
    sheet.document().setDocumentMargin(10)
    columns = _balanced(list(sections.items()), len(_COLUMN_SHARES))
    cells = (
        f'<td width="{share}%">{"".join(map(_table, each))}</td>'
        for share, each in zip(_COLUMN_SHARES, columns, strict=True)
    )
    sheet.setHtml(f'<table width="100%" cellspacing="0" cellpadding="12"><tr>{"".join(cells)}</tr></table>')
    dialog = Question(window, "Keys and gestures", "", dismiss="Close", details=sheet)
    dialog.resize(min(1060, window.width() - 40), min(680, window.height() - 40))
    dialog.open()


def _balanced(sections: list[Section], count: int) -> list[list[Section]]:
    """In order, in columns of about equal length."""
    columns: list[list[Section]] = [[] for _ in range(count)]
    total, passed = sum(len(lines) + 2 for _, lines in sections), 0
    for section in sections:
        length = len(section[1]) + 2
        columns[int((passed + length / 2) * count / total)].append(section)
        passed += length
    return columns


def _table(section: Section) -> str:
    title, lines = section
    muted = theme.colors().muted
    rows = (
        f'<tr><td>{html.escape(what)}</td><td align="right" style="color: {muted}">{html.escape(keys)}</td></tr>'
        for what, keys in lines
    )
    heading = f'<tr><td colspan="2"><b>{html.escape(title)}</b></td></tr>'
    body = heading + "".join(rows)
    return f'<table width="100%" cellspacing="0" cellpadding="2" style="margin-bottom: 14px">{body}</table>'
