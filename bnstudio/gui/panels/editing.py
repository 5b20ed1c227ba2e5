"""Edits made from the inspector and the table editor, which tell the user what else they had to do."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from bnstudio.editor.consequences import consequences
from bnstudio.errors import Error
from bnstudio.gui.dialogs.waiting import run_with_progress
from bnstudio.gui.session import Session
from bnstudio.model.network import Network


def edit(session: Session, label: str, change: Callable[..., Network], /, *args: Any, **kw: Any) -> bool:
    """As `Document.edit`."""
    old = session.net
    if not session.document.edit(label, change, *args, **kw):
        return False
    tell_consequences(session, old)
    return True


def edit_with_priors(parent: QWidget, session: Session, label: str, change: Callable[..., Network]) -> None:
    """Apply `change(net, priors=...)`. If the priors are not at hand, it must infer them, and so runs on a worker."""
    priors = session.live.prior
    edit_when_done(parent, session, label, partial(change, priors=priors), slow=priors is None)


def edit_when_done(
    parent: QWidget,
    session: Session,
    label: str,
    change: Callable[[Network], Network],
    slow: bool,
    failed: Callable[[Exception], object] | None = None,
) -> None:
    """A `slow` change runs on a worker. By default a failure is told on the canvas."""
    old = session.net

    def apply(new: Network) -> None:
        if session.net is old:
            edit(session, label, lambda _: new)
        elif session.net.nodes is old.nodes:  # a finding or a move came between
            edit_when_done(parent, session, label, change, slow, failed)
        else:
            session.tell(f"The model changed meanwhile, so “{label}” was not done.", "amber")

    if slow:
        run_with_progress(parent, session, f"{label}…", partial(change, old), apply, failed)
        return
    try:
        new = change(old)
    except Error as error:
        (failed or session.refuse)(error)
    else:
        apply(new)


def tell_consequences(session: Session, old: Network) -> None:
    if text := consequences(old, session.net):
        session.tell(text, "amber")
