"""A node's distribution as a table for people: which columns name a row, and what each row holds."""

import itertools
from collections.abc import Iterator

from bnstudio.model.distributions import NoisyMax
from bnstudio.model.node import Node

LEAK = ("(leak)", "(always)")


def key_headers(node: Node) -> tuple[str, ...]:
    return ("Cause", "In state") if isinstance(node.distribution, NoisyMax) else node.parents


def row_keys(node: Node) -> Iterator[tuple[str, ...]]:
    """What stands under `key_headers` in each row."""
    parent_states = node.parent_states or ()
    if not isinstance(node.distribution, NoisyMax):
        return itertools.product(*parent_states)
    causes = zip(node.parents, parent_states, strict=True)
    return iter([*((parent, state) for parent, states in causes for state in states), LEAK])
