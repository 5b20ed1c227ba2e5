"""Adding, removing, moving, reordering and reversing arcs, with the numbers that depend on them."""

import dataclasses
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.display import listed
from bnstudio.errors import ModelError, UnfinishedModel
from bnstudio.model.distributions import Flag, Function, Table
from bnstudio.model.edits import carry
from bnstudio.model.edits.matching import match_states
from bnstudio.model.network import Network
from bnstudio.model.node import Node, check_table_size

Arc = tuple[str, str]


def check_arc(net: Network, parent: str, child: str) -> None:
    """Raise the reason why this arc cannot be added, if there is one. It builds no table."""
    node = net.node(child)
    _check_direction(net, parent, child)
    if node.kind != "noisy-max":
        check_table_size(child, node.row_count * len(net.nodes[parent].states), len(node.states))


def add_arc(net: Network, parent: str, child: str) -> Network:
    """The child's table is repeated for each state of the new parent, so no probability changes."""
    check_arc(net, parent, child)
    node = net.nodes[child]
    return net.with_nodes(carry.widened(node, {**carry.scope_of(node), parent: net.nodes[parent].states}))


def remove_arc(
    net: Network, parent: str, child: str, weights: ArrayLike | None = None, keep: str | None = None
) -> Network:
    """Average the child over the parent by `weights`, its prior, or `keep` the rows for one of its states.

    Without either, a root's own table is used; any other parent counts its states equally, and rows are flagged.
    """
    source, node = _ends(net, parent, child)
    kept = None if keep is None else source.index(keep)
    return net.with_nodes(carry.without_parent(node, parent, carry.checked_weights(source, weights), kept))


def move_arc(net: Network, old_arc: Arc, new_arc: Arc, weights: ArrayLike | None = None) -> Network:
    """Move either end. A new parent with as many states as the old one takes over its rows.

    They are flagged if its states have other names. In any other case, one arc is removed and the other added.
    """
    (old_parent, old_child), (parent, child) = old_arc, new_arc
    source, node = _ends(net, old_parent, old_child)
    if (parent, child) == (old_parent, old_child):
        return net
    states = net.node(parent).states
    if child != old_child or len(states) != len(source.states):
        return add_arc(remove_arc(net, old_parent, old_child, weights), parent, child)
    _check_direction(net, parent, child)
    sources = match_states(source.states, states)
    moved = carry.with_parent_states(node, old_parent, states, sources, None)
    moved = carry.with_parents_renamed(moved, {old_parent: parent})
    successors = tuple(states[sources.index([old])] for old in range(len(states)))
    renamed = {**carry.scope_of(moved), parent: successors}
    moved = carry.with_formula(moved, node, (renamed, node.states))
    if set(states) != set(source.states) and not moved.formula:
        flags = carry.flags_of(moved)
        start = sum(node.parent_sizes[: node.parents.index(old_parent)])
        guessed = flags[start : start + len(states)] if node.kind == "noisy-max" else flags
        guessed[guessed == Flag.NONE] = Flag.INVENTED
        moved = dataclasses.replace(moved, distribution=dataclasses.replace(moved.distribution, flags=flags))
    return net.with_nodes(moved)


def reorder_parents(net: Network, name: str, parents: Iterable[str]) -> Network:
    node, order = net.node(name), tuple(parents)
    if sorted(order) != sorted(node.parents):
        raise ModelError(f"List each parent of '{name}' once: {listed(node.parents)}.")
    if order == node.parents:
        return net
    return net.with_nodes(carry.widened(node, {parent: net.nodes[parent].states for parent in order}))


def reverse_arc(net: Network, parent: str, child: str) -> Network:
    """Turn an arc round by Bayes' rule (Shachter, 1986). Each end gains the other's parents; the joint is kept."""
    cause, effect = _ends(net, parent, child)
    if detours := net.dag.ancestral_set(effect.parents).intersection(net.dag.children[parent]):
        path = " → ".join([parent, *(net.dag.path(min(detours), child) or ())])
        raise ModelError(f"Reversing {parent} → {child} would close a cycle, because of the path {path}.")
    for node in (cause, effect):
        if len(node.bad_rows):
            raise UnfinishedModel(f"Bayes' rule needs the table of '{node.name}', which is unfinished.")
    effect_scope = {**carry.scope_of(effect), **carry.scope_of(cause)}
    del effect_scope[parent]
    cause_scope = {**carry.scope_of(cause), **effect_scope, child: effect.states}
    check_table_size(parent, carry.row_count(cause_scope), len(cause.states))

    cause_rows = carry.matching_rows(carry.scope_of(cause), effect_scope)
    effect_rows = carry.matching_rows(carry.scope_of(effect), {**effect_scope, parent: cause.states})
    effect_rows = effect_rows.reshape(-1, len(cause.states))
    prior = cause.rows[cause_rows][:, None, :]
    joint = prior * effect.rows[effect_rows].transpose(0, 2, 1)  # axes: the other parents, effect, cause
    marginal = joint.sum(axis=2, keepdims=True)
    # Bayes' rule says nothing about a row that cannot occur; it keeps the cause's old numbers.
    posterior = np.divide(joint, marginal, out=np.broadcast_to(prior, joint.shape).copy(), where=marginal > 0)
    flagged = carry.table_flags(cause)[cause_rows] | carry.table_flags(effect)[effect_rows].any(axis=1)
    flag = Flag.UNFILLED if carry.is_unfilled(cause) and carry.is_unfilled(effect) else Flag.INVENTED
    cause_flags = ((flagged[:, None] > 0) | (marginal[..., 0] == 0)).ravel() * flag

    order = carry.matching_rows({**effect_scope, child: effect.states}, cause_scope)
    posterior = posterior.reshape(-1, len(cause.states))[order]
    marginal = marginal[..., 0] / marginal.sum(axis=1)  # two rows that barely sum to 1 could multiply to a bad one
    return net.with_nodes(
        _with_rows(cause, posterior, cause_flags[order], cause_scope),
        _with_rows(effect, marginal, (flagged > 0) * flag, effect_scope),
    )


def _with_rows(node: Node, rows: np.ndarray, flags: np.ndarray, scope: carry.Scope) -> Node:
    if node.kind == "deterministic" and carry.certain_rows(rows).all():
        return carry.with_formula(carry.rebuilt(node, Function(rows.argmax(axis=1), flags), scope), node)
    return carry.rebuilt(node, Table(rows, flags), scope)


def _ends(net: Network, parent: str, child: str) -> tuple[Node, Node]:
    if net.node(parent).name not in net.node(child).parents:
        raise ModelError(f"There is no arc {parent} → {child}.")
    return net.nodes[parent], net.nodes[child]


def _check_direction(net: Network, parent: str, child: str) -> None:
    if net.node(parent).name == child:
        raise ModelError(f"'{child}' cannot be its own parent.")
    if parent in net.nodes[child].parents:
        raise ModelError(f"There is already an arc {parent} → {child}.")
    if path := net.dag.path(child, parent):
        raise ModelError(f"The arc would close a cycle: {' → '.join([*path, child])}.")
