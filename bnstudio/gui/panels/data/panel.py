"""Opens a data file, and holds the pages that work on it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from PySide6.QtCore import Qt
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
from bnstudio.gui.panels.data.fit_options import FitOptions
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

_Page = TypeVar("_Page", bound=Page)
_PAGES = ("rows", "columns", "fit", "predict", "validate")


class DataPanel(Panel):
    """Each page is built when it is first wanted, since all five together would stall the window."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.source = source = DataSource(session, self)
        self.storage = Storage.of(session)
        self.views = Segments(*map(str.capitalize, _PAGES))
        self.title = Line("hint")
        self.sheet = narrow_combo("Sheet")
        self.new_button = button("New network…", self.new_network, "Make a model with a node for each column")
        files = menu_tool("file-table-outline", "Open, read again or close the data", self._fill_menu, "Data file")
        header = row(self.views, self.title, self.sheet, self.new_button, files, spacing=10)
        header.setStretch(1, 1)
        self.stack = QStackedWidget()
        self.waiting = label("Matching the columns to the nodes…", "hint")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.stack.addWidget(self.waiting)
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

        self.watch(source.changed, session.document.changed, self.views.changed)
        self.storage.data_requested.connect(self._open)
        self.sheet.activated.connect(self._choose_sheet)

    @cached_property
    def rows(self) -> RowsPage:
        return self._added(RowsPage(self.source))

    @cached_property
    def columns(self) -> ColumnsPage:
        return self._added(ColumnsPage(self.source, self._ask_how_to_read))

    @cached_property
    def fit(self) -> FitPage:
        return self._added(FitPage(self.source, self._fit_options, self._show_left_out))

    @cached_property
    def predict(self) -> PredictPage:
        return self._added(PredictPage(self.source))

    @cached_property
    def validate(self) -> ValidatePage:
        return self._added(ValidatePage(self.source, self._fit_options))

    @cached_property
    def _fit_options(self) -> FitOptions:
        return FitOptions()

    def refresh(self) -> None:
        table, matched = self.source.table, self.source.matched
        self.empty.setVisible(table is None)
        self.loaded.setVisible(table is not None)
        self.samples_button.setVisible(bool(self.session.net.nodes))
        if table is not None:
            self.title.say(f"{table.source} · {counted(len(table), 'row')} · {counted(len(table.columns), 'column')}")
            self.sheet.setVisible(len(table.sheets) > 1)
            problems = sum(bool(each.problem) for each in matched.columns) if matched else 0
            self.views.group.button(1).setText(f"Columns ({problems:,} to settle)" if problems else "Columns")
        page: Page | None = getattr(self, _PAGES[self.views.index]) if matched else None
        self.stack.setCurrentWidget(page or self.waiting)
        if page:
            page.refresh()
        self.show_marks(page.marks() if page else NO_MARKS)

    def show_page(self, page: str) -> None:
        """Asks for a file first if none is open."""
        if self.source.table is None:
            self.choose_file(partial(self.show_page, page))
        else:
            self.views.set_index(index := _PAGES.index(page))
            self.views.group.button(index).setFocus()

    def choose_file(self, then: Callable[[], object] = nothing) -> None:
        choose_data(self, "Open a data file", lambda path: self.read(Reading(path), then))

    def open_iris(self) -> None:
        """In an empty window, it comes with its model."""
        self.read(Reading(Path(bundled("samples/iris.csv"))))
        if not self.session.net.nodes and not self.session.document.modified:
            self.storage.open(Path(bundled("samples/iris.json")))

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
        SamplingDialog(self, self.session, self.storage.open_data).open()

    def _added(self, page: _Page) -> _Page:
        self.stack.addWidget(page)
        self.watch(page.changed)
        return page

    def _open(self, path: Path, make_network: bool) -> None:
        self.read(Reading(path), self.new_network if make_network else nothing)

    def _adopt(self, report: "FitReport", target: str | None, choices: Choices) -> None:
        def show() -> None:
            self.session.document.open(report.network, unsaved=True)
            self.session.set_targets([target] if target else [])
            self.source.choose(choices)
            tell_notices(self.window(), self.session, report.summary.rstrip("."), report.notices)

        self.storage.when_safe(show)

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
        self.show_page("rows")
