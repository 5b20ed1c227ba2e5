"""EM's expected counts for records whose blanks are scattered, at a fraction of the cost of a whole propagation.

Given a record's findings, its blanks fall into independent groups: the connected parts that they form in the moral
graph (Koller and Friedman, 2009, section 4.5.1). Each group's few completions are simply listed and weighed.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bnstudio.jit import inner, kernel
from bnstudio.model.network import Network

# For each node, a propagation takes about as long as this many look-ups. A record that needs more is left to it.
_LOOKUPS_PER_NODE = 60
_BLANKS, _FAMILIES, _COMPLETIONS = 0, 1, 2


class _Layout(NamedTuple):
    """Each link puts a node in a family, with its stride in that table. Families are numbered as their children."""

    sizes: np.ndarray
    first_link: np.ndarray  # of each node
    family: np.ndarray  # of each link
    stride: np.ndarray
    first_member: np.ndarray  # of each family
    members: np.ndarray
    first_cell: np.ndarray  # of each family, in `logs`
    logs: np.ndarray  # of all tables, end to end


class _Groups(NamedTuple):
    """One record's groups, end to end."""

    starts: np.ndarray  # each group's first blank, family and completion
    blanks: np.ndarray
    families: np.ndarray
    posteriors: np.ndarray  # of the completions
    state: np.ndarray  # of each blank in the present completion; -1 until it is in a group
    cell: np.ndarray  # of each family in the present completion
    grouped: np.ndarray  # whether each family has a blank


class Enumerator:
    """For a network without noisy-MAX nodes. Several threads may use it at once."""

    def __init__(self, net: Network) -> None:
        self._index = {name: position for position, name in enumerate(net.nodes)}
        nodes = list(net.nodes.values())
        sizes = np.array([len(node.states) for node in nodes])
        scopes = [[self._index[name] for name in (*node.parents, node.name)] for node in nodes]
        members, lengths = np.concatenate(scopes), [len(scope) for scope in scopes]
        strides = np.concatenate([np.cumprod([1, *sizes[scope[:0:-1]]])[::-1] for scope in scopes])
        links = np.argsort(members, kind="stable")
        with np.errstate(divide="ignore"):
            logs = np.log(np.concatenate([(node.rows / node.rows.sum(1, keepdims=True)).ravel() for node in nodes]))
        self._layout = _Layout(
            sizes,
            np.cumsum([0, *np.bincount(members)]),
            np.repeat(np.arange(len(nodes)), lengths)[links],
            strides[links],
            np.cumsum([0, *lengths]),
            members,
            np.cumsum([0, *(node.rows.size for node in nodes)]),
            logs,
        )

    def expected_counts(
        self, records: np.ndarray, weights: np.ndarray, families: Sequence[str]
    ) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """Each family's (rows, states), and each record's ln P(e). That is NaN for a record that was left out."""
        layout, count = self._layout, len(self._index)
        blanks, grouped_families, state, cell = np.zeros((4, count), np.int64)
        starts, posteriors = np.zeros((count + 1, 3), np.int64), np.empty(_LOOKUPS_PER_NODE * count)
        groups = _Groups(starts, blanks, grouped_families, posteriors, state, cell, np.zeros(count, bool))
        counts, log_evidence = np.zeros(len(layout.logs)), np.empty(len(records))
        _count(layout, groups, np.ascontiguousarray(records, np.int16), weights, counts, log_evidence)
        tables = np.split(counts, layout.first_cell[1:-1])
        places = {name: self._index[name] for name in families}
        return {name: tables[at].reshape(-1, layout.sizes[at]) for name, at in places.items()}, log_evidence


