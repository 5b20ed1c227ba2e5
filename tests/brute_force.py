"""Answers by enumeration of the whole joint table, independent of every engine."""

import numpy as np

from bnstudio.model.findings import Do


def joint(net, evidence=None):
    """P(x, e), with one axis for each node in the network's order."""
    axis = {name: index for index, name in enumerate(net.nodes)}
    operands = [np.ones(()), []]
    for name, node in net.nodes.items():
        finding = (evidence or {}).get(name, set(node.states))
        if not isinstance(finding, Do):
            operands += [node.table, [axis[member] for member in (*node.parents, name)]]
        if isinstance(finding, str | Do):
            finding = {getattr(finding, "state", finding)}
        weights = [finding[state] if isinstance(finding, dict) else state in finding for state in node.states]
        operands += [np.array(weights, float), [axis[name]]]
    return np.einsum(*operands, list(axis.values()))


def marginal(net, targets, evidence=None):
    """P(targets, e), with one axis for each target."""
    names = list(net.nodes)
    return np.einsum(joint(net, evidence), list(range(len(names))), [names.index(target) for target in targets])


def posterior(net, targets, evidence=None):
    table = marginal(net, targets, evidence)
    return table / table.sum()
