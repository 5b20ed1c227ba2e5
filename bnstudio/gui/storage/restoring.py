"""Offers the unsaved work that a crash left behind."""

from functools import partial

from bnstudio.editor.recovery import Abandoned, abandoned
from bnstudio.gui.actions.base import Workspace
from bnstudio.gui.dialogs.ask import Question, inform
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.model.network import Network


def offer_recovery(workspace: Workspace, even_if_none: bool = False) -> None:
    if entries := abandoned():
        _offer(workspace, entries)
    elif even_if_none:
        inform(workspace.window, "Nothing to recover", "No earlier run has left unsaved work behind.")


def _offer(workspace: Workspace, entries: list[Abandoned]) -> None:
    """One question for each; a recovered model gets a window, unless this one is empty or shows its file."""
    if not entries:
        return
    entry, rest = entries[0], entries[1:]

    def restore(net: Network) -> None:
        document = workspace.document
        origin = document.path or document.source
        in_use = document.modified or (origin != entry.original if origin else document.net.nodes)
        target = workspace.open_window() if in_use else workspace
        _open(target, entry, net)
        _offer(target, rest)

    def recover() -> None:
        failed = partial(inform, workspace.window, f"{entry.title} was not recovered")
        run_with_progress(workspace.window, workspace.session, "Recovering…", entry.load, restore, failed)

    def discard() -> None:
        entry.discard()
        _offer(workspace, rest)

    when = f"{entry.written:%H:%M} on {entry.written.day} {entry.written:%B %Y}"
    Question(
        workspace.window,
        f"Recover your work on {entry.title}?",
        f"bnstudio ended before it was saved. The last change that was kept is from {when}."
        "\n\nIf you put this off, File › Recover unsaved work asks again.",
        ("Recover", recover),
        risky=("Discard", discard),
        dismiss="Later",
    ).open()


def _open(workspace: Workspace, entry: Abandoned, net: Network) -> None:
    storage = workspace.storage
    storage.saver.stamp = entry.stamp  # so Save asks if the file has changed since
    path, source = (entry.original, None) if entry.stamp else (None, entry.original)
    workspace.document.open(net, path, source, unsaved=True)
    storage.autosave.write(then=entry.discard)  # at no moment is the work in neither file
