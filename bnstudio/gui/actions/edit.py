"""The Edit menu: history, clipboard and selection."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QKeySequence

from bnstudio.editor import removal
from bnstudio.editor.selection import Selection
from bnstudio.errors import Error
from bnstudio.graph.dag import Dag
from bnstudio.gui.actions.base import Action, Menu, Workspace, has_nodes, has_selection, picked_nodes
from bnstudio.gui.panels.editing import edit_with_priors
from bnstudio.gui.widgets.basic import menu_text
from bnstudio.model import edits
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.editor.clipboard import Pasted

Key = QKeySequence.StandardKey


def delete(w: Workspace, label: str = "Delete") -> None:
    selection = w.session.selection

    def without_selection(net: Network, priors: removal.Known) -> Network:
        net = edits.remove_groups(edits.remove_notes(net, selection.notes), selection.groups)
        return removal.delete(net, selection.nodes, selection.arcs, priors)

    edit_with_priors(w.window, w.session, label, without_selection)


def copy(w: Workspace) -> None:
    from bnstudio.editor import clipboard

    content = QMimeData()
    content.setData(
        clipboard.MIME_TYPE, clipboard.copy(w.net, w.picked, w.session.selection.notes, w.session.live.prior)
    )
    content.setText("\n".join(w.picked))
    QGuiApplication.clipboard().setMimeData(content)


def cut(w: Workspace) -> None:
    copy(w)
    delete(w, "Cut")


def paste(w: Workspace) -> None:
    from bnstudio.editor import clipboard

    content = QGuiApplication.clipboard().mimeData()
    if content is None or not content.hasFormat(clipboard.MIME_TYPE):
        w.session.tell("The clipboard holds no nodes. To paste numbers, click a cell of the table first.")
    else:
        _insert(w, "Paste", lambda: clipboard.paste(w.net, bytes(content.data(clipboard.MIME_TYPE).data())))


def duplicate(w: Workspace) -> None:
    from bnstudio.editor import clipboard

    _insert(w, "Duplicate", lambda: clipboard.duplicate(w.net, w.picked, w.session.selection.notes))


def _insert(w: Workspace, label: str, make: Callable[[], "Pasted"]) -> None:
    try:
        pasted = make()
    except Error as error:
        w.session.refuse(error)
        return
    w.document.apply(label, pasted.network)
    w.session.select(Selection(pasted.nodes, notes=pasted.notes))
    w.canvas.reveal(pasted.nodes)


def _copyable(w: Workspace) -> bool:
    return bool(w.picked or w.session.selection.notes)


def select_all(w: Workspace) -> None:
    w.session.select(Selection(tuple(w.net.nodes), notes=tuple(range(len(w.net.diagram.notes)))))


def _relatives(key: str, text: str, find: Callable[[Dag, tuple[str, ...]], Iterable[str]]) -> Action:
    def run(w: Workspace) -> None:
        if found := set(find(w.net.dag, w.picked)):
            w.session.select_nodes((name for name in w.net.nodes if name in found), reveal=True)
        else:
            w.session.tell(f"The selection has no {text.replace('&', '').lower()}.")

    return Action(f"select_{key}", text, run, enabled=picked_nodes())


def _around(dag: Dag, names: tuple[str, ...], upwards: bool) -> list[str]:
    return [other for name in names for other in (dag.parents if upwards else dag.children)[name]]


def find(w: Workspace) -> None:
    from bnstudio.gui.dialogs.find import FindBox

    FindBox(w.session, w.canvas).open()


MENU = Menu(
    "&Edit",
    (
        Action(
            "undo",
            "&Undo",
            lambda w: w.document.history.undo(),
            Key.Undo,
            "undo",
            enabled=lambda w: w.document.history.canUndo(),
            live_text=lambda w: f"&Undo {menu_text(w.document.history.undoText())}".strip(),
        ),
        Action(
            "redo",
            "&Redo",
            lambda w: w.document.history.redo(),
            ("Ctrl+Shift+Z", "Ctrl+Y"),
            "redo",
            enabled=lambda w: w.document.history.canRedo(),
            live_text=lambda w: f"&Redo {menu_text(w.document.history.redoText())}".strip(),
        ),
        None,
        Action("cut", "Cu&t", cut, Key.Cut, enabled=_copyable, canvas_keys=True),
        Action("copy", "&Copy", copy, Key.Copy, enabled=_copyable, canvas_keys=True),
        Action("paste", "&Paste", paste, Key.Paste, canvas_keys=True),
        Action(
            "duplicate",
            "Dup&licate",
            duplicate,
            "Ctrl+D",
            enabled=_copyable,
            canvas_keys=True,
        ),
        Action("delete", "&Delete", delete, ("Del", "Backspace"), enabled=has_selection, canvas_keys=True),
        Action(
            "rename",
            "Re&name",
            lambda w: w.canvas.naming.edit(w.session.selection),
            ("F2", "Return"),
            enabled=has_selection,
            canvas_keys=True,
        ),
        None,
        Action("select_all", "Select &all", select_all, Key.SelectAll, enabled=has_nodes, canvas_keys=True),
        Menu(
            "&Select",
            (
                _relatives("parents", "&Parents", lambda dag, names: _around(dag, names, True)),
                _relatives("children", "&Children", lambda dag, names: _around(dag, names, False)),
                _relatives("ancestors", "&Ancestors", lambda dag, names: dag.ancestral_set(_around(dag, names, True))),
                _relatives(
                    "descendants", "&Descendants", lambda dag, names: dag.descendant_set(_around(dag, names, False))
                ),
                _relatives(
                    "blanket",
                    "&Markov blanket",
                    lambda dag, names: set().union(*map(dag.markov_blanket, names)) - set(names),
                ),
            ),
        ),
        Action("find", "&Find…", find, Key.Find, "magnify", "Find a node by name", enabled=has_nodes),
    ),
)
