"""What matters to P(targets | findings), from the graph alone. No table is read, so the model may be unfinished."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from bnstudio.display import Grid, Tabular
from bnstudio.graph.ball import Move, determined_by, walk
from bnstudio.graph.dag import Dag
from bnstudio.model.distributions import Function
from bnstudio.model.findings import Do, Evidence, Findings
from bnstudio.model.network import Network

# Names, or findings of any kinds. A finding of None is an observation whose state is left open.
Observed = Iterable[str] | Evidence | None


@dataclass(frozen=True, repr=False, eq=False)
class Relevance(Tabular):
    """The outcome of Bayes-Ball. The sets overlap; `in_order` lists one in the network's order."""

    net: Network
    dag: Dag  # without the arcs that interventions cut
    targets: tuple[str, ...]
    findings: Findings  # those that were given with a state or weights
    observed: frozenset[str]  # includes the interventions
    soft: frozenset[str]  # with a likelihood, or with some states ruled out
    intervened: frozenset[str]
    deterministic: frozenset[str]
    irrelevant: frozenset[str]
    requisite_nodes: frozenset[str]
    requisite_observations: frozenset[str]
    moves: tuple[Move, ...]  # empty unless traced

    @cached_property
    def determined(self) -> frozenset[str]:
        """The observed nodes, and the deterministic nodes whose states follow from them."""
        return frozenset(determined_by(self.dag, self.observed, self.deterministic))

    def in_order(self, names: Iterable[str]) -> list[str]:
        wanted = set(names)
        return [name for name in self.net.nodes if name in wanted]

    def grid(self) -> Grid:
        sets = {
            "requisite nodes": self.requisite_nodes,
            "requisite observations": self.requisite_observations,
            "irrelevant nodes": self.irrelevant,
            "determined by the findings": self.determined - self.observed,
        }
        rows = [(title, len(names), ", ".join(self.in_order(names))) for title, names in sets.items()]
        return Grid(("set", "count", "nodes"), rows)


def bayes_ball(net: Network, targets: Iterable[str], observed: Observed = (), trace: bool = False) -> Relevance:
    """The irrelevant nodes, and the tables and findings that can change P(targets | observed), in linear time."""
    targets = net.checked_names(targets)
    if isinstance(observed, Mapping):
        findings = net.checked_findings({name: given for name, given in observed.items() if given is not None})
    else:
        findings = {}
    soft = frozenset(name for name, finding in findings.items() if is_soft(finding))
    hard = frozenset(net.checked_names(() if observed is None else observed)) - soft
    intervened = frozenset(name for name, finding in findings.items() if isinstance(finding, Do))
    dag = Dag({**net.dag.parents, **dict.fromkeys(intervened, ())}) if intervened else net.dag
    deterministic = frozenset(name for name, node in net.nodes.items() if isinstance(node.distribution, Function))
    marks = walk(dag, targets, hard, deterministic, soft, trace)
    return Relevance(
        net,
        dag,
        targets,
        findings,
        hard,
        soft,
        intervened,
        deterministic,
        irrelevant=frozenset(net.nodes.keys() - marks.bottom),
        requisite_nodes=frozenset(marks.top),
        requisite_observations=(hard & marks.visited) | (soft & marks.bottom),
        moves=tuple(marks.moves),
    )


def is_soft(finding: object) -> bool:
    """Whether a checked finding leaves its node more than one state."""
    return isinstance(finding, Mapping) or (isinstance(finding, frozenset) and len(finding) > 1)
