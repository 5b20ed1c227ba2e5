"""How much each arc carries, for drawing it thick or thin.

After Koiter, "Visualizing Inference in Bayesian Networks", 2006, with a distance that takes time linear in the table.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from bnstudio import progress
from bnstudio.analysis.engines import Model, engine_of, network_of, split_interventions
from bnstudio.display import Grid, Tabular
from bnstudio.model.distributions import NoisyMax
from bnstudio.model.findings import Evidence
from bnstudio.model.node import Node

Arc = tuple[str, str]


class Strengths(Tabular, Mapping[Arc, float]):
    """`strengths[parent, child]` lies between 0 and 1."""

    def __init__(self, strengths: dict[Arc, float]) -> None:
        self._strengths = strengths

    def __getitem__(self, arc: Arc) -> float:
        return self._strengths[arc]

    def __iter__(self) -> Iterator[Arc]:
        return iter(self._strengths)

    def __len__(self) -> int:
        return len(self._strengths)

    def grid(self) -> Grid:
        ranked = sorted(self, key=self.__getitem__, reverse=True)
        return Grid(("parent", "child", "strength"), [(*arc, self[arc]) for arc in ranked])


def arc_strengths(model: Model, evidence: Evidence | None = None) -> Strengths:
    """For each arc, the most that a change of the parent alone moves the probability of a state of the child.

    That is averaged over the other parents, as likely as the findings make them. An arc into a noisy-MAX node has the
    strength of its own link, and one that an intervention cuts has 0.
    """
    net = network_of(model)
    findings = net.checked_findings(evidence)
    interventions, _ = split_interventions(findings)
    families = engine_of(model).family_beliefs(findings)
    strengths: dict[Arc, float] = {}
    for done, (name, node) in enumerate(net.nodes.items()):
        progress.report("Weighing arcs", done / len(net.nodes))
        if name in interventions or not node.parents:
            values = [0.0] * len(node.parents)
        elif isinstance(node.distribution, NoisyMax):
            values = [float(np.ptp(link, axis=0).max()) for link in node.distribution.links]
        else:
            values = _table_strengths(node, families[name].sum(axis=1))
        strengths.update(((parent, name), min(value, 1.0)) for parent, value in zip(node.parents, values, strict=True))
    return Strengths(strengths)


def _table_strengths(node: Node, row_probabilities: np.ndarray) -> list[float]:
    strengths = []
    for axis, size in enumerate(node.parent_sizes):
        shape = (math.prod(node.parent_sizes[:axis]), size, -1)
        reach = np.ptp(node.rows.reshape(*shape, len(node.states)), axis=1).max(axis=-1)
        strengths.append(float(np.vdot(reach, row_probabilities.reshape(shape).sum(axis=1))))
    return strengths
