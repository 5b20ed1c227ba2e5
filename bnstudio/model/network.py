"""A Bayesian network as an immutable value that holds everything that is saved."""

import copy
import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from bnstudio import limits
from bnstudio.display import counted
from bnstudio.errors import EvidenceError, ModelError, TooLarge, did_you_mean
from bnstudio.graph.dag import Dag
from bnstudio.model.binding import bind
from bnstudio.model.cases import Case
from bnstudio.model.diagram import Diagram
from bnstudio.model.findings import Evidence, Findings, checked_finding
from bnstudio.model.frozen import FrozenDict
from bnstudio.model.node import Node

_FIELDS = ("name", "notes", "nodes", "diagram", "evidence", "muted", "cases")
_NOTHING: FrozenDict[Any, Any] = FrozenDict()
_BLANK_DIAGRAM = Diagram()


class Network:
    """Arcs are derived from each node's ordered parents, so the graph and the tables cannot disagree.

    `replace` returns a new network that shares whatever it left alone, so that views can find changes by identity.
    Rows that do not sum to 1 are legal here; inference refuses them.
    """

    name: str = ""
    notes: str = ""
    nodes: Mapping[str, Node] = _NOTHING
    dag: Dag = Dag(_NOTHING)
    diagram: Diagram = _BLANK_DIAGRAM
    evidence: Findings = _NOTHING
    muted: Findings = _NOTHING  # findings that are switched off, but kept
    cases: tuple[Case, ...] = ()

    def __init__(
        self,
        nodes: Iterable[Node] = (),
        *,
        name: str = "",
        notes: str = "",
        diagram: Diagram = _BLANK_DIAGRAM,
        evidence: Evidence | None = None,
        muted: Evidence | None = None,
        cases: Iterable[Case] = (),
    ) -> None:
        self._set(nodes=nodes, name=name, notes=notes, diagram=diagram, evidence=evidence, muted=muted, cases=cases)

    def replace(self, **changes: Any) -> "Network":
        """A checked copy with some of the constructor's arguments changed."""
        if unknown := changes.keys() - _FIELDS:
            raise TypeError(f"A network has no {unknown.pop()!r}.")
        new = copy.copy(self)
        new._set(**changes)
        return new

    def with_nodes(self, *nodes: Node, **changes: Any) -> "Network":
        """A copy in which these nodes take the place of those with their names, or are added at the end."""
        return self.replace(nodes={**self.nodes, **{node.name: node for node in nodes}}, **changes)

    def node(self, name: str) -> Node:
        """Like `nodes[name]`, with an error that suggests the nearest name."""
        if not isinstance(name, str) or name not in self.nodes:
            raise ModelError(self._unknown(name))
        return self.nodes[name]

    def checked_names(self, names: Iterable[str]) -> tuple[str, ...]:
        """Node names from a caller, each once. A lone string is one name."""
        return tuple(dict.fromkeys(self.node(name).name for name in ([names] if isinstance(names, str) else names)))

    def checked_findings(self, evidence: Evidence | None) -> Findings:
        """Findings from a caller, in their canonical forms."""
        if evidence is None:
            return _NOTHING
        if not isinstance(evidence, Mapping):
            raise EvidenceError("Give findings as a dict, such as {'Rain': 'yes'}.")
        for name in evidence:
            if name not in self.nodes:
                raise EvidenceError(self._unknown(name))
        checked = FrozenDict({name: checked_finding(self.nodes[name], given) for name, given in evidence.items()})
        return evidence if isinstance(evidence, FrozenDict) and checked == evidence else checked

    @property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        return self.dag.arcs

    def _unknown(self, name: str) -> str:
        labelled = (node.name for node in self.nodes.values() if node.label and node.label == name)
        hint = did_you_mean(next(labelled, name), self.nodes)
        return f"The network has no node {name!r}.{hint}"

    def _set(self, **changes: Any) -> None:
        values = vars(self)
        old_dag = self.dag
        if changes.get("nodes", self.nodes) is not self.nodes:
            changes["nodes"], changes["dag"] = self._bound(changes["nodes"])
        values.update(changes)
        if "nodes" in changes or "evidence" in changes or "muted" in changes:
            values["evidence"], values["muted"] = map(self.checked_findings, (self.evidence, self.muted))
            if both := self.evidence.keys() & self.muted.keys():
                raise EvidenceError(f"The finding on '{both.pop()}' is both on and off.")
        if "nodes" in changes or "cases" in changes:
            values["cases"] = self._checked_cases(tuple(self.cases))
        if "diagram" in changes or self.dag is not old_dag:
            members = (member for group in self.diagram.groups for member in group.members)
            if stray := {*self.diagram.positions, *self.diagram.colors, *members} - self.nodes.keys():
                raise ModelError(f"The diagram shows '{min(stray)}', which is not a node.")

    def _bound(self, given: Iterable[Node] | Mapping[str, Node]) -> tuple[Mapping[str, Node], Dag]:
        old = self.nodes
        nodes: dict[str, Node] = {}
        for node in given.values() if isinstance(given, Mapping) else given:
            if not isinstance(node, Node):
                raise ModelError(f"A network is made of nodes, such as Node.chance returns, not of {node!r}.")
            if node.name in nodes:
                raise ModelError(f"Two nodes are named '{node.name}'.")
            nodes[node.name] = node
        if len(nodes) > limits.MAX_NODES:
            message = f"The network has {len(nodes):,} nodes, and the limit is {limits.MAX_NODES:,}."
            raise TooLarge(message, len(nodes), limits.MAX_NODES)

        changed = [name for name, node in nodes.items() if old.get(name) is not node]
        # Children of a node that changed or left must fit it anew.
        for name in [*changed, *(old.keys() - nodes.keys())]:
            if name in old and (name not in nodes or nodes[name].states != old[name].states):
                changed += (child for child in self.dag.children[name] if child in nodes)
        for name in dict.fromkeys(changed):
            node = nodes[name]
            for parent in node.parents:
                if parent not in nodes:
                    raise ModelError(f"The parent '{parent}' of '{name}' is not a node.{did_you_mean(parent, nodes)}")
            nodes[name] = bind(node, tuple(nodes[parent].states for parent in node.parents))

        if list(nodes) == list(old) and all(nodes[name].parents == old[name].parents for name in changed):
            return (FrozenDict(nodes) if changed else old), self.dag
        dag = Dag({name: node.parents for name, node in nodes.items()})
        _ = dag.order  # raises on a cycle
        return FrozenDict(nodes), dag

    def _checked_cases(self, cases: tuple[Case, ...]) -> tuple[Case, ...]:
        checked: dict[str, Case] = {}
        for case in cases:
            if case.name in checked:
                raise ModelError(f"Two cases are named '{case.name}'.")
            try:
                findings = self.checked_findings(case.evidence)
                for expectation in case.expectations:
                    self.node(expectation.node).index(expectation.state)
            except (EvidenceError, ModelError) as error:
                raise type(error)(f"In the case '{case.name}': {error}") from None
            checked[case.name] = case if findings is case.evidence else dataclasses.replace(case, evidence=findings)
        return cases if all(checked[case.name] is case for case in cases) else tuple(checked.values())

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A network never changes: use replace(), which returns a new one.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and all(getattr(self, f) == getattr(other, f) for f in _FIELDS)

    def __repr__(self) -> str:
        name = f" {self.name}" if self.name else ""
        return f"<Network{name}: {counted(len(self.nodes), 'node')}, {counted(len(self.arcs), 'arc')}>"

    def _repr_svg_(self) -> str | None:
        """A notebook's picture. It comes through the public API, since drawing belongs to a higher layer."""
        import bnstudio

        return bnstudio.to_svg(self) if 0 < len(self.nodes) <= 300 else None
