"""Carries one node's numbers, flags and formula over to other parents, or to other states of a parent."""

import dataclasses
import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.errors import FormulaError, ModelError
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.node import ROW_SUM_TOLERANCE, Node, check_table_size
from bnstudio.model.states import off_state

Scope = Mapping[str, tuple[str, ...]]  # the states of each parent, in the order of the parents
Sources = Sequence[Sequence[int]]  # for each new state, the old ones that it stands for
Priors = Mapping[str, ArrayLike]  # a weight for each state of some nodes


def scope_of(node: Node) -> dict[str, tuple[str, ...]]:
    return dict(zip(node.parents, node.parent_states or (), strict=True))


def row_count(scope: Scope) -> int:
    return math.prod(map(len, scope.values()))


def flags_of(node: Node) -> np.ndarray:
    """A flag for each of the editable rows, as an array that may be written to."""
    if node.distribution.flags is not None:
        return node.distribution.flags.copy()
    return np.zeros(sum(node.parent_sizes) + 1 if node.kind == "noisy-max" else node.row_count, np.uint8)


def table_flags(node: Node) -> np.ndarray:
    """A flag for each row of the full table. Any parameter of a noisy-MAX node bears on many of them."""
    flags = flags_of(node)
    return np.full(node.row_count, flags.max()) if node.kind == "noisy-max" else flags


def is_unfilled(node: Node) -> bool:
    return node.distribution.flags is not None and bool((node.distribution.flags == Flag.UNFILLED).all())


def certain_rows(rows: np.ndarray) -> np.ndarray:
    """Whether each row gives all its probability to one state."""
    return (np.count_nonzero(rows, axis=1) == 1) & (np.abs(rows.sum(axis=1) - 1) <= ROW_SUM_TOLERANCE)


def rebuilt(node: Node, distribution: Distribution, scope: Scope) -> Node:
    return dataclasses.replace(
        node, distribution=distribution, parents=tuple(scope), parent_states=tuple(scope.values())
    )


def checked_weights(node: Node, weights: ArrayLike | None) -> np.ndarray | None:
    """The weights to average over a node by: those given, or a finished root's own table, or None if unknown."""
    if weights is None:
        return None if node.parents or len(node.bad_rows) else node.rows[0]
    array = np.asarray(weights, float)
    if array.shape != (len(node.states),) or not (array.min() >= 0 and 0 < array.sum() < math.inf):
        raise ModelError(f"Averaging over '{node.name}' needs a weight of 0 or more for each state, and not all 0.")
    return array


def shares(weights: np.ndarray | None, states: Sequence[int]) -> tuple[np.ndarray, bool]:
    """The weights of some states, scaled to sum to 1, and whether equal ones had to be assumed."""
    if weights is None or not (total := weights[list(states)].sum()):
        return np.full(len(states), 1 / len(states)), True
    return weights[list(states)] / total, False


def matching_rows(old: Scope, new: Scope) -> np.ndarray:
    """For each row over the parents `new`, the row over `old` that agrees with it."""
    strides, stride = {}, 1
    for parent in reversed(list(old)):
        strides[parent], stride = stride, stride * len(old[parent])
    rows = np.zeros(1, np.intp)
    for parent, states in new.items():
        rows = np.add.outer(rows, strides.get(parent, 0) * np.arange(len(states))).ravel()
    return rows


def with_formula(new: Node, old: Node, renamed: tuple[Scope, Sequence[str]] | None = None) -> Node:
    """`new` with the formula of `old`, if that gives all its outcomes other than those for new states of parents.

    `renamed` holds the old parents, their states and the node's own, in their old order under their new names.
    """
    function = new.distribution
    if not old.formula or not isinstance(function, Function):
        return new
    from bnstudio.model import formula

    before = (scope_of(old), old.states)
    after = renamed or before
    known = np.ones(1, bool)
    for parent, states in scope_of(new).items():
        existed = set(after[0].get(parent, states))
        known = np.logical_and.outer(known, [state in existed for state in states]).ravel()
    for text in formula.rewordings(old.formula, before, after):
        try:
            outcomes = formula.evaluate(text, scope_of(new), new.states)
        except FormulaError:
            continue
        if np.array_equal(outcomes[known], function.outcomes[known]):
            return dataclasses.replace(new, distribution=Function(outcomes, function.flags, text))
    return new


def widened(node: Node, scope: Scope) -> Node:
    """The same distribution over these parents: the present ones in any order, and new ones that have no effect."""
    old, flags = node.distribution, flags_of(node)
    if isinstance(old, NoisyMax):
        links, link_flags = dict(zip(node.parents, old.links, strict=True)), _link_flags(node)
        for parent, states in scope.items():
            if parent not in links:
                links[parent] = np.tile(no_effect(old), (len(states), 1))
                made_up = np.arange(len(states)) != off_state(states)
                link_flags[parent] = (made_up | is_unfilled(node)) * Flag.UNFILLED
        flags = np.concatenate([*(link_flags[parent] for parent in scope), flags[-1:]])
        return rebuilt(node, NoisyMax(tuple(links[parent] for parent in scope), old.leak, old.ranking, flags), scope)
    check_table_size(node.name, row_count(scope), len(node.states))
    rows = matching_rows(scope_of(node), scope)
    new = Table(old.rows[rows], flags[rows]) if isinstance(old, Table) else Function(old.outcomes[rows], flags[rows])
    return with_formula(rebuilt(node, new, scope), node)


