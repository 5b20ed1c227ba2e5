"""Edits to a node's states. Its table, its children, formulas, intervals, findings and cases all follow."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.display import listed
from bnstudio.errors import ModelError
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.edits import carry
from bnstudio.model.edits.carry import Priors, Sources
from bnstudio.model.edits.matching import match_states
from bnstudio.model.findings import Do, Finding, Findings
from bnstudio.model.frozen import FrozenDict
from bnstudio.model.network import Network
from bnstudio.model.node import Node, check_table_size

Interval = tuple[float, float]


def add_state(net: Network, name: str, state: str, index: int | None = None) -> Network:
    """The new state has probability 0. The children's rows for it are made up, and flagged."""
    states = list(net.node(name).states)
    sources = [[old] for old in range(len(states))]
    index = len(states) if index is None else index
    states.insert(index, state)
    sources.insert(index, [])
    return _restate(net, [(name, states, sources, None)])


def rename_state(net: Network, name: str, old: str, new: str) -> Network:
    states = list(net.node(name).states)
    states[net.nodes[name].index(old)] = new
    return _restate(net, [(name, states, [[index] for index in range(len(states))], None)])


def reorder_states(net: Network, name: str, states: Iterable[str]) -> Network:
    node, order = net.node(name), tuple(states)
    if sorted(order) != sorted(node.states):
        raise ModelError(f"List each state of '{name}' once: {listed(node.states)}.")
    return _restate(net, [(name, order, match_states(node.states, order), None)])


def remove_state(net: Network, name: str, state: str) -> Network:
    """The other states share its probability in proportion, and the rows in which it had any are flagged."""
    node = net.node(name)
    gone = node.index(state)
    kept = [index for index in range(len(node.states)) if index != gone]
    return _restate(net, [(name, [node.states[index] for index in kept], [[index] for index in kept], None)])


def merge_states(
    net: Network, name: str, states: Iterable[str], into: str | None = None, weights: ArrayLike | None = None
) -> Network:
    """Several states become one, named `into` or after the first. Children average over them as in `remove_arc`."""
    node = net.node(name)
    merged = sorted({node.index(state) for state in states})
    if len(merged) < 2:
        raise ModelError(f"Choose at least two states of '{name}' to merge.")
    sources = [merged if old == merged[0] else [old] for old in range(len(node.states)) if old not in merged[1:]]
    names = [into if group is merged and into is not None else node.states[group[0]] for group in sources]
    return _restate(net, [(name, names, sources, weights)])


def set_states(net: Network, names: Iterable[str], states: Iterable[str], priors: Priors | None = None) -> Network:
    """Give nodes the same states, such as a preset. Old states are matched by name or meaning, and none is dropped."""
    new, changes = states if isinstance(states, str) else tuple(states), []
    for name in net.checked_names(names):
        dataclasses.replace(net.nodes[name], states=new, intervals=())  # type: ignore[arg-type]  # checks the names
        weights = None if priors is None else priors.get(name)
        changes.append((name, new, match_states(net.nodes[name].states, new), weights))
    return _restate(net, changes)


@dataclasses.dataclass(frozen=True)
class _Change:
    """How one node's old states turn into its new ones."""

    old: tuple[str, ...]
    new: tuple[str, ...]
    sources: Sources
    weights: np.ndarray | None
    successor: Mapping[str, str]  # lacks the states that were removed

    @property
    def renamed(self) -> tuple[str, ...]:
        return tuple(self.successor.get(state, state) for state in self.old)


def _restate(net: Network, wanted: Iterable[tuple[str, Sequence[str], Sources, ArrayLike | None]]) -> Network:
    nodes, changes = dict(net.nodes), {}
    for name, states, sources, weights in wanted:
        old = net.nodes[name]
        if tuple(states) == old.states:
            continue
        successor = {old.states[index]: state for state, group in zip(states, sources, strict=True) for index in group}
        change = _Change(old.states, tuple(states), sources, carry.checked_weights(old, weights), successor)
        changes[name] = change
        node = nodes[name]
        restated = dataclasses.replace(node, states=change.new, intervals=_intervals(node, sources))
        nodes[name] = dataclasses.replace(restated, distribution=_distribution(node, sources))
        for child in net.dag.children[name]:
            nodes[child] = carry.with_parent_states(nodes[child], name, change.new, sources, change.weights)
    if not changes:
        return net
    for name, old in net.nodes.items():
        if nodes[name] is not old and old.formula:
            renamed = {n: changes[n].renamed if n in changes else net.nodes[n].states for n in (*old.parents, name)}
            own = renamed.pop(name)
            nodes[name] = carry.with_formula(nodes[name], old, (renamed, own))
    return net.replace(nodes=nodes, **_mentions(net, changes))


