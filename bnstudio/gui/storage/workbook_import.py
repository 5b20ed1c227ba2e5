"""Takes the tables back from an Excel workbook, after a preview of what changes."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bnstudio.display import Grid
from bnstudio.formats.io import FORMATS
from bnstudio.gui.actions.base import Workspace
from bnstudio.gui.dialogs.ask import Question, inform
from bnstudio.gui.dialogs.choose_file import choose_to_read, name_filter
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.widgets.grid_view import GridView
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.formats.workbook import WorkbookChanges

_MOST_NOTICES = 4


def choose_workbook(w: Workspace) -> None:
    kind = FORMATS["xlsx"]
    choose_to_read(w.window, "Read tables from Excel", [name_filter(kind.title, kind.suffixes)], partial(_start, w))


def _start(w: Workspace, path: Path) -> None:
    net = w.net
    done, failed = partial(_preview, w, path, net), partial(inform, w.window, f"{path.name} was not read")
    run_with_progress(w.window, w.session, f"Reading {path.name}…", partial(_read, net, path), done, failed)


def _read(net: Network, path: Path) -> tuple["WorkbookChanges", Grid]:
    """Runs on a worker."""
    from bnstudio.formats.workbook import read_workbook

    found = read_workbook(net, path)
    grid = found.grid()
    return found, Grid([header.capitalize() for header in grid.headers], grid.rows, grid.caption)


def _preview(w: Workspace, path: Path, net: Network, result: tuple["WorkbookChanges", Grid]) -> None:
    found, grid = result

    def apply() -> None:
        if w.net is net:
            w.document.apply(f"Read tables from {path.name}", found.network)
        else:  # the preview was of another model
            _start(w, path)

    if not found.changes:
        inform(w.window, "Nothing changes", f"{path.name} has no row that differs.", "\n\n".join(found.notices))
        return
    notices, left_over = found.notices[:_MOST_NOTICES], len(found.notices) - _MOST_NOTICES
    text = "\n".join(
        [f"{grid.caption} Undo takes them all back.", *notices, *[f"And {left_over:,} more."] * (left_over > 0)]
    )
    view = GridView("Changes")
    view.set_grid(grid)
    view.horizontalHeader().setStretchLastSection(True)
    question = Question(w.window, f"Take the tables from {path.name}?", text, ("Apply", apply), details=view)
    question.resize(820, 480)
    question.open()
