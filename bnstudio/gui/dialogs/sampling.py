"""Draws samples from the model into a file."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox, QWidget

from bnstudio.display import counted
from bnstudio.gui.data_work import deferred
from bnstudio.gui.dialogs.ask import Question, inform
from bnstudio.gui.dialogs.choose_file import last_folder
from bnstudio.gui.dialogs.choose_table import choose_table_name
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import boxed
from bnstudio.gui.widgets.named import form, named


class SamplingDialog(Question):
    def __init__(self, parent: QWidget, session: Session, open_data: Callable[[Path], object]) -> None:
        self.rows = named("Rows", QSpinBox(minimum=1, maximum=100_000_000, value=1000))
        self.rows.setGroupSeparatorShown(True)
        self.blanks = named("Blank cells", QDoubleSpinBox(maximum=100, decimals=1, suffix="%"))
        self.seed = named("Seed", QSpinBox(maximum=2**31 - 1))
        findings = len(session.net.evidence)
        self.given = QCheckBox(
            f"Given the {counted(findings, 'finding')} on the canvas" if findings else "Given the findings"
        )
        self.given.setEnabled(bool(findings))
        fields = boxed(form(self.rows, self.blanks, self.seed, self.given))
        about = "Independent cases. The same seed gives the same rows."
        super().__init__(parent.window(), "Draw samples", about, ("Save as…", self._choose_file), details=fields)
        self.setMinimumWidth(460)
        self.adjustSize()
        self.owner, self.session, self.open_data = parent.window(), session, open_data

    def _choose_file(self) -> None:
        window, session, open_data = self.owner, self.session, self.open_data
        rows, given, seed, blanks = self.rows.value(), self.given.isChecked(), self.seed.value(), self.blanks.value()

        def write(path: Path) -> None:
            def done(_: None) -> None:
                opening = ("Open as data", partial(open_data, path))
                session.tell(f"Saved {counted(rows, 'sample')} in {path.name}.", "accent", opening)

            work = deferred("data_results.save_samples", session.net, rows, given, seed, blanks / 100, path)
            run_with_progress(
                window, session, "Drawing samples…", work, done, partial(inform, window, "No samples were saved")
            )

        stem = session.document.title.split(".")[0]
        choose_table_name(window, "Save the samples", last_folder() / f"{stem}-samples.csv", write)
