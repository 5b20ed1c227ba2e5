"""Every error that bnstudio raises on purpose. Each message is one line that names the cause."""

import difflib
from collections.abc import Iterable, Sequence

from bnstudio.display import byte_size


class Error(Exception):
    """The base of all of them."""


class ModelError(Error):
    """A network, node, edit or question that makes no sense, such as a cycle or an unknown name."""


class UnfinishedModel(ModelError):
    """Inference was asked of a network with a row that is not a probability distribution."""


class FormulaError(ModelError):
    """A deterministic node's formula cannot be read or evaluated."""


class EvidenceError(Error):
    """A finding that does not fit its node."""


class ImpossibleEvidence(EvidenceError):
    def __init__(self, message: str = "These findings are impossible: their probability is 0.") -> None:
        super().__init__(message)


class FileError(Error):
    """A file cannot be read or written."""


class DataError(Error):
    """A data table does not fit the network, or is ambiguous."""


class Cancelled(Error):
    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)


class TooLarge(Error):
    """The work is past a stated limit. `needed` and `limit` share a unit; `nodes` are those that cause it."""

    def __init__(self, message: str, needed: float = 0, limit: float = 0, nodes: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.needed, self.limit, self.nodes = needed, limit, tuple(nodes)

    @classmethod
    def memory(cls, what: str, needed: float, limit: float, nodes: Sequence[str] = (), advice: str = "") -> "TooLarge":
        message = f"{what} needs {byte_size(needed)} of memory, and the limit is {byte_size(limit)}. {advice}"
        return cls(message.strip(), needed, limit, nodes)


def did_you_mean(name: object, known: Iterable[str]) -> str:
    """A sentence to append to a message, with the nearest known name; empty if none is near."""
    by_folded = {option.casefold(): option for option in known}
    nearest = difflib.get_close_matches(str(name).strip().casefold(), by_folded, n=1)
    return f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
