"""What the names of states say about their meaning."""

from collections.abc import Sequence

PRESETS: tuple[tuple[str, ...], ...] = (
    ("yes", "no"),
    ("true", "false"),
    ("present", "absent"),
    ("low", "high"),
    ("low", "medium", "high"),
    ("none", "mild", "moderate", "severe"),
)
DEFAULT_STATES = PRESETS[0]

# Saved formulas are read by this list, so changing it takes a new version of the file format.
_OFF_WORDS = frozenset({"no", "n", "false", "f", "absent", "none", "off", "negative", "low", "normal", "ok", "0"})


def means_off(state: str) -> bool:
    return state.casefold() in _OFF_WORDS


def off_state(states: Sequence[str]) -> int:
    """The index of the state that means false or absent: one whose name says so, or else the last."""
    last = len(states) - 1
    return next((index for index in (last, *range(last)) if means_off(states[index])), last)
