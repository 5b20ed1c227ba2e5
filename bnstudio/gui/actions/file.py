"""The File menu."""

from pathlib import Path

from PySide6.QtGui import QKeySequence

from bnstudio.formats.io import FORMATS, Format
from bnstudio.gui.actions.base import Action, Menu, Workspace, has_nodes
from bnstudio.gui.pictures import PICTURE_TITLES
from bnstudio.gui.storage import exporting, recent
from bnstudio.gui.storage.restoring import offer_recovery
from bnstudio.gui.storage.samples import samples
from bnstudio.gui.storage.workbook_import import choose_workbook
from bnstudio.gui.widgets.basic import menu_text

Key = QKeySequence.StandardKey


def _opener(text: str, path: Path, tip: str) -> Action:
    return Action("", menu_text(text), lambda w: w.storage.open(path), tip=tip)


def _recent_files(workspace: Workspace) -> list[Action | None]:
    files = [_opener(f"{path.name} – {recent.folder_text(path)}", path, str(path)) for path in recent.paths()]
    return [*files, None, Action("", "Clear the list", lambda w: recent.clear(), enabled=lambda w: files)]


def _samples(workspace: Workspace) -> list[Action]:
    return [_opener(sample.net.name, sample.path, sample.summary) for sample in samples()]


def _model_export(target: Format) -> Action:
    return Action(
        f"export_{target.name}", f"{target.title}…", lambda w: exporting.export_model(w, target), enabled=has_nodes
    )


def _picture_export(suffix: str, title: str) -> Action:
    return Action(f"export_{suffix[1:]}", f"{title}…", lambda w: exporting.export_picture(w, suffix), enabled=has_nodes)


_EXPORTS = (
    *(_picture_export(suffix, title) for suffix, title in PICTURE_TITLES.items()),
    *(_model_export(FORMATS[name]) for name in ("dot", "tikz")),
    None,
    Action("export_html", "HTML report…", exporting.export_report, enabled=has_nodes),
    _model_export(FORMATS["xlsx"]),
    None,
    *(_model_export(each) for each in FORMATS.values() if each.readable and each.name != "json"),
)

MENU = Menu(
    "&File",
    (
        Action("new", "&New", lambda w: w.storage.new(), Key.New),
        Action("new_window", "New &window", lambda w: w.open_window(), "Ctrl+Shift+N"),
        Action("open", "&Open…", lambda w: w.storage.choose_and_open(), Key.Open, "folder-open-outline"),
        Menu("Open &recent", _recent_files),
        Menu("Sa&mples", _samples),
        Action("recover", "Recover &unsaved work…", lambda w: offer_recovery(w, even_if_none=True)),
        None,
        Action("save", "&Save", lambda w: w.storage.saver.save(), Key.Save, "content-save-outline"),
        Action("save_as", "Save &as…", lambda w: w.storage.saver.save_as(), "Ctrl+Shift+S"),
        None,
        Menu("&Export", _EXPORTS),
        Action(
            "import_xlsx",
            "Read &tables from Excel…",
            choose_workbook,
            tip="Take back a workbook that was exported and filled in, after a preview",
            enabled=has_nodes,
        ),
        Action("copy_picture", "Copy as p&icture", exporting.copy_picture, enabled=has_nodes),
        Action(
            "copy_python",
            "Copy as &Python",
            exporting.copy_as_python,
            tip="A script that computes the beliefs of the targets under the present findings",
            enabled=has_nodes,
        ),
        None,
        Action("close", "&Close window", lambda w: w.window.close(), "Ctrl+W"),
        Action("quit", "&Quit", lambda w: w.storage.quit(), "Ctrl+Q"),
    ),
)
