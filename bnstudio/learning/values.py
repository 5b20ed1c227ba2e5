"""Matches the values of a column to the states of a node."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

from bnstudio import progress
from bnstudio.display import listed
from bnstudio.errors import did_you_mean
from bnstudio.learning.numbers import AMBIGUOUS, read_numbers
from bnstudio.learning.spelling import BLANK_WORDS, value_key
from bnstudio.learning.table import BLANK, Column, DataTable, code_type, quoted
from bnstudio.model.node import Node

UNKNOWN = -2

_YES, _NO = ("true", "yes", "y", "t"), ("false", "no", "n", "f")
# Beside such a state, "None" could mean that state as well as a missing value.
_LIKE_NONE = frozenset({"no", "absent", "never", "nothing", "zero"})
_NUMBER = re.compile(r"[-+]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]*,[0-9][0-9]?)")

K = TypeVar("K")


def match_values(table: DataTable, column: Column, node: Node, settled: Mapping[str, str | None]) -> np.ndarray:
    """For each distinct value, a state's index, BLANK or UNKNOWN. `settled` holds the user's own choices."""
    chosen = {text: BLANK if state is None else node.index(state) for text, state in settled.items()}
    exact = {state: index for index, state in enumerate(node.states)} | chosen
    if len(column.values) <= len(exact) and all(text in exact for text in column.values):
        return np.array([exact[text] for text in column.values], code_type(len(node.states)))

    numbers = read_numbers(table, column).values
    codes = _interval_codes(node, numbers)
    for number, code in (_by_number(exact) | _by_number(chosen)).items():
        codes[numbers == number] = code
    loose = _loose_spellings(node) | _unambiguous((value_key(text), code) for text, code in chosen.items())
    pending = np.flatnonzero(np.isnan(numbers) | column.values.is_in(list(exact)).to_numpy())
    for index, text in zip(pending.tolist(), column.values.gather(pending), strict=True):
        progress.check()
        codes[index] = exact[text] if text in exact else loose.get(value_key(text), UNKNOWN)
    return codes


def complaints(table: DataTable, column: Column, node: Node, indices: np.ndarray) -> list[str]:
    """Why each of these distinct values fits no state."""
    numbers = read_numbers(table, column)
    states = listed((f"'{state}'" for state in node.states), 8)
    found = []
    for index, text in zip(indices.tolist(), column.values.gather(indices), strict=True):
        progress.check()
        text = quoted(text)
        if numbers.ambiguous[index]:
            found.append(f"{text} {AMBIGUOUS}")
        elif node.intervals and np.isnan(numbers.values[index]):
            found.append(f"{text} is neither a number nor a state of '{node.name}' ({states}).")
        elif node.intervals:
            found.append(f"{text} lies in none of the intervals of '{node.name}' ({states}).")
        else:
            hint = did_you_mean(column.values[index], node.states) if len(found) < 100 else ""
            found.append(f"{text} is not a state of '{node.name}' ({states}).{hint}")
    return found


def _unambiguous(pairs: Iterable[tuple[K, int]]) -> dict[K, int]:
    codes: dict[K, int] = {}
    for key, code in pairs:
        codes[key] = code if codes.get(key, code) == code else UNKNOWN
    return codes


def _by_number(codes: Mapping[str, int]) -> dict[float, int]:
    """So that 1.0 finds the state "1". Past 15 digits, different codes would be the same float."""
    pairs = ((float(text.replace(",", ".")), code) for text, code in codes.items() if _NUMBER.fullmatch(text))
    return _unambiguous((number, code) for number, code in pairs if abs(number) < 1e15)


def _loose_spellings(node: Node) -> dict[str, int]:
    states = _unambiguous((value_key(state), index) for index, state in enumerate(node.states))
    spellings = dict.fromkeys(BLANK_WORDS - {"none"} if states.keys() & _LIKE_NONE else BLANK_WORDS, BLANK)
    for yes, no in (*zip(_YES, _NO, strict=True), ("1", "0")):
        if states.keys() == {yes, no}:
            spellings |= dict.fromkeys(_YES, states[yes]) | dict.fromkeys(_NO, states[no])
    return spellings | states


def _interval_codes(node: Node, numbers: np.ndarray) -> np.ndarray:
    codes = np.full(len(numbers), UNKNOWN, code_type(len(node.states)))
    if node.intervals:
        # The state is the same all the way between two edges, so the node is asked about one number of each stretch.
        known = np.flatnonzero(~np.isnan(numbers))
        edges = np.unique(node.intervals)
        stretches = np.searchsorted(edges, numbers[known], "left") + np.searchsorted(edges, numbers[known], "right")
        _, first, which = np.unique(stretches, return_index=True, return_inverse=True)
        states = map(node.state_of_number, numbers[known[first]].tolist())
        codes[known] = np.array([UNKNOWN if state is None else node.states.index(state) for state in states])[which]
    return codes
