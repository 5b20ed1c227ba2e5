"""The tables from which EM sets out."""

from collections.abc import Collection, Mapping

import numpy as np

from bnstudio.model.network import Network

Tables = dict[str, np.ndarray]  # each of shape (rows, states)

# EM never leaves a zero, and a zero in a table that is to be fitted must not make a record impossible.
_SMOOTHING = 0.02
_SHAKE = 0.5


def starting_tables(net: Network, counts: Mapping[str, np.ndarray]) -> Tables:
    """The counts of the records that show a whole family, with the present table as one more record in each row."""
    tables = {}
    for name, seen in counts.items():
        present = net.nodes[name].rows
        weights = seen + (1 - _SMOOTHING) * present + _SMOOTHING / present.shape[1]
        tables[name] = weights / weights.sum(axis=1, keepdims=True)
    return tables


def symmetric_children(net: Network, hidden: Collection[str]) -> list[str]:
    """The children of each hidden node with two states that no child tells apart, as EM alone never would either."""
    found: dict[str, None] = {}
    for name in hidden:
        size, children = len(net.nodes[name].states), net.dag.children[name]
        if children and net.nodes[name].kind == "chance":
            effects = []
            for child in map(net.nodes.__getitem__, children):
                before = np.prod(child.parent_sizes[: child.parents.index(name)], dtype=int)
                effects.append(child.rows.reshape(before, size, -1).swapaxes(0, 1).reshape(size, -1))
            if len({row.tobytes() for row in np.hstack(effects).round(9)}) < size:
                found |= dict.fromkeys(children)
    return list(found)


def shaken(tables: Tables, names: Collection[str], rng: np.random.Generator) -> Tables:
    def shake(rows: np.ndarray) -> np.ndarray:
        return (1 - _SHAKE) * rows + _SHAKE * rng.dirichlet(np.ones(rows.shape[1]), len(rows))

    return {name: shake(rows) if name in names else rows for name, rows in tables.items()}
