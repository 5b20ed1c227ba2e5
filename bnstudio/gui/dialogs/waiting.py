"""A job that the user waits for: a dialog with progress and Cancel appears only if it is slow."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QWidget

from bnstudio import progress
from bnstudio.gui.dialogs.ask import inform
from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column
from bnstudio.gui.widgets.task import TaskBar
from bnstudio.gui.worker import Worker

T = TypeVar("T")


def run_with_progress(
    parent: QWidget,
    session: Session,
    doing: str,
    work: Callable[[], T],
    done: Callable[[T], object],
    failed: Callable[[Exception], object] | None = None,
    worker: Worker | None = None,
) -> None:
    """By default it runs as one of the session's jobs, and a failure is told on the canvas."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(doing.rstrip("…"))
    dialog.setMinimumWidth(380)
    task = TaskBar(worker or session.jobs)
    dialog.setLayout(column(task, margin=16))

    def close() -> None:
        task.cancel()
        dialog.hide()
        dialog.deleteLater()

    def finish(result: T) -> None:
        close()
        done(result)

    task.outdated.connect(lambda: dialog.open() if task.running else close())
    task.failed.connect(failed or session.refuse)
    dialog.rejected.connect(close)
    run_in_turn(task, work, finish, doing)


def save_file(parent: QWidget, session: Session, path: Path, write: Callable[[], object]) -> None:
    """Runs `write` on the disk worker, so not behind a long fit, and tells how it went."""
    done, failed = partial(session.tell, f"Saved {path.name}."), partial(inform, parent, f"{path.name} was not saved")
    run_with_progress(parent, session, f"Writing {path.name}…", write, lambda _: done(), failed, session.disk)


def run_in_turn(task: TaskBar, work: Callable[[], T], done: Callable[[T], object], doing: str) -> None:
    """Like `task.run`, but says so for as long as other work, such as a fit, keeps the worker."""

    def begin() -> T:
        progress.report(doing)
        return work()

    task.forget()
    task.run(begin, done, "Waiting for other work to end…" if task.worker.busy else doing)
