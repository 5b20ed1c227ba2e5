"""The sheet of all keys and mouse gestures."""

import html
from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTextBrowser, QWidget

from bnstudio.gui import theme
from bnstudio.gui.canvas.controls import CANVAS_HELP
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.dialogs.palette import action_keys, action_name

_COLUMN_SHARES = (42, 29, 29)  # per cent
_TABLE_HELP = (
    ("Fill down, fill right", "Ctrl+D, Ctrl+R"),
    ("Fill the selection", "Ctrl+Enter"),
    ("Normalise, complement, uniform", "Ctrl+T, Ctrl+E, Ctrl+U"),
    ("Copy with headers", "Ctrl+Shift+C"),
    ("Mark reviewed", "Ctrl+Shift+R"),
    ("Next row to mend", "F8"),
)
Section = tuple[str, list[tuple[str, str]]]


def show_shortcuts(window: QWidget, actions: Iterable[QAction]) -> None:
    sections: dict[str, list[tuple[str, str]]] = {"On the canvas": list(CANVAS_HELP), "In a table": list(_TABLE_HELP)}
    for action in actions:
        if keys := action_keys(action):
            sections.setdefault(action.data().partition(" › ")[0], []).append((action_name(action), keys))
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
