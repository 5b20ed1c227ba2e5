"""What can be known about one node."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from bnstudio.errors import EvidenceError
from bnstudio.model.frozen import FrozenDict
from bnstudio.model.node import Node, unknown_state


@dataclass(frozen=True)
class Do:
    """An intervention: the node is set to this state, and so no longer depends on its parents."""

    state: str

    def __repr__(self) -> str:
        return f"do({self.state!r})"


def do(state: str) -> Do:
    """Use as a finding: `{"Sprinkler": do("on")}`."""
    return Do(state)


# An observed state, the states still possible, a likelihood for every state, or an intervention.
Finding = str | frozenset[str] | FrozenDict[str, float] | Do
Findings = Mapping[str, Finding]
# As callers may give them: also plain sets, lists and dicts, and numbers for nodes with intervals.
Evidence = Mapping[str, Any]


def checked_finding(node: Node, given: Any) -> Finding:
    """A finding in one of its four forms. Raises `EvidenceError` if it does not fit the node."""
    if isinstance(given, Do):
        return Do(_state(node, given.state))
    if isinstance(given, Mapping):
        return _likelihood(node, given)
    if isinstance(given, set | frozenset | list | tuple):
        if not given:
            raise EvidenceError(f"The finding on '{node.name}' rules out every state.")
        return frozenset(_state(node, state) for state in given)
    return _state(node, given)


def describe(node: Node, finding: Finding, name: str | None = None) -> str:
    """A finding in a few words, under the node's title or the given name."""
    name = node.title if name is None else name
    if isinstance(finding, str):
        return f"{name} = {finding}"
    if isinstance(finding, Do):
        return f"do({name} = {finding.state})"
    if isinstance(finding, frozenset):
        return f"{name} ≠ {', '.join(state for state in node.states if state not in finding) or 'nothing'}"
    return f"{name} ~ {' : '.join(f'{finding[state]:g}' for state in node.states)}"


def _state(node: Node, given: Any) -> str:
    if isinstance(given, str) and given in node.states:
        return given
    if node.intervals and not isinstance(given, bool):
        try:
            number = float(given)
        except (TypeError, ValueError):
            pass
        else:
            if (state := node.state_of_number(number)) is None:
                raise EvidenceError(f"{number:g} lies in none of the intervals of '{node.name}'.")
            return state
    raise EvidenceError(unknown_state(node.name, node.states, given))


def _likelihood(node: Node, given: Mapping[Any, Any]) -> FrozenDict[str, float]:
    for state, weight in given.items():
        if state not in node.states:
            raise EvidenceError(unknown_state(node.name, node.states, state))
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise EvidenceError(
                f"The likelihood on '{node.name}' gives '{state}' the weight {weight!r}; use 0 or more."
            )
    # Taking a missing weight for 0 or for 1 would each be a guess.
    if missing := [state for state in node.states if state not in given]:
        raise EvidenceError(f"The likelihood on '{node.name}' gives no weight for its state '{missing[0]}'.")
    if not any(given.values()):
        raise EvidenceError(f"The likelihood on '{node.name}' has only zero weights.")
    return FrozenDict({state: float(given[state]) for state in node.states})
