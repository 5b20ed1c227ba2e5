"""Three answers that are easily confused, side by side: the MPE, the marginal MAP and each node's likeliest state."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bnstudio.analysis.engines import Model, network_of
from bnstudio.display import Cell, Grid, Tabular, from_log
from bnstudio.errors import ImpossibleEvidence, TooLarge
from bnstudio.inference.elimination import run_evidence
from bnstudio.inference.execution import log
from bnstudio.inference.marginals import marginals
from bnstudio.inference.maximization import map_query
from bnstudio.inference.planning import Order
from bnstudio.inference.question import Situation
from bnstudio.inference.results import Explanation
from bnstudio.inference.traceback import maximizer
from bnstudio.model.evidence import Resolved
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network

MEANINGS = {
    "MPE": "The targets' states in the most probable state of the whole network.",
    "marginal MAP": "The most probable states of the targets together, whatever the other nodes are.",
    "likeliest alone": "Each target's most probable state on its own. Together they may be improbable, or impossible.",
}


@dataclass(frozen=True, repr=False, eq=False)
class MapComparison(Tabular):
    """`answers` has an assignment of the targets for each key of `MEANINGS`, with the probability of those states.

    `mpe` is the whole MPE. If that is too large it is None, `answers` lacks it, and `too_large` says why.
    """

    answers: dict[str, Explanation]
    beliefs: dict[str, dict[str, float]]
    mpe: Explanation | None
    too_large: TooLarge | None = None

    @property
    def disagreements(self) -> tuple[str, ...]:
        """The targets on which the answers differ."""
        answers = self.answers.values()
        return tuple(name for name in self.beliefs if len({answer.assignment[name] for answer in answers}) > 1)

    def grid(self) -> Grid:
        answers, differing = self.answers.values(), set(self.disagreements)
        rows: list[tuple[Cell, ...]] = [
            (name, *(answer.assignment[name] for answer in answers), "differs" if name in differing else "")
            for name in self.beliefs
        ]
        rows.append(("P(these states | e)", *(from_log(answer.log_probability, 6) for answer in answers), ""))
        if self.mpe is None:
            caption = f"The MPE is left out. {self.too_large}"
        else:
            caption = f"The MPE of the whole network has probability {from_log(self.mpe.log_probability, 6)}"
        return Grid(("node", *self.answers, "note"), rows, caption)


def compare_map(
    model: Model,
    targets: Iterable[str] | None = None,
    evidence: Evidence | None = None,
    *,
    order: Order = "auto",
    method: str = "max-sum",
    prune: bool = True,
) -> MapComparison:
    """The three answers for the targets, by default all unobserved nodes. Arguments are as for `map_query`.

    Given an engine, the beliefs come from its compiled tree, and so does the MPE under the default order and method.
    """
    net, order = network_of(model), order if isinstance(order, str) else list(order)

    def most_probable(wanted: Iterable[str] | None) -> Explanation:
        if wanted is None and not isinstance(model, Network) and (order, method) == ("auto", "max-sum"):
            return model.mpe(evidence)
        return map_query(net, wanted, evidence, order=order, method=method, prune=prune)

    together = most_probable(targets)
    names, situation = list(together.assignment), Situation.of(net, evidence)
    beliefs, too_large = (
        marginals(net, names, evidence) if isinstance(model, Network) else (model.beliefs(evidence, names), None)
    )
    if too_large:
        raise too_large

    def scored(states: Mapping[str, str]) -> Explanation:
        assignment = {name: states.get(name, together.assignment[name]) for name in names}
        if assignment == together.assignment:
            return together
        return Explanation(assignment, _log_joint(situation, assignment), together.log_evidence)

    answers, mpe = {}, None
    try:
        mpe = together if targets is None else most_probable(None)
        answers["MPE"] = scored(mpe.assignment)
    except TooLarge as error:
        too_large = error
    answers["marginal MAP"] = together
    answers["likeliest alone"] = scored({n: net.nodes[n].states[maximizer(log(beliefs.array(n)))] for n in names})
    return MapComparison(answers, dict(beliefs), mpe, too_large)


def ranking_grid(ranked: Sequence[Explanation]) -> Grid:
    """The results of `map_top`, one to a column. The nodes on which they differ come first."""
    rows = [(name, *(each.assignment[name] for each in ranked)) for name in ranked[0].assignment]
    rows.sort(key=lambda row: len(set(row[1:])) == 1)
    chances = ("P(these states | e)", *(from_log(each.log_probability, 6) for each in ranked))
    return Grid(("rank", *map(str, range(1, len(ranked) + 1))), [chances, *rows])


def _log_joint(situation: Situation, assignment: Mapping[str, str]) -> float:
    """ln P(assignment, e). A likelihood on an assigned node becomes a constant weight."""
    net, findings = situation
    states = {name: net.nodes[name].index(state) for name, state in assignment.items()}
    weights = [float(log(each[states[name]])) for name, each in findings.likelihoods.items() if name in states]
    likelihoods = {name: each for name, each in findings.likelihoods.items() if name not in states}
    assigned = Resolved(findings.observed | states, likelihoods, findings.interventions)
    try:
        return run_evidence(Situation(net, assigned)).log_total + sum(weights)
    except ImpossibleEvidence:
        return -math.inf
