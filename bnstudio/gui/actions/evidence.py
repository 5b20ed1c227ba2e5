"""The Evidence menu, and what a click on a state does."""

from collections.abc import Sequence
from functools import partial

from bnstudio.gui.actions.base import Action, Menu, Workspace, picked_nodes
from bnstudio.gui.widgets.basic import menu_text
from bnstudio.model import edits
from bnstudio.model.findings import Do
from bnstudio.model.network import Network

_MOST_STATES_OFFERED = 300


def observe(w: Workspace, name: str, state: str) -> None:
    """Retracts the state if it is the one observed."""
    finding = w.net.evidence.get(name)
    if finding in (state, Do(state)):
        w.document.edit("Retract finding", edits.set_finding, name, None)
    else:
        w.document.edit("Observe", edits.set_finding, name, Do(state) if isinstance(finding, Do) else state)


def rule_out(w: Workspace, name: str, state: str) -> None:
    """Lets the state back in if it was ruled out."""
    states, finding = frozenset(w.net.nodes[name].states), w.net.evidence.get(name)
    possible = (finding if isinstance(finding, frozenset) else states) ^ {state}
    w.document.edit("Rule out", edits.set_finding, name, None if possible == states else possible)


def intervene(w: Workspace, name: str, state: str) -> None:
    finding = None if w.net.evidence.get(name) == Do(state) else Do(state)
    w.document.edit("Intervene", edits.set_finding, name, finding)


def state_choices(w: Workspace, name: str | None, kind: str) -> Sequence[Action]:
    """An action for each state of a node, ticked where the finding of that kind is in force."""
    if name is None:
        return [Action("", "Select a node first", lambda w: None, enabled=lambda w: False)]
    finding = w.net.evidence.get(name)

    def choice(state: str) -> Action:
        enter, in_force = {
            "observe": (observe, finding == state),
            "rule out": (rule_out, isinstance(finding, frozenset) and state not in finding),
            "intervene": (intervene, finding == Do(state)),
        }[kind]
        return Action("", menu_text(state), partial(enter, name=name, state=state), checked=lambda w: in_force)

    return [choice(state) for state in w.net.nodes[name].states[:_MOST_STATES_OFFERED]]


def _states_menu(title: str, kind: str) -> Menu:
    return Menu(title, lambda w: state_choices(w, w.picked[-1] if w.picked else None, kind))


def retract(w: Workspace) -> None:
    def without_findings(net: Network) -> Network:
        for name in w.picked:
            net = edits.set_finding(net, name, None)
        return net

    w.document.edit("Retract finding", without_findings)


MENU = Menu(
    "Ev&idence",
    (
        _states_menu("&Observe", "observe"),
        _states_menu("Rule o&ut", "rule out"),
        _states_menu("&Intervene", "intervene"),
        Action("likelihood", "&Likelihood…", lambda w: None, enabled=picked_nodes()),
        Action("retract", "&Retract", retract, "0", enabled=picked_nodes(), canvas_keys=True),
        Action(
            "clear_evidence",
            "&Clear evidence",
            lambda w: w.document.edit("Clear evidence", edits.clear_findings),
            "Ctrl+K",
            "eye-off-outline",
            "Retract all findings",
            enabled=lambda w: w.net.evidence or w.net.muted,
        ),
    ),
)
