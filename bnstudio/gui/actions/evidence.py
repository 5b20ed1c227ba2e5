"""The Evidence menu, and what a click on a state does."""

from collections.abc import Sequence
from functools import partial

from bnstudio.gui.actions.base import Action, Menu, Workspace, has_nodes, picked_nodes
from bnstudio.gui.case_commands import enter_case, save_new_case
from bnstudio.gui.widgets.basic import menu_text
from bnstudio.model import edits
from bnstudio.model.findings import Do
from bnstudio.model.network import Network

_MOST_OFFERED = 300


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

    return [choice(state) for state in w.net.nodes[name].states[:_MOST_OFFERED]]


def _states_menu(title: str, kind: str) -> Menu:
    return Menu(title, lambda w: state_choices(w, w.picked[-1] if w.picked else None, kind))


def retract(w: Workspace) -> None:
    def without_findings(net: Network) -> Network:
        for name in w.picked:
            net = edits.set_finding(net, name, None)
        return net

    w.document.edit("Retract finding", without_findings)


def enter_likelihood(w: Workspace) -> None:
    from bnstudio.gui.dialogs.finding import FindingDialog

    FindingDialog(w.window, w.session, w.picked[-1], "Likelihood").open()


def _all_muted(w: Workspace) -> bool:
    return any(name in w.net.muted for name in w.picked) and not any(name in w.net.evidence for name in w.picked)


def mute(w: Workspace) -> None:
    """Switches the selected nodes' findings off, or on again if they all are off."""
    off = not _all_muted(w)

    def switched(net: Network) -> Network:
        for name in w.picked:
            net = edits.mute_finding(net, name, off)
        return net

    w.document.edit("Switch finding off" if off else "Switch finding on", switched)


def _case_choices(w: Workspace) -> Sequence[Action]:
    def choice(name: str, entered: bool) -> Action:
        return Action("", menu_text(name), lambda w: enter_case(w.session, name), checked=lambda w: entered)

    choices = [choice(case.name, case.evidence == w.net.evidence) for case in w.net.cases[:_MOST_OFFERED]]
    return choices or [Action("", "No saved cases", lambda w: None, enabled=lambda w: False)]


MENU = Menu(
    "Ev&idence",
    (
        _states_menu("&Observe", "observe"),
        _states_menu("Rule o&ut", "rule out"),
        _states_menu("&Intervene", "intervene"),
        Action("likelihood", "&Likelihood…", enter_likelihood, enabled=picked_nodes()),
        None,
        Action(
            "mute",
            "Switch o&ff",
            mute,
            tip="Ignore the selected nodes' findings without losing them",
            enabled=lambda w: any(name in w.net.evidence or name in w.net.muted for name in w.picked),
            checked=_all_muted,
        ),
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
        None,
        Action(
            "pin_baseline",
            "Pin as the &baseline",
            lambda w: w.session.live.pin(w.net.evidence),
            tip="The tick on each bar stays at the belief under the present findings",
            enabled=lambda w: w.session.live.beliefs and w.net.evidence and w.session.live.pinned != w.net.evidence,
        ),
        Action(
            "unpin_baseline",
            "Compare with the &prior",
            lambda w: w.session.live.pin(None),
            tip="The tick on each bar shows the belief with no findings",
            enabled=lambda w: w.session.live.pinned is not None,
        ),
        None,
        Action("save_case", "&Save as a case", lambda w: save_new_case(w.session), enabled=has_nodes),
        Menu("Switch to c&ase", _case_choices),
    ),
)
