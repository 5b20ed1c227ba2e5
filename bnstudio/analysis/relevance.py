"""What matters to P(targets | findings), from the graph alone. No table is read, so the model may be unfinished."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bnstudio.analysis.reasons import Reason, Why, why, why_relevant
from bnstudio.display import Grid, Tabular, listed
from bnstudio.errors import ModelError
from bnstudio.graph.ball import Move, determined_by, walk, without_arcs_into
from bnstudio.graph.dag import Dag
from bnstudio.graph.separators import minimal_separator
from bnstudio.model.diagram import Diagram
from bnstudio.model.distributions import Function, Table
from bnstudio.model.findings import Do, Evidence, Findings
from bnstudio.model.network import Network
from bnstudio.model.node import Node

_REASONS_GIVEN = 8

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

    @cached_property
    def trace(self) -> tuple[Move, ...]:
        """The moves, walked again if they were not traced."""
        return self.moves or tuple(
            walk(self.dag, self.targets, self.observed, self.deterministic, self.soft, trace=True).moves
        )

    def why(self, node: str) -> Why:
        """Why a node is relevant or not, and why its table and its finding are requisite or not."""
        return why(self, node)

    def without(self, node: str) -> "Relevance":
        """The same question with one finding retracted."""
        given = {name: self.findings.get(name) for name in self.observed | self.soft if name != node}
        return bayes_ball(self.net, self.targets, given)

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


@dataclass(frozen=True, repr=False)
class Independence(Tabular):
    """True if the graph guarantees the independence, whatever the numbers in the tables."""

    holds: bool
    statement: str
    reasons: tuple[Reason, ...]  # one active path, or what blocks each node of the second set

    def __bool__(self) -> bool:
        return self.holds

    def grid(self) -> Grid:
        return Grid(("question", "answer"), [(each.question, each.text) for each in self.reasons], self.statement)


def bayes_ball(net: Network, targets: Iterable[str], observed: Observed = (), trace: bool = False) -> Relevance:
    """The irrelevant nodes, and the tables and findings that can change P(targets | observed), in linear time."""
    targets = net.checked_names(targets)
    if isinstance(observed, Mapping):
        findings = net.checked_findings({name: given for name, given in observed.items() if given is not None})
    else:
        findings = {}
    soft = frozenset(name for name, finding in findings.items() if _is_soft(finding))
    hard = frozenset(net.checked_names(() if observed is None else observed)) - soft
    intervened = frozenset(name for name, finding in findings.items() if isinstance(finding, Do))
    dag = without_arcs_into(net.dag, intervened)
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


def independent(net: Network, first: Iterable[str], second: Iterable[str], given: Observed = ()) -> Independence:
    """Whether two sets of nodes are independent given a third, with the reason."""
    result, second = _between(net, first, second, given)
    connected = [name for name in second if name not in result.irrelevant]
    known = result.in_order(result.observed | result.soft)
    ours, theirs, condition = (
        listed((net.nodes[name].title for name in names), 6) for names in (result.targets, second, known)
    )
    verdict = f"No: {theirs} can tell about {ours}" if connected else f"Yes: {theirs} can tell nothing about {ours}"
    reasons = tuple(why_relevant(result, name) for name in connected[:1] or second[:_REASONS_GIVEN])
    return Independence(not connected, f"{verdict}{f', given {condition}' if known else ''}.", reasons)


def separating_set(
    net: Network, first: Iterable[str], second: Iterable[str], given: Observed = ()
) -> tuple[str, ...] | None:
    """Nodes whose observation, besides `given`, makes two nodes or sets independent, none of which can be left out.

    Empty if they are independent already, and None if no set separates them, as with the two ends of an arc.
    """
    result, second = _between(net, first, second, given)
    found = minimal_separator(result.dag, result.targets, second, result.observed, result.deterministic, result.soft)
    return None if found is None else tuple(result.in_order(found))


def requisite_network(net: Network, targets: Iterable[str], observed: Observed = ()) -> Network:
    """The part of a network that gives the same P(targets | observed). Its `evidence` holds the requisite findings.

    An observed node whose table is not requisite becomes a root with a uniform table.
    """
    result = bayes_ball(net, targets, observed)
    nodes = {}
    for name in result.in_order(result.requisite_nodes | result.requisite_observations):
        node = nodes[name] = net.nodes[name]
        if name not in result.requisite_nodes:
            nodes[name] = free_root(node)
    groups = [
        dataclasses.replace(group, members=members)
        for group in net.diagram.groups
        if (members := tuple(member for member in group.members if member in nodes))
    ]
    diagram = Diagram(
        {name: point for name, point in net.diagram.positions.items() if name in nodes},
        {name: color for name, color in net.diagram.colors.items() if name in nodes},
        groups=tuple(groups),
    )
    given = listed(result.in_order(result.requisite_observations))
    question = f"P({listed(result.targets)}{f' | {given}' if given else ''})"
    notes = f"The part of {net.name or 'a network'} that {question} needs. Other questions may get other answers here."
    if stand_ins := result.in_order(nodes.keys() - result.requisite_nodes):
        notes += f" Uniform tables stand in for those of {listed(stand_ins)}, which must stay observed."
    evidence = {name: finding for name, finding in result.findings.items() if name in result.requisite_observations}
    name = f"{net.name}: {question}" if net.name else question
    return Network(nodes.values(), name=name, notes=notes, diagram=diagram, evidence=evidence)


def free_root(node: Node) -> Node:
    """The node without its parents, and with every state equally likely."""
    count = len(node.states)
    return dataclasses.replace(node, parents=(), distribution=Table(np.full((1, count), 1 / count)))


def _between(
    net: Network, first: Iterable[str], second: Iterable[str], given: Observed
) -> tuple[Relevance, tuple[str, ...]]:
    result, second = bayes_ball(net, first, given), net.checked_names(second)
    if not result.targets or not second:
        raise ModelError("Independence is a question about two sets of nodes, and each needs at least one node.")
    return result, second


def _is_soft(finding: object) -> bool:
    """Whether a checked finding leaves its node more than one state."""
    return isinstance(finding, Mapping) or (isinstance(finding, frozenset) and len(finding) > 1)
