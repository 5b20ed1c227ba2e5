"""Saving and entering cases, the same from the menu and from the panels."""

from functools import partial
from itertools import count

from bnstudio.gui.session import Session
from bnstudio.model import edits
from bnstudio.model.network import Network


def _stand_in_name(net: Network) -> str:
    taken = {case.name for case in net.cases}
    return next(name for number in count(len(taken) + 1) if (name := f"Case {number}") not in taken)


def save_new_case(session: Session) -> None:
    """Under a stand-in name, which the cases panel then offers to change."""
    session.panel_requested.emit("cases")
    session.document.edit("Save case", edits.save_case, _stand_in_name(session.net))


def is_new_case(old: Network, new: Network) -> bool:
    """Whether the edit added a case that still has its stand-in name."""
    return len(new.cases) > len(old.cases) and new.cases[-1].name == _stand_in_name(old)


def enter_case(session: Session, name: str) -> None:
    """If that displaces findings that no case holds, the user can have them back."""
    old = session.net
    if not session.document.edit("Switch case", edits.apply_case, name):
        return
    if old.muted or (old.evidence and all(case.evidence != old.evidence for case in old.cases)):
        restore = partial(
            session.document.edit, "Restore findings", Network.replace, evidence=old.evidence, muted=old.muted
        )
        session.tell("This case took the place of findings that no case holds.", "accent", ("Bring them back", restore))
