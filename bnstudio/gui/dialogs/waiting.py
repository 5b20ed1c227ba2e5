"""A job that the user waits for: a dialog with progress and Cancel appears only if it is slow."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QDialog, QWidget

from bnstudio.gui.session import Session
from bnstudio.gui.widgets.basic import column
from bnstudio.gui.widgets.task import TaskBar

T = TypeVar("T")


def run_with_progress(
    parent: QWidget,
    session: Session,
    doing: str,
    work: Callable[[], T],
    done: Callable[[T], object],
    failed: Callable[[Exception], object] | None = None,
) -> None:
    """By default a failure is told on the canvas."""
    dialog = QDialog(parent, windowTitle=doing.rstrip("…"), minimumWidth=380)
    task = TaskBar(session.jobs)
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
    task.run(work, finish, doing)
