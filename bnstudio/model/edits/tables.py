"""Edits to a node's numbers, outcomes and formula. A row that is set has been reviewed, so it loses its flag.

`rows` are indices into the table, or into a noisy-MAX node's parameters; None means all of them.
"""

import dataclasses
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.display import counted
from bnstudio.errors import ModelError
from bnstudio.model.binding import bind
from bnstudio.model.distributions import Distribution, Flag, Function, NoisyMax, Table
from bnstudio.model.edits import carry
from bnstudio.model.edits.nodes import with_node
from bnstudio.model.network import Network
from bnstudio.model.node import Node


def set_rows(net: Network, name: str, values: ArrayLike, rows: ArrayLike | None = None) -> Network:
    """Set rows of a table or of noisy-MAX parameters: one row of values for each, or one for all. Nothing is mended."""
    node = net.node(name)
    old = node.distribution
    if isinstance(old, Function):
        raise ModelError(f"'{name}' is deterministic: it takes outcomes or a formula, not probabilities.")
    numbers = node.parameters.copy()
    chosen, flags = _reviewed(node, rows)
    width = len(node.states)
    try:
        given = np.asarray(values, float)
    except (TypeError, ValueError):
        raise ModelError(f"The numbers for '{name}' do not form a regular array.") from None
    if given.shape not in ((width,), (1, width), (len(chosen), width)):
        needed = f"{counted(len(chosen), 'row')} of {counted(width, 'number')}"
        raise ModelError(f"The numbers for '{name}' have shape {given.shape}, but {needed} are needed.")
    numbers[chosen] = given
    return _with(net, node, old.with_parameters(numbers, flags) if isinstance(old, NoisyMax) else Table(numbers, flags))


def set_outcomes(net: Network, name: str, outcomes: Iterable[str], rows: ArrayLike | None = None) -> Network:
    """Set a state for each row, or one state for all. A formula that no longer gives the outcomes is dropped."""
    node, old = _deterministic(net, name)
    chosen, flags = _reviewed(node, rows)
    given = [outcomes] if isinstance(outcomes, str) else list(outcomes)
    if len(given) not in (1, len(chosen)):
        raise ModelError(f"'{name}' got {counted(len(given), 'outcome')} for {counted(len(chosen), 'row')}.")
    index = {state: node.index(state) for state in dict.fromkeys(given)}
    new = old.outcomes.copy()
    new[chosen] = [index[state] for state in given]
    return _with(net, node, Function(new, flags, old.formula if np.array_equal(new, old.outcomes) else ""))


def set_formula(net: Network, name: str, formula: str) -> Network:
    """Work out a deterministic node's outcomes by a formula. An empty one leaves the outcomes as they are."""
    node, old = _deterministic(net, name)
    text = formula.strip()
    return _with(net, node, Function(old.outcomes, None if text else old.flags, text))


def set_noisy_link(net: Network, name: str, parent: str, link: ArrayLike) -> Network:
    """Set what one parent causes: a row for each of its states, or one number as in `Node.noisy_max`."""
    node, old = _noisy(net, name)
    if parent not in node.parents:
        raise ModelError(f"There is no arc {parent} → {name}.")
    axis = node.parents.index(parent)
    _, flags = _reviewed(node, sum(node.parent_sizes[:axis]) + np.arange(node.parent_sizes[axis]))
    links = (*old.links[:axis], np.asarray(link, float), *old.links[axis + 1 :])
    return _with(net, node, dataclasses.replace(old, links=links, flags=flags))


def set_noisy_leak(net: Network, name: str, leak: ArrayLike) -> Network:
    """Set what happens with no cause present: a distribution, or the chance of the strongest state."""
    node, old = _noisy(net, name)
    _, flags = _reviewed(node, [sum(node.parent_sizes)])
    return _with(net, node, dataclasses.replace(old, leak=np.asarray(leak, float), flags=flags))


def set_ranking(net: Network, name: str, ranking: Iterable[str]) -> Network:
    """Rank a noisy-MAX node's states from the strongest to the absent one. Rows that caused nothing still do."""
    node, old = _noisy(net, name)
    ranked = dataclasses.replace(old, ranking=tuple(map(node.index, ranking)))
    if sorted(ranked.ranking) != sorted(old.ranking):
        raise ModelError(f"The ranking of '{name}' must list each of its states once.")
    parameters = old.parameters
    parameters[(parameters == carry.no_effect(old)).all(axis=1)] = carry.no_effect(ranked)
    return _with(net, node, ranked.with_parameters(parameters, old.flags))


def mark_reviewed(net: Network, name: str, rows: ArrayLike | None = None) -> Network:
    """Accept rows as they stand."""
    node = net.node(name)
    return _with(net, node, dataclasses.replace(node.distribution, flags=_reviewed(node, rows)[1]))


def _reviewed(node: Node, rows: ArrayLike | None) -> tuple[np.ndarray, np.ndarray]:
    """The rows as checked indices, and the node's flags with theirs cleared."""
    flags = carry.flags_of(node)
    chosen = np.arange(len(flags)) if rows is None else np.ravel(rows)
    if chosen.size and (chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= len(flags)):
        raise ModelError(f"The rows of '{node.name}' are numbered from 0 to {len(flags) - 1:,}.")
    chosen = chosen.astype(np.intp)
    flags[chosen] = Flag.NONE
    return chosen, flags


def _deterministic(net: Network, name: str) -> tuple[Node, Function]:
    node = net.node(name)
    if not isinstance(node.distribution, Function):
        raise ModelError(f"'{name}' is a {node.kind} node; only a deterministic one has outcomes or a formula.")
    return node, node.distribution


def _noisy(net: Network, name: str) -> tuple[Node, NoisyMax]:
    node = net.node(name)
    if not isinstance(node.distribution, NoisyMax):
        raise ModelError(f"'{name}' is a {node.kind} node; only a noisy-MAX one has links, a leak and a ranking.")
    return node, node.distribution


def _with(net: Network, node: Node, distribution: Distribution) -> Network:
    return with_node(net, bind(dataclasses.replace(node, distribution=distribution), node.parent_states or ()))
