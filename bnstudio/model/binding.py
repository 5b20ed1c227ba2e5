"""Fits a node's distribution to the states of its parents, as it joins a network."""

import dataclasses
import math

import numpy as np

from bnstudio.display import counted
from bnstudio.errors import FormulaError, ModelError
from bnstudio.model.distributions import Distribution, Function, NoisyMax, Table
from bnstudio.model.node import Node, check_table_size
from bnstudio.model.states import off_state

ParentStates = tuple[tuple[str, ...], ...]


def bind(node: Node, parent_states: ParentStates) -> Node:
    """The node with `parent_states` set and its distribution in its proper shape; the same object if it had both."""
    given = node.distribution
    fitted: Distribution
    if isinstance(given, NoisyMax):
        fitted = _fit_noisy_max(node, given, parent_states)
    else:
        sizes = tuple(map(len, parent_states))
        check_table_size(node.name, math.prod(sizes), len(node.states))
        if isinstance(given, Table):
            fitted = _fit_table(node, given, sizes)
        else:
            fitted = _fit_function(node, given, parent_states)
    if fitted.flags is not None:
        row_count = len(fitted.parameters) if isinstance(fitted, NoisyMax) else math.prod(map(len, parent_states))
        if fitted.flags.shape != (row_count,):
            raise ModelError(f"'{node.name}' has {counted(fitted.flags.size, 'flag')} for {counted(row_count, 'row')}.")
    if fitted is given and node.parent_states == parent_states:
        return node
    return dataclasses.replace(node, distribution=fitted, parent_states=parent_states)


def _fit_table(node: Node, table: Table, sizes: tuple[int, ...]) -> Table:
    shape = row_count, state_count = math.prod(sizes), len(node.states)
    if table.rows.shape == shape:
        return table
    if table.rows.size == 0 and table.flags is not None:
        return Table(np.full(shape, 1 / state_count), np.full(row_count, table.flags[0]))
    if not _is_layout(table.rows.shape, (*sizes, state_count)):
        raise ModelError(
            f"The table of '{node.name}' has shape {table.rows.shape}, but needs {counted(row_count, 'row')} of "
            f"{counted(state_count, 'number')}: shape {(*sizes, state_count)}, with the node's own states last."
        )
    return Table(table.rows.reshape(shape), table.flags)


def _fit_function(node: Node, function: Function, parent_states: ParentStates) -> Function:
    sizes = tuple(map(len, parent_states))
    row_count, outcomes = math.prod(sizes), function.outcomes
    if function.formula:
        from bnstudio.model.formula import evaluate

        try:
            values = evaluate(function.formula, dict(zip(node.parents, parent_states, strict=True)), node.states)
        except FormulaError as error:
            raise FormulaError(f"The formula of '{node.name}': {error}") from error
        return function if np.array_equal(values, outcomes) else Function(values, function.flags, function.formula)
    if outcomes.size == 0 and function.flags is not None:
        return Function(np.zeros(row_count), np.full(row_count, function.flags[0]))
    if not _is_layout(outcomes.shape, sizes):
        raise ModelError(
            f"'{node.name}' has outcomes of shape {outcomes.shape}, but needs {row_count:,}: "
            "one for each combination of its parents' states."
        )
    if outcomes.min() < 0 or outcomes.max() >= len(node.states):
        raise ModelError(f"An outcome of '{node.name}' is not one of its states.")
    return function if outcomes.ndim == 1 else Function(outcomes.ravel(), function.flags)


def _is_layout(shape: tuple[int, ...], axes: tuple[int, ...]) -> bool:
    """Flat, or the given axes apart from those of length 1. Any other shape of the right size may be transposed."""
    return shape == (math.prod(axes),) or [n for n in shape if n != 1] == [n for n in axes if n != 1]


def _fit_noisy_max(node: Node, noisy: NoisyMax, parent_states: ParentStates) -> NoisyMax:
    state_count = len(node.states)
    if sorted(noisy.ranking) != list(range(state_count)):
        raise ModelError(f"The ranking of '{node.name}' must list each of its states once.")
    if len(noisy.links) != len(node.parents):
        raise ModelError(f"'{node.name}' has {counted(len(noisy.links), 'link')} for {len(node.parents)} parents.")

    def causing(strength: float) -> np.ndarray:
        row = np.zeros(state_count)
        row[noisy.ranking[0]] += strength
        row[noisy.ranking[-1]] += 1 - strength
        return row

    links = []
    for parent, states, link in zip(node.parents, parent_states, noisy.links, strict=True):
        if link.ndim == 0:
            link = np.array([causing(float(link) * (state != off_state(states))) for state in range(len(states))])
        if link.shape != (len(states), state_count):
            shape = (len(states), state_count)
            raise ModelError(f"The link from '{parent}' to '{node.name}' has shape {link.shape}, but needs {shape}.")
        links.append(link)
    leak = causing(float(noisy.leak)) if noisy.leak.ndim == 0 else noisy.leak
    if leak.shape != (state_count,):
        raise ModelError(f"The leak of '{node.name}' needs one number for each of its {state_count} states.")
    if leak is noisy.leak and all(new is old for new, old in zip(links, noisy.links, strict=True)):
        return noisy
    return NoisyMax(tuple(links), leak, noisy.ranking, noisy.flags)