@kernel
def _count(
    layout: _Layout,
    groups: _Groups,
    records: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
    log_evidence: np.ndarray,
) -> None:
    starts, cell = groups.starts, groups.cell
    for row in range(len(records)):
        group_count = _find_groups(layout, groups, records[row])
        if group_count < 0:
            log_evidence[row] = np.nan
            continue
        total = 0.0
        for family in range(len(cell)):
            if not groups.grouped[family]:
                total += layout.logs[cell[family]]
        for group in range(group_count):
            total += _weigh(layout, groups, group)
        log_evidence[row] = total
        if total == -np.inf:
            continue
        for family in range(len(cell)):
            if not groups.grouped[family]:
                counts[cell[family]] += weights[row]
        for group in range(group_count):
            for completion in range(starts[group, _COMPLETIONS], starts[group + 1, _COMPLETIONS]):
                share = weights[row] * groups.posteriors[completion]
                for at in range(starts[group, _FAMILIES], starts[group + 1, _FAMILIES]):
                    counts[cell[groups.families[at]]] += share
                _next_completion(layout, groups, group)


@inner
def _find_groups(layout: _Layout, groups: _Groups, record: np.ndarray) -> int:
    """How many groups there are, each set to its first completion; or -1 if listing them would take too long."""
    starts, blanks, state = groups.starts, groups.blanks, groups.state
    for node in range(len(record)):
        groups.cell[node], groups.grouped[node], state[node] = layout.first_cell[node], False, record[node]
    for node in range(len(record)):
        for link in range(layout.first_link[node], layout.first_link[node + 1]):
            groups.cell[layout.family[link]] += max(record[node], 0) * layout.stride[link]
    group, blank_count, family_count, lookups = 0, 0, 0, 0.0
    for seed in range(len(record)):
        if state[seed] >= 0:
            continue
        blanks[blank_count], state[seed] = seed, 0
        visited, blank_count, completions = blank_count, blank_count + 1, 1.0
        while visited < blank_count:
            node = blanks[visited]
            visited, completions = visited + 1, completions * layout.sizes[node]
            for link in range(layout.first_link[node], layout.first_link[node + 1]):
                family = layout.family[link]
                if not groups.grouped[family]:
                    groups.grouped[family], groups.families[family_count] = True, family
                    family_count += 1
                    for at in range(layout.first_member[family], layout.first_member[family + 1]):
                        if state[layout.members[at]] < 0:
                            blanks[blank_count], state[layout.members[at]] = layout.members[at], 0
                            blank_count += 1
        lookups += completions * (family_count - starts[group, _FAMILIES])
        if lookups > len(groups.posteriors):
            return -1
        group += 1
        starts[group, _BLANKS], starts[group, _FAMILIES] = blank_count, family_count
        starts[group, _COMPLETIONS] = starts[group - 1, _COMPLETIONS] + int(completions)
    return group


@inner
def _weigh(layout: _Layout, groups: _Groups, group: int) -> float:
    """Fill in the posteriors of a group's completions, and return the logarithm of its share of P(e)."""
    starts, posteriors = groups.starts, groups.posteriors
    first, end, largest = starts[group, _COMPLETIONS], starts[group + 1, _COMPLETIONS], -np.inf
    for completion in range(first, end):
        score = 0.0
        for at in range(starts[group, _FAMILIES], starts[group + 1, _FAMILIES]):
            score += layout.logs[groups.cell[groups.families[at]]]
        posteriors[completion], largest = score, max(largest, score)
        _next_completion(layout, groups, group)
    if largest == -np.inf:
        return largest
    total = 0.0
    for completion in range(first, end):
        posteriors[completion] = math.exp(posteriors[completion] - largest)
        total += posteriors[completion]
    for completion in range(first, end):
        posteriors[completion] /= total
    return largest + math.log(total)


@inner
def _next_completion(layout: _Layout, groups: _Groups, group: int) -> None:
    """Counts like an odometer, so the last completion is followed by the first."""
    for at in range(groups.starts[group, _BLANKS], groups.starts[group + 1, _BLANKS]):
        node = groups.blanks[at]
        step = 1 if groups.state[node] + 1 < layout.sizes[node] else -groups.state[node]
        groups.state[node] += step
        for link in range(layout.first_link[node], layout.first_link[node + 1]):
            groups.cell[layout.family[link]] += step * layout.stride[link]
        if step > 0:
            break
