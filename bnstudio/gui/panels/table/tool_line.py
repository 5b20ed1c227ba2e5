"""The one line of tools above the table."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QWidget

from bnstudio.display import counted
from bnstudio.editor.sheet import Sheet, can_expand
from bnstudio.gui import theme
from bnstudio.gui.panels.table.controls import Controls, has_numbers
from bnstudio.gui.panels.table.formula_bar import FormulaBar
from bnstudio.gui.panels.table.options import Options
from bnstudio.gui.panels.table.painting import write
from bnstudio.gui.panels.table.ranking import RankingDialog, ranked_states
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import row, tooltip
from bnstudio.gui.widgets.tools import add_choice, menu_tool, text_tool, tool

_LOOKS = {
    "percent": ("percent-outline", "Show percentages"),
    "transposed": ("table-pivot", "Transpose"),
    "shaded": ("gradient-horizontal", "Shade by value"),
}


class _Status(QLabel):
    """One line, which loses its middle rather than widen the panel."""

    alarming = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write(
                painter,
                self.rect(),
                self.text(),
                getattr(theme.colors(), "red" if self.alarming else "muted"),
                middle=True,
            )


class ToolLine(QWidget):
    def __init__(self, session: Session, controls: Controls, options: Options) -> None:
        super().__init__()
        self.session, self.controls, self.options, self.view = session, controls, options, controls.view
        self.formula = FormulaBar(session)
        self.status = _Status(textFormat=Qt.TextFormat.PlainText)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        do = controls.commands
        self.for_numbers = [
            text_tool(text, tip, partial(controls.run, command))
            for text, tip, command in (
                ("Normalise", "Scale the selected rows to sum to 1", do.normalise),
                ("Complement", "Give the selected cells what the rest of their rows leave", do.complement),
                ("Uniform", "Make the states equally likely in the selected rows", do.uniform),
            )
        ]
        self.bad = menu_tool("alert-circle-outline", "Bad rows", self._fill_bad, " ")
        self.flagged = menu_tool("flag-outline", "Rows to review", self._fill_flagged, " ")
        self.ranking = text_tool("Ranking…", "", self._rank)
        self.expand = text_tool("Full table", "", options.toggle_expanded)
        self.filter = menu_tool("filter-outline", "Filter by parent state", self._fill_filters, " ")
        self.looks = {key: tool(icon, name, partial(options.toggle, key)) for key, (icon, name) in _LOOKS.items()}
        for each in (self.expand, *self.looks.values()):
            each.setCheckable(True)
        more = menu_tool("dots-horizontal", "More for the table", controls.fill_menu)
        parts = self.bad, self.flagged, *self.for_numbers, self.ranking, self.expand, self.filter, *self.looks.values()
        self.setLayout(layout := row(self.formula, self.status, *parts, more, spacing=2))
        layout.setContentsMargins(2, 2, 4, 2)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self._tint()
        self.view.cursor_moved.connect(self._describe)

    def show_sheet(self, sheet: Sheet) -> None:
        node, bad, flagged = sheet.net.nodes[sheet.node.name], len(sheet.node.bad_rows), len(sheet.flagged)
        shown: dict[QWidget, object] = {
            self.formula: node.kind == "deterministic",
            self.status: node.kind != "deterministic",
            self.bad: bad and not sheet.read_only,
            self.flagged: flagged,
            self.ranking: node.kind == "noisy-max",
            self.expand: node.kind == "noisy-max",
            self.filter: node.parents,
            self.looks["percent"]: node.kind != "deterministic",
        }
        shown.update(dict.fromkeys(self.for_numbers, has_numbers(sheet)))
        for widget, visible in shown.items():
            widget.setVisible(bool(visible))
        self.bad.setText(counted(bad, "bad row"))
        self.flagged.setText(f"{flagged:,} to review")
        self.filter.setText(f"{sheet.line_count:,} of {sheet.row_count:,}")
        style = Qt.ToolButtonStyle
        self.filter.setToolButtonStyle(style.ToolButtonTextBesideIcon if sheet.filters else style.ToolButtonIconOnly)
        self.ranking.setToolTip(tooltip("From the strongest to no effect: " + " > ".join(ranked_states(node)[:20])))
        self.expand.setChecked(sheet.read_only)
        self.expand.setEnabled(can_expand(node))
        tip = "Look at the table that the parameters stand for" if can_expand(node) else "It is too large to show"
        self.expand.setToolTip(tooltip(tip))
        for key, each in self.looks.items():
            each.setChecked(getattr(sheet.look, key))
        self._describe()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._tint()

    def _tint(self) -> None:
        for widget, color in ((self.bad, theme.colors().red), (self.flagged, theme.colors().amber)):
            widget.setStyleSheet(f"QToolButton {{ padding: 2px 3px; color: {color} }}")

    def _describe(self) -> None:
        if not (sheet := self.view.items.sheet):
            return
        line, column = self.view.place
        row = sheet.row(line)
        self.status.alarming = sheet.is_bad(row)
        text = sheet.fault(row) if self.status.alarming else sheet.describe(row, column)
        self.status.setText(f"Read-only. {text}" if sheet.read_only else text)
        self.status.setToolTip(tooltip(text))

    def _fill_filters(self, menu: QMenu) -> None:
        self.options.fill_filters(self.view.sheet, menu)

    def _fill_bad(self, menu: QMenu) -> None:
        run, controls = self.controls.run, self.controls
        add_choice(menu, "Go to the next", partial(run, controls.next_problem), keys="F8")
        add_choice(menu, "Normalise them all", partial(run, controls.commands.normalise_bad_rows))

    def _fill_flagged(self, menu: QMenu) -> None:
        run, do = self.controls.run, self.controls.commands
        add_choice(menu, "Go to the next", partial(run, lambda: self.controls.next_of(self.view.sheet.flagged)))
        add_choice(menu, "Mark the selected rows reviewed", partial(run, do.mark_reviewed))
        add_choice(menu, "Mark all reviewed", partial(run, do.mark_all_reviewed))

    def _rank(self) -> None:
        if self.session.node:
            RankingDialog(self, self.session, self.session.node).open()
