"""Exports: the model in other tools' formats, pictures, the report, and copies on the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage

from bnstudio.errors import FileError
from bnstudio.formats import io
from bnstudio.gui import pictures, theme
from bnstudio.gui.actions.base import Workspace
from bnstudio.gui.canvas.picture import Picture
from bnstudio.gui.dialogs.ask import Question
from bnstudio.gui.dialogs.choose_file import choose_to_write
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.storage.notices import tell_notices
from bnstudio.gui.storage.saving import nothing
from bnstudio.model.network import Network

Writer = Callable[[], Sequence[str]]  # runs on the disk worker, and returns notices


def export_model(w: Workspace, target: io.Format) -> None:
    def chosen(path: Path) -> None:
        _write(w, path, partial(io.save, w.net, path), partial(export_model, w, target))

    zipped = [target.suffixes[0] + ".gz"] if target.readable else []
    _choose(w, target.title, [*target.suffixes, *zipped], chosen)


def export_picture(w: Workspace, suffix: str) -> None:
    def write(path: Path, picture: Picture) -> None:
        _write(w, path, partial(pictures.save_picture, picture, path, suffix), partial(export_picture, w, suffix))

    _choose(w, pictures.PICTURE_TITLES[suffix], [suffix], lambda path: _with_picture(w, partial(write, path)))


def export_report(w: Workspace) -> None:
    def write(path: Path, picture: Picture) -> None:
        _write(w, path, partial(_save_report, w.net, path, picture), partial(export_report, w))

    report = io.FORMATS["html"]
    _choose(w, report.title, report.suffixes, lambda path: _with_picture(w, partial(write, path)))


def copy_picture(w: Workspace) -> None:
    def draw(picture: Picture) -> None:
        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            tell_notices(w.window, w.session, "Copied the picture", pictures.bitmap_notices(picture))

        work = partial(pictures.to_image, picture)
        run_with_progress(w.window, w.session, "Drawing the picture…", work, done, worker=w.session.disk)

    _with_picture(w, draw)


def copy_as_python(w: Workspace) -> None:
    """The script loads the model's file if that has the present tables, and else spells the model out."""
    from bnstudio.formats.python_code import Question, query_code

    def done(code: str) -> None:
        QGuiApplication.clipboard().setText(code)
        w.session.tell("Copied a Python script that answers the present query.")

    document, net = w.document, w.net
    path = document.path or document.source
    # A UAI file may need to be told the order of its tables.
    if path is None or document.saved is None or document.saved.nodes is not net.nodes or ".uai" in path.suffixes:
        path = None
    work = partial(query_code, net, "beliefs", w.session.targets, net.evidence, path=path)
    asking = w.session.asking
    if w.panels.is_showing("query", "elimination") and (w.session.targets or asking.kind == "mpe"):
        question: Question = "joint" if asking.kind == "posterior" else "map"
        targets, order = asking.targets(w.session.targets), asking.order(net)
        work = partial(
            query_code, net, question, targets, net.evidence, path=path, order=order, method=asking.max_method
        )
    run_with_progress(w.window, w.session, "Writing the script…", work, done, worker=w.session.disk)


def _with_picture(w: Workspace, use: Callable[[Picture], object]) -> None:
    """Waits for the beliefs, since a file must never hold stale bars."""
    live = w.session.live
    if live.pending:
        if live.overdue:
            w.session.tell("The picture will be drawn as soon as the beliefs are known.")
        live.worker.submit(use, nothing, lambda _: _with_picture(w, use))
        return
    picture = w.canvas.still_picture
    use(replace(picture, beliefs=None, baseline=None, stale=False) if picture.stale else picture)


def _choose(w: Workspace, title: str, suffixes: Sequence[str], chosen: Callable[[Path], object]) -> None:
    choose_to_write(w.window, f"Export: {title}", title, suffixes, w.storage.saver.suggested_path(suffixes[0]), chosen)


def _write(w: Workspace, path: Path, writer: Writer, again: Callable[[], object]) -> None:
    def failed(error: Exception) -> None:
        w.storage.saver.drop_next_steps()
        choices = [("Choose another name…", again)] if isinstance(error, FileError) else []
        Question(w.window, f"{path.name} was not written", str(error), *choices, dismiss="Close").open()

    done = partial(tell_notices, w.window, w.session, f"Exported {path.name}")
    run_with_progress(w.window, w.session, f"Writing {path.name}…", writer, done, failed, w.session.disk)


def _save_report(net: Network, path: Path, picture: Picture) -> Sequence[str]:
    from bnstudio.formats.report import save_report

    return save_report(net, path, pictures.to_svg(replace(picture, colors=theme.LIGHT)))
