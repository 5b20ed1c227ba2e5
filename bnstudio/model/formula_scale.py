"""What the states of one node mean in a formula: which are true, how they rank, and what numbers they stand for."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from bnstudio.model.states import means_off, off_state

_NUMBER = re.compile(r"\s*(>=|≥)?\s*([-+−]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(\+| or more)?\s*")
_LEVELS = (
    ("none", "absent", "no"),
    ("very low",),
    ("low", "mild", "small"),
    ("medium", "moderate", "mid", "normal", "average"),
    ("high", "severe", "large"),
    ("very high", "critical"),
)
_LEVEL = {word: level for level, words in enumerate(_LEVELS) for word in words}


class Scale:
    """`owner` is the parent that has these states, or "" for the node itself."""

    def __init__(self, owner: str, states: Sequence[str]) -> None:
        self.owner, self.states = owner, tuple(states)
        self._exact = {state: index for index, state in enumerate(states)}
        self._folded: dict[str, int | None] = {}
        for index, state in enumerate(states):
            self._folded[state.casefold()] = None if state.casefold() in self._folded else index

    def find(self, name: str) -> int | None:
        """Capitals count only where they tell two states apart."""
        return self._exact.get(name, self._folded.get(name.casefold()))

    @cached_property
    def _numerals(self) -> list[re.Match[str] | None]:
        return [_NUMBER.fullmatch(state) for state in self.states]

    @cached_property
    def numeric(self) -> bool:
        return all(self._numerals)

    @cached_property
    def has_digits(self) -> bool:
        """Whether states such as "0-5" or "<10" would make a rank pass for an amount."""
        return any(re.match(r"\W*\d", state) for state in self.states)

    @cached_property
    def numbers(self) -> np.ndarray:
        """What the states count as in arithmetic: their names, or else 0 and 1 for a pair, or else their ranks."""
        if self.numeric:
            return np.array([float(m[2].replace(",", ".").replace("−", "-")) for m in self._numerals if m])
        return (self.truths if len(self.states) == 2 else self.ranks).astype(float)

    @cached_property
    def truths(self) -> np.ndarray:
        if self.numeric and 0 in self.numbers:
            return self.numbers != 0
        off = off_state(self.states)
        if self._levels and not means_off(self.states[off]):
            off = int(np.argmin(self._levels))
        return np.arange(len(self.states)) != off

    @cached_property
    def ranks(self) -> np.ndarray:
        """From 0 for the lowest: by number, by well-known words, up from the absent state, or else as listed."""
        listed = np.arange(len(self.states))
        if self.numeric or self._levels:
            return np.argsort(np.argsort(self.numbers if self.numeric else self._levels, kind="stable"))
        return listed[::-1] if means_off(self.states[-1]) else listed

    @cached_property
    def _levels(self) -> list[int]:
        levels = [_LEVEL.get(state.casefold().replace("_", " "), -1) for state in self.states]
        return levels if min(levels) >= 0 and len(set(levels)) == len(levels) else []

    def of_numbers(self, values: np.ndarray) -> np.ndarray:
        """The state for each number, or -1. A state such as "3+" also takes the numbers above it."""
        order = np.argsort(self.numbers, kind="stable")
        known = self.numbers[order]
        below = np.maximum(np.searchsorted(known, values + 1e-9 * np.abs(values) + 1e-12, side="right") - 1, 0)
        found = np.isclose(known[below], values, rtol=1e-9, atol=1e-12)
        if (top := self._numerals[order[-1]]) and (top[1] or top[3]):
            found |= values > known[-1]
        return np.where(found, order[below], -1)

    def counterparts(self, other: "Scale") -> np.ndarray:
        """For each state, the one of `other` that means the same, or -1."""
        named = np.array([-1 if (index := other.find(state)) is None else index for state in self.states])
        if self.numeric and other.numeric:
            return np.where(named >= 0, named, other.of_numbers(self.numbers))
        if named.max() < 0 and len(self.states) == len(other.states):
            if len(self.states) == 2:
                return np.where(self.truths, other.truths.argmax(), other.truths.argmin())
            return np.argsort(other.ranks)[self.ranks]
        return named
