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


def off_state(states: Sequence[str]) -> int:
    """The index of the state that means false or absent: the first if its name says so, otherwise the last."""
    first, last = states[0].casefold(), states[-1].casefold()
    return 0 if first in _OFF_WORDS and last not in _OFF_WORDS else len(states) - 1
