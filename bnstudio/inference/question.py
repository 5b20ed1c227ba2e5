"""A question put to a network, as the factors that bear on it and the variables to sum, maximise or keep."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bnstudio.errors import ModelError
from bnstudio.graph.ball import walk
from bnstudio.inference.factors import Factorization, Scope, factorize, node_arrays
from bnstudio.model.distributions import Function
from bnstudio.model.evidence import Resolved, intervened, resolve
from bnstudio.model.findings import Do, Evidence
from bnstudio.model.network import Network


class Situation(NamedTuple):
    """Checked findings, and the network as their interventions leave it."""

    net: Network
    findings: Resolved

    @classmethod
    def of(cls, net: Network, evidence: Evidence | None) -> "Situation":
        findings = resolve(net, evidence)
        return cls(intervened(net, findings), findings)

    def ancestors(self, targets: Iterable[str] = ()) -> set[str]:
        """The targets, the nodes with findings, and their ancestors. The rest are barren: they sum to 1."""
        return self.net.dag.ancestral_set([*targets, *self.findings.observed, *self.findings.likelihoods])

    def requisite(self, targets: Collection[str]) -> set[str]:
        """The nodes whose tables can affect the targets' posterior, by Bayes-Ball."""
        (net, findings), above = self, self.ancestors(targets)  # the ball never comes back from a barren node
        return walk(net.dag, targets, findings.observed, self.functions(above), findings.likelihoods, within=above).top

    def functions(self, names: Iterable[str]) -> set[str]:
        """Those of the nodes that are deterministic."""
        nodes = self.net.nodes
        return {name for name in names if type(nodes[name].distribution) is Function}


@dataclass(frozen=True, eq=False)
class Question:
    """Its factors are those of each table in turn, then the likelihoods. Observed variables are in no scope."""

    situation: Situation
    targets: tuple[str, ...]
    maximize: bool
    parts: Factorization
    weighted: list[str]  # the nodes whose likelihood is a factor
    scopes: list[Scope]
    sizes: dict[int, int]  # of the variables that are in a scope
    summed: list[int]
    maximized: list[int]
    kept: list[int]

    def arrays(self) -> list[np.ndarray]:
        """One for each scope, reduced by the findings."""
        net, findings = self.situation
        arrays = [array for name in self.parts.scopes for array in node_arrays(net.nodes[name], findings.observed)]
        return arrays + [findings.likelihoods[name].squeeze() for name in self.weighted]

    @cached_property
    def names(self) -> list[str]:
        """Each variable's name. The links of the noisy-MAX node Fever are joined by Fever#1, Fever#2 and so on."""
        names = list(self.parts.index)
        previous, count = None, 0
        for owner in self.parts.owners[len(names) :]:
            previous, count = owner, count + 1 if owner == previous else 1
            name = f"{owner}#{count}"
            while name in self.situation.net.nodes:
                name += "′"
            names.append(name)
        return names

    @property
    def pruned(self) -> tuple[str, ...]:
        """The nodes whose tables are left out."""
        net, findings = self.situation
        return tuple(name for name in net.nodes if name not in self.parts.scopes and name not in findings.interventions)


def pose(situation: Situation, targets: Iterable[str] | None, maximize: bool = False, prune: bool = True) -> Question:
    """The question for a posterior or, with `maximize`, a marginal MAP. No targets at all (None) asks for the MPE."""
    net, findings = situation
    if targets is None:
        return pose_on(situation, net.nodes, tuple(name for name in net.nodes if name not in findings.observed), True)
    if isinstance(targets, Mapping) and any(isinstance(value, str | Do) for value in targets.values()):
        raise ModelError("These targets look like findings. Give the targets first, and then the findings.")
    targets = net.checked_names(targets)
    if not prune:
        return pose_on(situation, net.nodes, targets, maximize)
    # A MAP reports P(assignment, e), to which every finding matters.
    tables = situation.ancestors(targets) if maximize else situation.requisite(targets)
    return pose_on(situation, tables, targets, maximize)


def pose_on(
    situation: Situation, tables: Collection[str], targets: tuple[str, ...] = (), maximize: bool = False
) -> Question:
    """A question on the tables of some nodes, whose other parents are observed. With no targets it asks for P(e)."""
    net, findings = situation
    observed, set_by_hand = findings.observed, findings.interventions
    names = [name for name in net.nodes if name in tables and name not in set_by_hand]
    parts = factorize(net, names, [name for name in observed if name not in tables or name in set_by_hand])
    index = parts.index
    seen = {index[name] for name in observed}
    sizes = {variable: size for variable, size in enumerate(parts.sizes) if size > 1 and variable not in seen}
    scopes = [
        scope if seen.isdisjoint(scope) else tuple([v for v in scope if v not in seen])
        for family in parts.scopes.values()
        for scope in family
    ]
    weighted = [name for name in findings.likelihoods if name in tables]
    scopes += [(index[name],) if index[name] in sizes else () for name in weighted]
    wanted = [index[name] for name in targets if index[name] in sizes]
    spared = set(wanted)
    summed = [variable for variable in sizes if variable not in spared]
    maximized, kept = (wanted, []) if maximize else ([], wanted)
    return Question(situation, targets, maximize, parts, weighted, scopes, sizes, summed, maximized, kept)
