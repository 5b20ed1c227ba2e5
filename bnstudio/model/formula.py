"""Formulas for deterministic nodes: evaluating them, writing the ready-made ones, and rewording them after an edit."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from bnstudio import limits, progress
from bnstudio.display import quantity
from bnstudio.errors import FormulaError
from bnstudio.model.formula_syntax import KEYWORDS, WORD, Token
from bnstudio.model.formula_walk import Walk

Parents = Mapping[str, Sequence[str]]
Names = tuple[Parents, Sequence[str]]  # the parents with their states, and the node's own states

READY_MADE = ("AND", "OR", "XOR", "MIN", "MAX")
MAX_STEPS = 500_000_000  # rows times tokens
_ROWS_AT_ONCE = 2**15  # bounds the memory, however the formula is nested


def evaluate(text: str, parents: Parents, states: Sequence[str]) -> np.ndarray:
    """The index of the node's state for each row. The name of a ready-made formula applies it to all parents."""
    walk = Walk(_spelled_out(text, parents, states), parents, states)
    count, tokens = walk.row_count, len(walk.syntax.tokens)
    if count > limits.MAX_TABLE_CELLS or count * tokens > MAX_STEPS:
        limit = f"{limits.MAX_TABLE_CELLS:,} rows and {MAX_STEPS:,} rows times terms"
        raise FormulaError(f"it has {tokens:,} terms to work out for {quantity(count)} rows; the limits are {limit}.")
    outcomes = np.empty(count, np.int32)
    for start in range(0, count, _ROWS_AT_ONCE):
        progress.check()
        end = min(start + _ROWS_AT_ONCE, count)
        outcomes[start:end] = walk.outcomes(np.arange(start, end, dtype=np.int32))
    return outcomes


def ready_made(name: str, parents: Parents, states: Sequence[str] = ()) -> str:
    """The text of AND, OR, XOR, MIN or MAX over all the parents."""
    if name.upper() not in READY_MADE:
        raise FormulaError(f"The ready-made formulas are {', '.join(READY_MADE)}, not {name!r}.")
    if not parents:
        raise FormulaError(f"{name.upper()} needs at least one parent.")
    names, name = [parent_text(parent, states) for parent in parents], name.lower()
    if name in ("min", "max"):
        return f"{name}({', '.join(names)})"
    return f" {name} ".join(names) if len(names) > 1 else f"{name}({names[0]})"


def parent_text(name: str, states: Collection[str] = ()) -> str:
    """A parent's name as a formula needs it: bare if that is safe, or else in backticks."""
    return name if _is_plain(name) and name not in states else _quoted(name, "`")


def rewordings(text: str, before: Names, after: Names) -> Iterator[str]:
    """Ways to say the same under new names, the nearest to the original first.

    `after` lists the same parents and states in the same order. The last wording names the false states, so it holds
    even if a new name or order makes another state the false one.
    """
    if unchanged := (list(before[0].items()), before[1]) == (list(after[0].items()), after[1]):
        yield text
    spelled = _spelled_out(text, *before)
    walk = Walk(spelled, *before)
    walk.outcomes(np.empty(0, np.int32))
    new_name = dict(zip(before[0], after[0], strict=True))
    new_states = {"": after[1], **{old: after[0][new] for old, new in new_name.items()}}
    all_states = {state for states in new_states.values() for state in states}

    def wording(token: Token, explicit: bool) -> str:
        scale, index = walk.meanings[token]
        states = new_states[scale.owner]
        name = new_name[scale.owner] if index is None else states[index]
        if not explicit and name == (scale.owner if index is None else scale.states[index]):
            return spelled[token.start : token.end]
        if index is not None:
            bare = token.kind == "word" and _is_plain(name) and name not in after[0]
            return name if bare else _quoted(name, '"')
        if explicit and token in walk.tested:
            false = _quoted(states[int(scale.truths.argmin())], '"')
            return f"({parent_text(name, all_states)} != {false})"
        return parent_text(name, all_states)

    for explicit in (False, True):
        pieces, at = [], 0
        for token in sorted(walk.meanings, key=lambda token: token.start):
            pieces += [spelled[at : token.start], wording(token, explicit)]
            at = token.end
        reworded = "".join([*pieces, spelled[at:]])
        if explicit or not unchanged or spelled != text:
            yield reworded
    if walk.is_truth(walk.syntax.tree) and len(after[1]) == 2:
        true, false = (_quoted(state, '"') for state in after[1][:: 1 if walk.own.truths[0] else -1])
        yield f"{true} if {reworded.strip().removeprefix('=')} else {false}"


def _spelled_out(text: str, parents: Parents, states: Sequence[str]) -> str:
    word = text.strip()
    is_ready_made = word.upper() in READY_MADE and word not in parents and word not in states
    return ready_made(word, parents, states) if is_ready_made else text


def _is_plain(name: str) -> bool:
    return bool(WORD.fullmatch(name)) and not name[0].isdigit() and name.lower() not in KEYWORDS


def _quoted(name: str, mark: str) -> str:
    return mark + name.replace(mark, 2 * mark) + mark
