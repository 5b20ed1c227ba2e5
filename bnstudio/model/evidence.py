"""Findings in the form that inference works with."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from bnstudio.model.distributions import Table
from bnstudio.model.findings import Do, Evidence
from bnstudio.model.network import Network


@dataclass(frozen=True)
class Resolved:
    observed: dict[str, int]  # state indices; includes the interventions
    likelihoods: dict[str, np.ndarray]  # a weight for each state; 0 or 1 for a negative finding
    interventions: dict[str, int]


def resolve(net: Network, evidence: Evidence | None) -> Resolved:
    """Check findings against the network, and turn their state names into indices and weights."""
    resolved = Resolved({}, {}, {})
    for name, finding in net.checked_findings(evidence).items():
        states = net.nodes[name].states
        if isinstance(finding, str):
            resolved.observed[name] = states.index(finding)
        elif isinstance(finding, Do):
            resolved.observed[name] = resolved.interventions[name] = states.index(finding.state)
        elif isinstance(finding, frozenset) and len(finding) == 1:
            resolved.observed[name] = states.index(min(finding))
        elif isinstance(finding, frozenset):
            resolved.likelihoods[name] = np.array([state in finding for state in states], float)
        else:
            resolved.likelihoods[name] = np.array([finding[state] for state in states])
    return resolved


def intervened(net: Network, resolved: Resolved) -> Network:
    """The network in which each node that is set by an intervention has lost its parents and is certain."""
    if not resolved.interventions:
        return net
    nodes = []
    for name, state in resolved.interventions.items():
        node = net.nodes[name]
        certain = Table(np.arange(len(node.states))[None] == state)
        nodes.append(dataclasses.replace(node, parents=(), distribution=certain))
    return net.with_nodes(*nodes)
