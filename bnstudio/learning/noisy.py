"""Lets EM fit noisy-MAX nodes, by writing their hidden causes out as nodes (Díez, 1993).

What each parent causes becomes a chance node whose table is the link, the leak becomes a root, and a chain of
deterministic nodes takes the strongest. The size is linear in the number of parents.
"""

import dataclasses

import numpy as np

from bnstudio.learning.table import unused_name
from bnstudio.model.distributions import Function, NoisyMax, Table
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.states import off_state


def unfolded(net: Network) -> tuple[Network, dict[str, tuple[str, ...]]]:
    """The network without noisy-MAX nodes, and for each of those the nodes that hold its links and then its leak."""
    nodes, causes = dict(net.nodes), {}

    def add(owner: Node, parents: tuple[str, ...], distribution: Table | Function) -> str:
        name = unused_name(f"{owner.name} (cause {len(nodes)})", nodes)
        nodes[name] = Node(name, owner.states, parents, distribution, locked=owner.locked)
        return name

    for node in net.nodes.values():
        if isinstance(noisy := node.distribution, NoisyMax):
            links = [add(node, (parent,), Table(link)) for parent, link in zip(node.parents, noisy.links, strict=True)]
            so_far = add(node, (), Table(noisy.leak[None]))
            causes[node.name] = (*links, so_far)
            rank = np.argsort(noisy.ranking)
            stronger = Function(np.array(noisy.ranking)[np.minimum.outer(rank, rank)].ravel())
            for link in links:
                so_far = add(node, (so_far, link), stronger)
            copy = Function(np.arange(len(node.states)))
            nodes[node.name] = dataclasses.replace(node, parents=(so_far,), distribution=copy)
    return (Network(nodes.values()) if causes else net), causes


def off_rows(node: Node, noisy: NoisyMax) -> np.ndarray:
    """The rows of the parameters in which a parent is off. They stay, or links and leak could not be told apart."""
    found = []
    for states, link in zip(node.parent_states or (), noisy.links, strict=True):
        causes_nothing = link[:, noisy.ranking[-1]] == 1
        found.append(np.arange(len(states)) == off_state(states) if causes_nothing.all() else causes_nothing)
    return np.concatenate([*found, [False]])
