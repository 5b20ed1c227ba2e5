"""The platform's dialogs for choosing a file, which start in the folder last used."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.settings import settings


def last_folder() -> Path:
    return Path(str(settings().value("files/folder", os.curdir))).absolute()


def name_filter(title: str, suffixes: Sequence[str]) -> str:
    return f"{title} ({' '.join('*' + suffix for suffix in suffixes)})"


def choose_to_read(parent: QWidget, title: str, filters: Sequence[str], chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, title, last_folder(), [*filters, "All files (*)"], chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_to_write(
    parent: QWidget, title: str, kind: str, suffixes: Sequence[str], suggested: Path, chosen: Callable[[Path], object]
) -> None:
    """The chosen name ends in one of `suffixes`, and if it names a file, the user has agreed to replace it."""

    def complete(typed: Path) -> None:
        # Not by setDefaultSuffix: some platforms add that only after they have asked about replacing.
        if typed.name.lower().endswith(tuple(suffixes)):
            chosen(typed)
        elif os.path.lexists(path := typed.with_name(typed.name + suffixes[0])):
            Question(
                parent,
                f"Replace {path.name}?",
                f"There is already a file of that name in {path.parent}.",
                ("Choose another name…", lambda: choose_to_write(parent, title, kind, suffixes, path, chosen)),
                risky=("Replace", lambda: chosen(path)),
            ).open()
        else:
            chosen(path)

    dialog = _dialog(parent, title, suggested.parent, [name_filter(kind, suffixes)], complete)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(suggested.name)
    dialog.open()


def _dialog(
    parent: QWidget, title: str, folder: Path, filters: Sequence[str], chosen: Callable[[Path], object]
) -> QFileDialog:
    def finish() -> None:
        path = Path(dialog.selectedFiles()[0])
        settings().setValue("files/folder", str(path.parent))
        chosen(path)

    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.resize(760, 480)
    dialog.accepted.connect(finish)
    return dialog
