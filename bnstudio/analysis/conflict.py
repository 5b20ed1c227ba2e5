"""Findings that cannot all be true, and findings that are possible but at odds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bnstudio import progress
from bnstudio.analysis.engines import Model, engine_of, network_of, split_interventions
from bnstudio.analysis.relevance import free_root
from bnstudio.display import Grid, Tabular, from_log, listed
from bnstudio.errors import ImpossibleEvidence
from bnstudio.model.evidence import resolve
from bnstudio.model.findings import Do, Evidence, Findings, describe
from bnstudio.model.network import Network
from bnstudio.model.node import Node

T = TypeVar("T")


@dataclass(frozen=True, repr=False, eq=False)
class Conflict(Tabular):
    """Findings that are impossible together but not with any one left out, and the tables whose zeros make them so.

    The tables are minimal too: among them alone, the conflict would end if any one had no zeros.
    """

    net: Network
    findings: Findings
    tables: tuple[str, ...]

    @property
    def sentence(self) -> str:
        *others, last = (describe(self.net.nodes[name], finding) for name, finding in self.findings.items())
        clash = f"{listed(others)} and {last} are impossible together" if others else f"{last} is impossible"
        tables = listed(self.net.nodes[name].title for name in self.tables)
        return f"{clash}, because of zeros in the table{'s' if len(self.tables) > 1 else ''} of {tables}."

    def grid(self) -> Grid:
        rows = [("finding", name, describe(self.net.nodes[name], f, name)) for name, f in self.findings.items()]
        rows += [("table", name, self.net.nodes[name].kind) for name in self.tables]
        return Grid(("cause", "node", "detail"), rows, self.sentence)


@dataclass(frozen=True, repr=False, eq=False)
class ConflictMeasure(Tabular):
    """`value` is ln(P(e₁) ⋯ P(eₙ) / P(e)). Above 0, the findings are rarer together than if they were independent."""

    net: Network
    findings: Findings  # without the interventions, which every probability is conditional on
    value: float
    log_evidence: float
    log_alone: dict[str, float]  # ln P(eᵢ)

    @property
    def at_odds(self) -> bool:
        return self.value > 0

    @property
    def sentence(self) -> str:
        if not self.at_odds:
            return f"The findings are not at odds: their conflict measure is {self.value:.3g}."
        return (
            f"The findings are at odds: their conflict measure is {self.value:.3g}, so together they are "
            f"{from_log(self.value)} times rarer than if they were independent."
        )

    def grid(self) -> Grid:
        rows = [(describe(self.net.nodes[n], f, n), math.exp(self.log_alone[n])) for n, f in self.findings.items()]
        return Grid(("finding", "probability alone"), rows, self.sentence)


def conflict_measure(model: Model, evidence: Evidence | None) -> ConflictMeasure:
    """Jensen, Chamberlain, Nordahl and Jensen, "Analysis in HUGIN of Data Conflict", 1990, in two propagations."""
    net = network_of(model)
    interventions, findings = split_interventions(net.checked_findings(evidence))
    engine = engine_of(model)
    log_evidence = engine.log_evidence({**interventions, **findings})
    if log_evidence == -math.inf:
        raise ImpossibleEvidence
    before, resolved = engine.beliefs(interventions, list(findings)), resolve(net, findings)
    log_alone = {}
    for name, finding in findings.items():
        prior = before.array(name)
        alone = prior[resolved.observed[name]] if name in resolved.observed else prior @ resolved.likelihoods[name]
        # These findings are possible, so 0 is an underflow.
        log_alone[name] = math.log(alone) if alone else engine.log_evidence({**interventions, name: finding})
    value = math.fsum(log_alone.values()) - log_evidence
    if abs(value) <= 1e-12 * (1 + abs(log_evidence)):  # independent findings, up to rounding
        value = 0.0
    return ConflictMeasure(net, findings, value, log_evidence, log_alone)


def explain_conflict(model: Model, evidence: Evidence | None) -> Conflict | None:
    """One minimal cause of impossible findings, or None if they are possible.

    An intervention is listed if the conflict depends on the state that it sets. The arcs that it cuts stay cut.
    """
    net = network_of(model)
    findings = net.checked_findings(evidence)
    interventions, news = split_interventions(findings)
    engine = engine_of(model)

    def clash(names: Sequence[str]) -> bool:
        return engine.log_evidence({**interventions, **{name: news[name] for name in names}}) == -math.inf

    if not clash(list(news)):
        return None
    # The latest findings are tried first, since the last click is what usually made the conflict.
    clashing = {name: news[name] for name in _minimal_subset(list(news)[::-1], clash)}
    causes = _minimal_subset(
        _suspects(net, list(clashing), interventions),
        lambda kept: _impossible_by(net, kept, clashing, interventions),
    )
    involved = {name: f for name, f in findings.items() if name in clashing or (name in causes and isinstance(f, Do))}
    tables = set(causes) - interventions.keys()
    return Conflict(net, involved, tuple(name for name in net.dag.order if name in tables))


def _suspects(net: Network, clashing: list[str], interventions: Findings) -> list[str]:
    """The interventions and the tables with zeros at or above the clashing findings, the nearest first."""
    ancestors, seen = list(clashing), set(clashing)
    for name in ancestors:
        if name not in interventions:
            ancestors += (new := [parent for parent in net.nodes[name].parents if parent not in seen])
            seen.update(new)
    return [name for name in ancestors if name in interventions or _has_zeros(net.nodes[name])]


def _has_zeros(node: Node) -> bool:
    return not node.parameters.all()


def _impossible_by(net: Network, kept: Sequence[str], findings: Findings, interventions: Findings) -> bool:
    """Whether the findings are impossible by the kept tables and interventions alone, all other nodes being free."""
    from bnstudio.inference.elimination import query

    tables = {name: net.nodes[name] for name in kept if name not in interventions}
    free = dict.fromkeys(parent for node in tables.values() for parent in node.parents if parent not in tables)
    part = Network([*tables.values(), *(free_root(net.nodes[name]) for name in free)])
    given = {**findings, **{name: interventions[name] for name in kept if name in interventions}}
    try:
        query(part, [], {name: finding for name, finding in given.items() if name in part.nodes})
    except ImpossibleEvidence:
        return True
    return False


def _minimal_subset(items: Sequence[T], suffices: Callable[[list[T]], bool]) -> list[T]:
    """A subset that suffices, with no item to spare, given that all the items do and that more never do harm.

    It prefers early items, and takes O(size · log n) tests (Marques-Silva, Janota and Belov, "Minimal Sets over
    Monotone Predicates in Boolean Formulae", 2013).
    """
    needed: list[T] = []
    enough = len(items)  # `needed` and this many leading items suffice
    while enough and not (needed and suffices(needed)):
        too_few = 0
        while enough - too_few > 1:
            progress.report("Explaining the conflict")
            # Doubling from the front keeps the tests small; once it overshoots, this is a bisection.
            count = min(2 * too_few + 1, (too_few + enough) // 2)
            if suffices([*needed, *items[:count]]):
                enough = count
            else:
                too_few = count
        enough -= 1
        needed.append(items[enough])
    return needed
