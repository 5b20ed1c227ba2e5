"""Pairs two lists of states by name and by meaning, so that numbers can be carried from one to the other."""

import itertools
from collections.abc import Sequence

from bnstudio.model.states import off_state


def match_states(old: Sequence[str], new: Sequence[str]) -> list[list[int]]:
    """For each new state, the indices of the old ones that it stands for. Every old state is used once.

    Equal names pair first, then the ends of the two scales, then the rest in order. Any that are left over join a
    neighbour.
    """
    olds, news = list(range(len(old))), list(range(len(new)))
    scales = _is_scale(old) and _is_scale(new)
    if scales:
        olds, news = olds[:: -1 if off_state(old) else 1], news[:: -1 if off_state(new) else 1]
    successor: dict[int, int] = {}
    free = dict.fromkeys(news)

    def pair(before: int, after: int | None) -> None:
        if before not in successor and after is not None and after in free:
            successor[before] = after
            del free[after]

    for spelling in (str, str.casefold):
        named = {spelling(state): index for index, state in enumerate(new)}
        for index, state in enumerate(old):
            pair(index, named.get(spelling(state)))
    if scales:
        pair(olds[0], news[0])
        pair(olds[-1], news[-1])
    for index in olds:
        pair(index, next(iter(free), None))
    # On a scale, "mild" belongs with "severe" rather than with "none", so leftovers join their stronger neighbour.
    for order in (olds[::-1], olds):
        for neighbour, index in itertools.pairwise(order):
            if neighbour in successor:
                successor.setdefault(index, successor[neighbour])
    sources: list[list[int]] = [[] for _ in new]
    for index in range(len(old)):
        sources[successor[index]].append(index)
    return sources


def _is_scale(states: Sequence[str]) -> bool:
    """Whether the name at one end says that it is the absent state."""
    return len(states) > 1 and (off_state(states) == 0 or off_state(states[::-1]) == 0)