def with_parent_states(
    node: Node, parent: str, states: tuple[str, ...], sources: Sources, weights: np.ndarray | None
) -> Node:
    """The node after a parent's states have changed. It has lost its formula, which `with_formula` brings back."""
    old, scope = node.distribution, {**scope_of(node), parent: states}
    axis, flags = node.parents.index(parent), flags_of(node)
    doubtful = flags.copy()
    doubtful[node.bad_rows] = Flag.INVENTED  # an average could hide a bad row
    if isinstance(old, NoisyMax):
        start = sum(node.parent_sizes[:axis])
        span = slice(start, start + node.parent_sizes[axis])
        marks = flags[None, span, None], doubtful[None, span, None]
        link, link_flags = _mixed(old.links[axis][None, :, None], *marks, sources, weights)
        link[[not group for group in sources]] = no_effect(old)
        links = (*old.links[:axis], link, *old.links[axis + 1 :])
        flags = np.concatenate([flags[:start], link_flags, flags[span.stop :]])
        return rebuilt(node, NoisyMax(links, old.leak, old.ranking, flags), scope)
    check_table_size(node.name, row_count(scope), len(node.states))
    shape = (math.prod(node.parent_sizes[:axis]), node.parent_sizes[axis], -1)
    marks = flags.reshape(shape), doubtful.reshape(shape)
    if isinstance(old, Function):
        # A new state repeats an outcome, so that the node stays deterministic.
        outcomes = old.outcomes.reshape(shape)
        if all((outcomes[:, group] == outcomes[:, group[:1]]).all() for group in map(list, sources) if group):
            picked = outcomes[:, [group[0] if group else -1 for group in sources]]
            _, flags = _mixed(outcomes[..., None], *marks, sources, weights)
            return rebuilt(node, Function(picked.ravel(), flags), scope)
    rows, flags = _mixed(node.rows.reshape(*shape, len(node.states)), *marks, sources, weights)
    return rebuilt(node, Table(rows, flags), scope)


def without_parent(node: Node, parent: str, weights: np.ndarray | None, keep: int | None = None) -> Node:
    """The node averaged over a parent, or as it was in the one state of it to keep."""
    scope = scope_of(node)
    every_state = range(len(scope.pop(parent)))
    mixed = with_parent_states(node, parent, ("any",), [every_state if keep is None else [keep]], weights)
    old = mixed.distribution
    if not isinstance(old, NoisyMax):
        return with_formula(rebuilt(node, old, scope), node)
    # The parent has become one more cause that is always at work, and that is what the leak stands for.
    links, link_flags = dict(zip(node.parents, old.links, strict=True)), _link_flags(mixed)
    link, link_flag = links.pop(parent), link_flags.pop(parent)
    leak, leak_flag = old.leak, flags_of(mixed)[-1:]
    if not np.array_equal(link[0], no_effect(old)):
        leak = NoisyMax((link,), leak, old.ranking).expand(len(node.states))[0]
        leak_flag = np.maximum(leak_flag, link_flag)
    flags = np.concatenate([*link_flags.values(), leak_flag])
    return rebuilt(node, NoisyMax(tuple(links.values()), leak, old.ranking, flags), scope)


def with_parents_renamed(node: Node, names: Mapping[str, str]) -> Node:
    scope = {names.get(parent, parent): states for parent, states in scope_of(node).items()}
    return with_formula(rebuilt(node, without_formula(node.distribution), scope), node, (scope, node.states))


def without_formula(distribution: Distribution) -> Distribution:
    return Function(distribution.outcomes, distribution.flags) if isinstance(distribution, Function) else distribution


def no_effect(noisy: NoisyMax) -> np.ndarray:
    """The row of a link that causes nothing."""
    return (np.arange(len(noisy.ranking)) == noisy.ranking[-1]).astype(float)


def _link_flags(node: Node) -> dict[str, np.ndarray]:
    return dict(zip(node.parents, np.split(flags_of(node), np.cumsum(node.parent_sizes, dtype=int)), strict=False))


def _mixed(
    rows: np.ndarray, flags: np.ndarray, doubtful: np.ndarray, sources: Sources, weights: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Rows with axes (earlier parents, parent, later parents, node) for the parent's new states, flat, with flags."""
    first = [group[0] if group else 0 for group in sources]
    new_rows, new_flags = rows[:, first].astype(float), flags[:, first]
    for state, given in enumerate(sources):
        if len(given) == 1:
            continue
        group = list(given or range(rows.shape[1]))
        share, guessed = shares(weights if given else None, group)
        group, share = [old for old, part in zip(group, share, strict=True) if part], share[share > 0]
        parts = rows[:, group]
        # Equal rows are taken as they are, since their average could differ from them in the last digit.
        equal = (parts == parts[:, :1]).all(axis=(1, 3))
        new_rows[:, state] = np.where(equal[..., None], parts[:, 0], np.einsum("apbs,p->abs", parts, share))
        made_up = doubtful[:, group].any(axis=1) | guessed
        new_flags[:, state] = np.where(equal, flags[:, group].min(axis=1), made_up * Flag.INVENTED)
        if not given:
            new_flags[:, state] = np.where((flags == Flag.UNFILLED).all(axis=1), Flag.UNFILLED, Flag.INVENTED)
    return new_rows.reshape(-1, rows.shape[-1]), new_flags.ravel()
