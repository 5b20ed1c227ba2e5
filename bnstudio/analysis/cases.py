"""Saved cases side by side, and the check of what they expect."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bnstudio import progress
from bnstudio.analysis.engines import Model, engine_of, network_of
from bnstudio.display import Cell, Grid, Tabular, listed
from bnstudio.errors import ImpossibleEvidence, ModelError, did_you_mean
from bnstudio.inference.results import Beliefs
from bnstudio.model.cases import Case, Expectation
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.inference.engine import Engine

# A belief this near its bound is taken to equal it, so that rounding never decides a check.
_ROUNDING = 1e-12


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Tabular):
    """`beliefs[case][node][state]`. A case whose findings are impossible has None."""

    net: Network
    nodes: tuple[str, ...]
    beliefs: dict[str, Beliefs | None]

    def grid(self) -> Grid:
        rows: list[Sequence[Cell]] = []
        for name in self.nodes:
            states = self.net.nodes[name].states
            columns = [[None] * len(states) if b is None else b.array(name).tolist() for b in self.beliefs.values()]
            rows += [(name, *cells) for cells in zip(states, *columns, strict=True)]
        impossible = [case for case, beliefs in self.beliefs.items() if beliefs is None]
        caption = f"Cases with impossible findings: {listed(impossible)}." if impossible else ""
        return Grid(("node", "state", *self.beliefs), rows, caption)


@dataclass(frozen=True)
class Check:
    case: str
    expectation: Expectation
    probability: float | None  # None if the case's findings are impossible, which fails
    passed: bool

    def __str__(self) -> str:
        found = "its findings are impossible"
        if self.probability is not None:
            # With enough digits to tell it from the bound.
            rounded = float(f"{self.probability:.4g}")
            found = f"it is {self.probability:.{13 if rounded == self.expectation.bound else 4}g}"
        return f"The case '{self.case}' expects {self.expectation}, {'and' if self.passed else 'but'} {found}."


@dataclass(frozen=True, repr=False)
class Checks(Tabular):
    """True if every expectation holds."""

    checks: tuple[Check, ...]

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.passed)

    def __bool__(self) -> bool:
        return not self.failures

    def grid(self) -> Grid:
        rows = [(c.case, str(c.expectation), c.probability, "holds" if c.passed else "fails") for c in self.checks]
        return Grid(("case", "expectation", "probability", "outcome"), rows)


def compare_cases(
    model: Model, nodes: Iterable[str] | None = None, cases: Iterable[Case | str] | None = None
) -> Comparison:
    """The beliefs of some nodes (by default all) under each case: the saved ones, or those given or named."""
    net = network_of(model)
    names = tuple(net.nodes) if nodes is None else net.checked_names(nodes)
    chosen = _chosen(net, cases)
    if not chosen:
        raise ModelError("There are no cases to compare.")
    engine = engine_of(model)
    beliefs = {}
    for index, case in enumerate(chosen):
        progress.report("Comparing cases", index / len(chosen))
        beliefs[case.name] = _beliefs(engine, case, names)
    return Comparison(net, names, beliefs)


def check_expectations(model: Model, cases: Iterable[Case | str] | None = None) -> Checks:
    """Check each case's expectations, with one propagation for each case. With none, nothing is compiled."""
    net = network_of(model)
    chosen = [case for case in _chosen(net, cases) if case.expectations]
    if not chosen:
        return Checks(())
    engine = engine_of(model)
    checks = []
    for index, case in enumerate(chosen):
        progress.report("Checking expectations", index / len(chosen))
        beliefs = _beliefs(engine, case, net.checked_names(expectation.node for expectation in case.expectations))
        for expectation in case.expectations:
            state = net.nodes[expectation.node].index(expectation.state)
            if beliefs is None:
                checks.append(Check(case.name, expectation, None, False))
                continue
            probability = float(beliefs.array(expectation.node)[state])
            if abs(probability - expectation.bound) <= _ROUNDING * expectation.bound:
                probability = expectation.bound
            checks.append(Check(case.name, expectation, probability, expectation.holds(probability)))
    return Checks(tuple(checks))


def _chosen(net: Network, cases: Iterable[Case | str] | None) -> list[Case]:
    if cases is None:
        return list(net.cases)
    saved = {case.name: case for case in net.cases}
    chosen: dict[str, Case] = {}
    for given in [cases] if isinstance(cases, str) else cases:
        if isinstance(given, str) and given not in saved:
            raise ModelError(f"The model has no case '{given}'.{did_you_mean(given, saved)}")
        case = saved[given] if isinstance(given, str) else given
        if chosen.setdefault(case.name, case) != case:
            raise ModelError(f"Two cases are named '{case.name}'.")
    return list(chosen.values())


def _beliefs(engine: "Engine", case: Case, nodes: Sequence[str]) -> Beliefs | None:
    try:
        return engine.beliefs(case.evidence, nodes)
    except ImpossibleEvidence:
        return None
