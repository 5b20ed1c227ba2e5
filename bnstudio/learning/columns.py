"""Proposes a node for a column of data: its states, or its intervals, or why it should have none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio import limits, progress
from bnstudio.display import listed
from bnstudio.errors import DataError
from bnstudio.learning.intervals import Cut
from bnstudio.learning.numbers import AMBIGUOUS, number_text, read_numbers
from bnstudio.learning.spelling import BLANK_WORDS, value_key
from bnstudio.learning.table import Column, DataTable, quoted
from bnstudio.model.node import Node
from bnstudio.model.states import PRESETS

CATEGORIES = "categories"  # in place of a cut: every value is a state, numbers too
_MOST_NUMBERS_AS_STATES = 10
_MOST_STATES_UNASKED = 100
_IDENTIFIER = re.compile(r"(?i:^(.*[\W_])?(id|index|uuid)$|^(row|unnamed: ?\d+)$)|[a-z](Id|ID)$")
_GENOTYPE = re.compile(r"(([a-z])\2)+")  # in AA, Aa and aa, letter case is the whole meaning

CutChoice = Cut | str | int | Sequence[float] | None


@dataclass(frozen=True)
class ColumnPlan:
    column: str
    node: Node | None  # without parents; None if there is a problem, or nothing to make states of
    numeric: bool = False
    cut: Cut | None = None
    unsuitable: str = ""  # why the column is left out, unless it is asked for
    problem: str = ""  # what the user must settle, unless the column is left out
    notice: str = ""  # what was assumed


def plan_column(
    table: DataTable,
    name: str,
    cut: CutChoice = None,
    default_cut: CutChoice = None,
    settled: Mapping[str, str | None] | None = None,
) -> ColumnPlan:
    """`default_cut` is for a column with more than ten different numbers, if it has no `cut` of its own.

    `settled` holds the values that the user reads as other states, which may be new ones, or as blanks.
    """
    column = table.column(name)
    if settled:
        keys_settled = {value_key(str(text)) for text in settled}
        dropped = np.array([value_key(text) in keys_settled for text in column.values], bool)
        column = column.blanked(dropped)
    renamed = [state for state in (settled or {}).values() if state is not None]
    read = read_numbers(table, column)
    is_number = ~np.isnan(read.values)
    wordy = np.flatnonzero(~is_number)
    if len(wordy) > limits.MAX_STATES:
        return ColumnPlan(name, None, unsuitable=f"it has {len(wordy):,} different values")
    progress.check()
    keys = dict(zip(wordy.tolist(), map(value_key, column.values.gather(wordy)), strict=True))
    words = {index: key for index, key in keys.items() if key not in BLANK_WORDS}
    numbers = np.unique(read.values[is_number])
    many_numbers = len(numbers) > _MOST_NUMBERS_AS_STATES
    if many_numbers and cut is None and default_cut == CATEGORIES:
        cut = CATEGORIES
    if cut == CATEGORIES or (cut is None and not many_numbers):  # "None" is a common answer, but no measurement
        words = {index: key for index, key in keys.items() if key not in BLANK_WORDS - {"none"}}
    if not words and not len(numbers) and not renamed:
        return ColumnPlan(name, None, unsuitable="it has no values")
    unsuitable = _why_unsuitable(table, name, numbers, len(set(words.values())))

    wants_cut = cut != CATEGORIES and (cut is not None or (many_numbers and len(words) < len(numbers)))
    if wants_cut and not words and not len(numbers):
        return ColumnPlan(name, None, unsuitable="it has no numbers to cut")
    if strays := [index for index in words if wants_cut or read.ambiguous[index]]:
        reason = AMBIGUOUS if read.ambiguous[strays[0]] else "is not a number. Correct it, or read it as categories."
        place = table.place(int(np.argmax(column.codes == strays[0])), name)
        return ColumnPlan(name, None, True, None, unsuitable, f"{place}: {quoted(column.values[strays[0]])} {reason}")
    if wants_cut:
        chosen = Cut.of(cut if cut is not None else default_cut if default_cut is not None else Cut())
        try:
            intervals = chosen.intervals(read.values[is_number], column.counts[is_number])
        except DataError as error:
            return ColumnPlan(name, None, True, chosen, unsuitable, f"The column '{name}': {error}")
        return ColumnPlan(name, Node.chance(name, intervals, intervals=intervals.values()), True, chosen, unsuitable)

    if len(numbers) + len(words) > limits.MAX_STATES:
        return ColumnPlan(name, None, unsuitable=f"it has {len(numbers) + len(words):,} different values")
    spellings = _spellings(column, words)
    states = _number_states(column, read.values) + [spellings[key][0] for key in _ordered(list(spellings))]
    states = list(dict.fromkeys(states + renamed))
    if len(states) > _MOST_STATES_UNASKED and cut is None:
        unsuitable = unsuitable or f"it has {len(states):,} different values"
    merged = listed((" = ".join(map(quoted, texts)) for texts in spellings.values() if len(texts) > 1), 5)
    notice = merged and f"Taken as the same in the column '{name}': {merged}."
    return ColumnPlan(name, Node.chance(name, states), not words, None, unsuitable, notice=notice)


def _number_states(column: Column, numbers: np.ndarray) -> list[str]:
    """In rising order. Codes such as 007 keep their zeros, but 1.0 becomes 1."""
    known = np.flatnonzero(~np.isnan(numbers))
    values, first = np.unique(numbers[known], return_index=True)
    pairs = zip(values.tolist(), column.values.gather(known[first]), strict=True)
    return [text if re.fullmatch("[0-9]+", text) else number_text(value) for value, text in pairs]


def _spellings(column: Column, words: Mapping[int, str]) -> dict[str, list[str]]:
    """The ways in which each state is written, the commonest first."""
    spellings: dict[str, list[str]] = {}
    for index in sorted(words, key=lambda index: -column.counts[index]):
        text = re.sub(r"^'(?=[-=+@])", "", column.values[index])
        spellings.setdefault(text if _GENOTYPE.fullmatch(words[index]) else words[index], []).append(text)
    return spellings


def _why_unsuitable(table: DataTable, name: str, numbers: np.ndarray, word_count: int) -> str:
    column = table.columns[name]
    if len(numbers) + word_count == len(table) > 2:
        counts_up = not word_count and bool((np.diff(numbers) == 1).all()) and len(table) > _MOST_NUMBERS_AS_STATES
        if not column.header or _IDENTIFIER.search(column.header) or counts_up or word_count > _MOST_NUMBERS_AS_STATES:
            return "it is different in every row, like an identifier"
    return "" if column.header else "it has no name"


def _ordered(keys: list[str]) -> list[str]:
    """In a familiar order such as low, medium, high; otherwise alphabetically, with "stage 2" before "stage 10"."""
    for preset in PRESETS:
        if set(keys) <= set(preset):
            return sorted(keys, key=preset.index)
    return sorted(keys, key=lambda key: re.sub("[0-9]+", lambda digits: digits[0].zfill(20), key))