def _distribution(node: Node, sources: Sources) -> Distribution:
    """The node's own distribution over its new states."""
    old, flags = node.distribution, carry.flags_of(node)
    successor = np.full(len(node.states), -1)
    for state, group in enumerate(sources):
        successor[list(group)] = state
    if isinstance(old, NoisyMax):
        ranking = _ranking(old.ranking, successor, len(sources))
        if ranking is not None:
            rows = _summed(old.parameters, flags, sources, successor < 0, np.arange(len(sources)) == ranking[-1])
            return dataclasses.replace(old.with_parameters(rows, flags), ranking=ranking)
        flags = carry.table_flags(node)
    check_table_size(node.name, node.row_count, len(sources))
    if isinstance(old, Function):
        outcomes = successor[old.outcomes]
        flags[(outcomes < 0) & (flags != Flag.UNFILLED)] = Flag.INVENTED
        return Function(np.maximum(outcomes, 0), flags)
    uniform = np.full(len(sources), 1 / len(sources))
    rows = _summed(node.rows, flags, sources, successor < 0, uniform)
    rows[(flags == Flag.UNFILLED) & (np.ptp(node.rows, axis=1) == 0)] = uniform
    return Table(rows, flags)


def _summed(rows: np.ndarray, flags: np.ndarray, sources: Sources, gone: np.ndarray, default: np.ndarray) -> np.ndarray:
    """Rows over the new states, each with its old sum. Flags those that had to share out a removed state."""
    new = np.stack([rows[:, list(group)].sum(axis=1) for group in sources], axis=1)
    lost = rows[:, gone].sum(axis=1, keepdims=True)
    hit = lost[:, 0] != 0
    rest = new[hit].sum(axis=1, keepdims=True)
    new[hit] += lost[hit] * np.divide(new[hit], rest, out=np.ones_like(new[hit]) * default, where=rest > 0)
    flags[hit & (flags != Flag.UNFILLED)] = Flag.INVENTED
    return new


def _ranking(old: Sequence[int], successor: np.ndarray, count: int) -> tuple[int, ...] | None:
    """None if merged states were not neighbours in rank, since no noisy-MAX then has the same distribution."""
    ranks = [int(successor[state]) for state in old if successor[state] >= 0]
    ranking = list(dict.fromkeys(ranks))
    if np.count_nonzero(np.diff(ranks)) >= len(ranking):
        return None
    descending = ranking[0] > ranking[-1]
    for state in sorted(set(range(count)) - set(ranking)):
        # A new state ranks where it stands in the list, but never below the absent one.
        weaker = (place for place, other in enumerate(ranking) if (other < state) == descending)
        ranking.insert(next(weaker, len(ranking) - 1), state)
    return tuple(ranking)


def _intervals(node: Node, sources: Sources) -> tuple[Interval, ...]:
    """Merged states span their intervals. A new state gets an empty one at its neighbour's edge."""
    if not node.intervals:
        return ()
    intervals: list[Interval] = []
    for group in sources:
        if not group:
            edge = intervals[-1][1] if intervals else node.intervals[0][0]
            intervals.append((edge, edge))
            continue
        low, high = min(node.intervals[old][0] for old in group), max(node.intervals[old][1] for old in group)
        for old, (start, end) in enumerate(node.intervals if len(group) > 1 else ()):
            if old not in group and start < high and low < end:
                between = node.states[old]
                raise ModelError(f"These states of '{node.name}' cannot merge: the interval of '{between}' is between.")
        intervals.append((low, high))
    return tuple(intervals)


def _mentions(net: Network, changes: Mapping[str, _Change]) -> dict[str, Any]:
    """All that refers to states by name."""

    def followed(findings: Findings) -> Findings:
        if changes.keys().isdisjoint(findings):
            return findings
        new = {name: _finding(old, changes[name]) if name in changes else old for name, old in findings.items()}
        return FrozenDict({name: finding for name, finding in new.items() if finding is not None})

    cases = []
    for case in net.cases:
        expectations = tuple(
            dataclasses.replace(e, state=changes[e.node].successor[e.state]) if e.node in changes else e
            for e in case.expectations
            if e.node not in changes or e.state in changes[e.node].successor
        )
        new = dataclasses.replace(case, evidence=followed(case.evidence), expectations=expectations)
        cases.append(case if new == case else new)
    return {"evidence": followed(net.evidence), "muted": followed(net.muted), "cases": cases}


def _finding(finding: Finding, change: _Change) -> Finding | None:
    """None if it allowed only states that were removed."""
    successor = change.successor
    if isinstance(finding, str):
        return successor.get(finding)
    if isinstance(finding, Do):
        return Do(successor[finding.state]) if finding.state in successor else None
    if isinstance(finding, frozenset):
        # It rules states out, and nobody has ruled out a new one.
        possible = frozenset(successor[state] for state in finding if state in successor)
        return possible.union(set(change.new) - set(successor.values())) if possible else None
    old, new = np.array([finding[state] for state in change.old]), {}
    for state, given in zip(change.new, change.sources, strict=True):
        group = list(given or range(len(old)))
        new[state] = float(old[group] @ carry.shares(change.weights if given else None, group)[0])
    return FrozenDict(new) if any(new.values()) else None
