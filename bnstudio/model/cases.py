"""Named sets of findings, and what the model is expected to say under them."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from bnstudio.errors import ModelError
from bnstudio.model.findings import Findings
from bnstudio.model.frozen import FrozenDict

RELATIONS: dict[str, Callable[[float, float], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
_EXPECTATION = re.compile(r"\s*[Pp]\s*\((.+?)(?: = |=)(.+)\)\s*([<>]=?|[≤≥])\s*(\d*[.,]?\d+(?:[eE]-?\d+)?)\s*(%?)\s*")


@dataclass(frozen=True)
class Expectation:
    """A test of a model, such as P(Sepsis = yes) > 0.6."""

    node: str
    state: str
    relation: str
    bound: float

    def __post_init__(self) -> None:
        if self.relation not in RELATIONS:
            raise ModelError(f"An expectation compares with >, >=, < or <=, not with {self.relation!r}.")
        if not 0 <= self.bound <= 1:
            raise ModelError(f"An expectation's bound lies between 0 and 1, unlike {self.bound:g}.")

    @classmethod
    def parse(cls, text: str) -> "Expectation":
        if not (match := _EXPECTATION.fullmatch(text)):
            raise ModelError(f"Write an expectation like P(Sepsis = yes) > 0.6, not {text!r}.")
        node, state, relation, number, percent = match.groups()
        bound = float(number.replace(",", ".")) / (100 if percent else 1)
        return cls(node.strip(), state.strip(), {"≤": "<=", "≥": ">="}.get(relation, relation), bound)

    def holds(self, probability: float) -> bool:
        return RELATIONS[self.relation](probability, self.bound)

    def __str__(self) -> str:
        return f"P({self.node} = {self.state}) {self.relation} {self.bound:.12g}"


@dataclass(frozen=True)
class Case:
    """`expectations` may also be given as text."""

    name: str
    evidence: Findings = field(default_factory=FrozenDict)
    expectations: tuple[Expectation, ...] = ()
    notes: str = ""

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise ModelError("A case needs a name.")
        parsed = (Expectation.parse(given) if isinstance(given, str) else given for given in self.expectations)
        object.__setattr__(self, "expectations", tuple(parsed))
