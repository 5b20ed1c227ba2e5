"""Proposes a node for a column of data: its states, or its intervals, or why it should have none."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from bnstudio import limits, progress
from bnstudio.errors import DataError
from bnstudio.learning.intervals import Cut
from bnstudio.learning.numbers import AMBIGUOUS, number_text, read_numbers
from bnstudio.learning.spelling import BLANK_WORDS, value_key
from bnstudio.learning.table import DataTable, quoted
from bnstudio.model.node import Node
from bnstudio.model.states import PRESETS

CATEGORIES = "categories"  # in place of a cut: every value is a state, numbers too
_MOST_NUMBERS_AS_STATES = 10
_MOST_STATES_UNASKED = 100
_IDENTIFIER = re.compile(r"(?i:^(.*[\W_])?(id|index|uuid)$|^(row|unnamed: ?\d+)$)|[a-z](Id|ID)$")

CutChoice = Cut | str | int | Sequence[float] | None


@dataclass(frozen=True)
class ColumnPlan:
    column: str
    node: Node | None  # without parents; None if there is a problem, or nothing to make states of
    numeric: bool = False
    cut: Cut | None = None
    unsuitable: str = ""  # why the column is left out, unless it is asked for
    problem: str = ""  # what the user must settle, unless the column is left out


def plan_column(
    table: DataTable,
    name: str,
    cut: CutChoice = None,
    default_cut: CutChoice = None,
    settled: Collection[str] = (),
) -> ColumnPlan:
    """`default_cut` is for a column with more than ten different numbers, if it has no `cut` of its own.

    The `settled` values are those that the user reads as blanks or as other states; they make no state.
    """
    column = table.column(name)
    if settled:
        keys_settled = {value_key(str(text)) for text in settled}
        dropped = np.array([value_key(text) in keys_settled for text in column.values], bool)
        column = column.blanked(dropped)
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
    if not words and not len(numbers):
        return ColumnPlan(name, None, unsuitable="it has no values")
    unsuitable = _why_unsuitable(table, name, numbers, len(set(words.values())))

    wants_cut = cut != CATEGORIES and (cut is not None or (many_numbers and len(words) < len(numbers)))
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
    spellings: dict[str, str] = {}
    for index in sorted(words, key=lambda index: -column.counts[index]):  # the commonest spelling names the state
        spellings.setdefault(words[index], re.sub(r"^'(?=[-=+@])", "", column.values[index]))
    codes = {read.values[i]: column.values[i] for i in np.flatnonzero(is_number).tolist()}
    # Codes such as 007 keep their zeros, but 1.0 becomes 1.
    states = [codes[n] if re.fullmatch("[0-9]+", codes[n]) else number_text(n) for n in numbers.tolist()]
    states += (spellings[key] for key in _ordered(list(spellings)))
    if len(states) > _MOST_STATES_UNASKED and cut is None:
        unsuitable = unsuitable or f"it has {len(states):,} different values"
    return ColumnPlan(name, Node.chance(name, states), not words, None, unsuitable)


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
