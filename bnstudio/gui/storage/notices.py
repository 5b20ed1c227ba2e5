"""Tells what an import or an export changed or left out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from bnstudio.display import counted
from bnstudio.gui.dialogs.ask import inform
from bnstudio.gui.session import Session

_LONGEST = 220  # characters of a notice that fit over the canvas


def tell_notices(window: QWidget, session: Session, done: str, notices: Sequence[str]) -> None:
    """With notices the line stays until it is dismissed."""
    if not notices:
        session.tell(f"{done}.")
        return
    first = notices[0] if len(notices[0]) <= _LONGEST else notices[0][:_LONGEST] + "…"
    more = f" ({counted(len(notices) - 1, 'more note')})" if len(notices) > 1 else ""
    details = partial(inform, window, done, "This was changed or left out:", "\n\n".join(notices))
    session.tell(f"{done}. {first}{more}", "amber", ("Details…", details))
