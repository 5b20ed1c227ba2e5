"""Opens a data file, and holds the pages that work on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from bnstudio.display import counted
from bnstudio.editor.data_choices import Choices, Reading
from bnstudio.editor.marks import NO_MARKS
from bnstudio.files import bundled
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.ask import inform
from bnstudio.gui.dialogs.choose_table import choose_data
from bnstudio.gui.dialogs.data_reading import ReadingDialog
from bnstudio.gui.dialogs.new_network import NewNetworkDialog
from bnstudio.gui.dialogs.sampling import SamplingDialog
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.panels.base import Panel
from bnstudio.gui.panels.data.columns import ColumnsPage
from bnstudio.gui.panels.data.fit import FitPage
from bnstudio.gui.panels.data.page import Line, Page
from bnstudio.gui.panels.data.predict import PredictPage
from bnstudio.gui.panels.data.rows import RowsPage
from bnstudio.gui.panels.data.source import DataSource
from bnstudio.gui.panels.data.validate import ValidatePage
from bnstudio.gui.session import Session
from bnstudio.gui.storage import Storage
from bnstudio.gui.storage.notices import tell_notices
from bnstudio.gui.storage.saving import nothing
from bnstudio.gui.widgets.basic import boxed, button, column, label, row
from bnstudio.gui.widgets.named import narrow_combo
from bnstudio.gui.widgets.segments import Segments
from bnstudio.gui.widgets.tools import add_choice, menu_tool

if TYPE_CHECKING:
    from bnstudio.editor.data_matching import Unreadable
    from bnstudio.learning.report import FitReport
    from bnstudio.learning.table import DataTable


class DataPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.source = source = DataSource(session, self)
        self.rows, self.columns, self.fit = RowsPage(source), ColumnsPage(source), FitPage(source)
        self.predict, self.validate = PredictPage(source), ValidatePage(source, self.fit.options)
        self.pages: tuple[Page, ...] = (self.rows, self.columns, self.fit, self.predict, self.validate)
        self.views = Segments("Rows", "Columns", "Fit", "Predict", "Validate")
        self.title = Line("hint")
        self.sheet = narrow_combo("Sheet")
        self.new_button = button("New network…", self.new_network, "Make a model with a node for each column")
        files = menu_tool("file-table-outline", "Open, read again or close the data", self._fill_menu, "Data file")
        header = row(self.views, self.title, self.sheet, self.new_button, files, spacing=10)
        header.setStretch(1, 1)
        self.stack = QStackedWidget()
        self.waiting = label("Matching the columns to the nodes…", "hint")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for page in (*self.pages, self.waiting):
            self.stack.addWidget(page)
        self.loaded = boxed(column(header, self.stack))

        self.samples_button = button("Draw samples from the model…", self.draw_samples)
        title = label("Learn the tables from data, classify cases, and check the model", "lead")
        hint = label("A CSV, TSV, Excel or Parquet file, with a row for each case. You can drop it here.", "hint")
        for each in (title, hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        opening = button("Open a data file…", self.choose_file, primary=True)
        iris = button("Try the iris sample", self.open_iris, "Fisher's 150 flowers")
        self.empty = boxed(column(None, title, hint, row(None, opening, iris, self.samples_button, None), None))
        self.loaded.hide()
        self.setLayout(column(self.empty, self.loaded, margin=8))
        self.setMinimumSize(100, 60)  # rather than that of its fullest page
        self.setAcceptDrops(True)

        self.watch(source.changed, session.document.changed, self.views.changed, *(p.changed for p in self.pages))
        self.fit.rows_requested.connect(self._show_left_out)
        self.columns.reading_requested.connect(self._ask_how_to_read)
        self.sheet.activated.connect(self._choose_sheet)

    def refresh(self) -> None:
        table, matched = self.source.table, self.source.matched
        self.empty.setVisible(table is None)
        self.loaded.setVisible(table is not None)
        self.samples_button.setVisible(bool(self.session.net.nodes))
        page = self.pages[self.views.index]
        if table is not None:
            self.title.say(f"{table.source} · {counted(len(table), 'row')} · {counted(len(table.columns), 'column')}")
            self.sheet.setVisible(len(table.sheets) > 1)
            problems = sum(bool(each.problem) for each in matched.columns) if matched else 0
            self.views.group.button(1).setText(f"Columns ({problems:,} to settle)" if problems else "Columns")
            self.stack.setCurrentWidget(page if matched else self.waiting)
        if matched:
            page.refresh()
        self.show_marks(page.marks() if matched else NO_MARKS)

    def show_page(self, page: Page) -> None:
        """Asks for a file first if none is open."""
        if self.source.table is None:
            self.choose_file(partial(self.show_page, page))
        else:
            self.views.set_index(index := self.pages.index(page))
            self.views.group.button(index).setFocus()

    def choose_file(self, then: Callable[[], object] = nothing) -> None:
        choose_data(self, "Open a data file", lambda path: self.read(Reading(path), then))

    def open_iris(self) -> None:
        """In an empty window, it comes with its model."""
        self.read(Reading(Path(bundled("samples/iris.csv"))))
        if not self.session.net.nodes and not self.session.document.modified:
            self._storage().open(Path(bundled("samples/iris.json")))

    def read(self, reading: Reading, then: Callable[[], object] = nothing) -> None:
        """If that fails, the data that is open stays."""

        def done(table: "DataTable | Unreadable") -> None:
            if hasattr(table, "reason"):
                ReadingDialog(self, reading, table.sheets, partial(self.read, then=then), table.reason).open()
                return
            if self.source.reading is None:
                self.views.set_index(0)
            elif self.source.reading.path != reading.path and any(self.source.choices.values.values()):
                forget = ("Forget it", partial(self.source.choose, Choices()))
                self.session.tell(f"Your matching of values to states applies to {name} too.", "amber", forget)
            self.source.take(reading, table)
            self._list_sheets()
            then()

        name = reading.path.name
        work = deferred("data_matching.try_reading", reading, self.session.net)
        failed = partial(inform, self.window(), f"{name} was not opened")
        worker = self.session.analyses if self.session.jobs.busy else self.session.jobs  # not behind a long fit
        run_with_progress(self.window(), self.session, f"Reading {name}…", work, done, failed, worker)

    def new_network(self) -> None:
        if self.source.table is None:
            self.choose_file(self.new_network)
        else:
            NewNetworkDialog(self, self.session, self.source.table, self._adopt).open()

    def draw_samples(self) -> None:
        SamplingDialog(self, self.session, self._open_samples).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.read(Reading(Path(next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile())))

    def _open_samples(self, path: Path) -> None:
        self.session.panel_requested.emit("data")
        self.read(Reading(path))

    def _storage(self) -> Storage:
        storage = self.window().findChild(Storage)
        assert storage is not None
        return storage

    def _adopt(self, report: "FitReport", target: str | None, choices: Choices) -> None:
        def show() -> None:
            self.session.document.open(report.network, unsaved=True)
            self.session.set_targets([target] if target else [])
            self.source.choose(choices)
            tell_notices(self.window(), self.session, report.summary.rstrip("."), report.notices)

        self._storage().when_safe(show)

    def _fill_menu(self, menu: QMenu) -> None:
        if (reading := self.source.reading) is None:
            return
        add_choice(menu, "Open another…", self.choose_file)
        add_choice(menu, "Read it again", partial(self.read, reading))
        add_choice(menu, "How to read it…", self._ask_how_to_read)
        add_choice(menu, "Forget my matching", partial(self.source.choose, Choices()), self.source.choices != Choices())
        add_choice(menu, "Close it", partial(self.source.take, None, None))

    def _ask_how_to_read(self) -> None:
        if self.source.reading and self.source.table is not None:
            ReadingDialog(self, self.source.reading, self.source.table.sheets, self.read).open()

    def _list_sheets(self) -> None:
        self.sheet.clear()
        if (table := self.source.table) is not None and table.sheets:
            self.sheet.addItems(table.sheets)
            self.sheet.setCurrentIndex(table.sheets.index(table.sheet))

    def _choose_sheet(self, index: int) -> None:
        if self.source.reading and self.source.table is not None:
            reading = replace(self.source.reading, sheet=self.source.table.sheets[index], header_row=None)
            self._list_sheets()  # it shows the new one once that has been read
            self.read(reading)

    def _show_left_out(self, rows: np.ndarray) -> None:
        self.rows.show_left_out(rows)
        self.show_page(self.rows)
