"""The edits that average over a node, together with the inference that finds its prior.

`priors` are beliefs without findings that the caller already has. A prior that is missing is computed; if the model
is unfinished or too large for that, the states count equally and the rows concerned are flagged.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from bnstudio.errors import TooLarge, UnfinishedModel
from bnstudio.inference.results import Beliefs
from bnstudio.model import edits
from bnstudio.model.edits.arcs import Arc
from bnstudio.model.network import Network

Known = Beliefs | Mapping[str, ArrayLike] | None


def priors_of(net: Network, names: Iterable[str], priors: Known = None) -> dict[str, ArrayLike]:
    """The prior of each node, leaving out those that cannot be had."""
    found: dict[str, ArrayLike] = {}
    for name in net.checked_names(names):
        if priors is not None and name in priors:
            found[name] = priors.array(name) if isinstance(priors, Beliefs) else priors[name]
        elif (prior := _computed(net, name)) is not None:
            found[name] = prior
    return found


def delete(net: Network, nodes: Iterable[str] = (), arcs: Iterable[Arc] = (), priors: Known = None) -> Network:
    """Remove nodes and arcs as one edit, by the priors that held before it."""
    gone = dict.fromkeys(net.checked_names(nodes))
    cut = [arc for arc in dict.fromkeys(arcs) if gone.keys().isdisjoint(arc)]
    missed = [name for name in gone if any(child not in gone for child in net.dag.children[name])]
    weights = priors_of(net, [*missed, *(parent for parent, _ in cut)], priors)
    for parent, child in cut:
        net = edits.remove_arc(net, parent, child, weights.get(parent))
    return edits.remove_nodes(net, gone, weights)


def move_arc(net: Network, old_arc: Arc, new_arc: Arc, priors: Known = None) -> Network:
    return edits.move_arc(net, old_arc, new_arc, priors_of(net, old_arc[0], priors).get(old_arc[0]))


def merge_states(
    net: Network, name: str, states: Iterable[str], into: str | None = None, priors: Known = None
) -> Network:
    return edits.merge_states(net, name, states, into, priors_of(net, name, priors).get(name))


def set_states(net: Network, names: Iterable[str], states: Iterable[str], priors: Known = None) -> Network:
    chosen, new = net.checked_names(names), tuple(states)
    merging = [name for name in chosen if len(net.nodes[name].states) > len(new)]
    return edits.set_states(net, chosen, new, priors_of(net, merging, priors))


def _computed(net: Network, name: str) -> np.ndarray | None:
    from bnstudio.inference.elimination import query

    # Only ancestors bear on a prior, so an unfinished table elsewhere is no obstacle.
    ancestors = net.dag.ancestral_set([name])
    try:
        return query(Network(node for node in net.nodes.values() if node.name in ancestors), [name]).table
    except (UnfinishedModel, TooLarge):
        return None
