"""Conversion to and from the objects of networkx, pgmpy and pyAgrum.

The last two hold full tables only, so deterministic and noisy-MAX nodes are expanded, and the diagram stays behind.
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from bnstudio.errors import Error, FileError, ModelError
from bnstudio.formats.draft import Draft
from bnstudio.model.distributions import Table
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

if TYPE_CHECKING:
    import networkx


def to_networkx(net: Network) -> "networkx.DiGraph":
    """Each node has `label`, `kind` and `states`, and `pos` (y upwards, as networkx draws) if it has a position."""
    import networkx

    graph: networkx.DiGraph = networkx.DiGraph(name=net.name)
    for name, node in net.nodes.items():
        graph.add_node(name, label=node.title, kind=node.kind, states=node.states)
    for name, (x, y) in net.diagram.positions.items():
        graph.nodes[name]["pos"] = x, -y
    graph.add_edges_from(net.arcs)
    return graph


def to_pgmpy(net: Network) -> Any:
    """A `pgmpy.models.DiscreteBayesianNetwork`."""
    require_finished(net)
    model = _library("pgmpy.models").DiscreteBayesianNetwork()
    model.name = net.name
    model.add_nodes_from(net.nodes)
    model.add_edges_from(net.arcs)
    table = _library("pgmpy.factors.discrete").TabularCPD
    for name, node in net.nodes.items():
        states = {member: list(net.nodes[member].states) for member in (name, *node.parents)}
        parents, sizes = list(node.parents) or None, list(node.parent_sizes) or None
        model.add_cpds(table(name, len(node.states), node.rows.T.copy(), parents, sizes, states))
    return model


def from_pgmpy(model: Any) -> Network:
    """Names and states that are not text become text. A node without a table gets two states and an unfilled one."""
    if not isinstance(model, _library("pgmpy.models").DiscreteBayesianNetwork):
        raise ModelError(f"Only pgmpy's DiscreteBayesianNetwork can be converted, not a {type(model).__name__}.")
    draft, tables = Draft(name=str(model.name)), {table.variable: table for table in model.get_cpds()}
    known = {name: states for table in tables.values() for name, states in table.state_names.items()}
    known |= {name: table.state_names[name] for name, table in tables.items()}
    for name in model.nodes:
        node = draft.add(str(name))
        node.states = [str(state) for state in known.get(name, ("yes", "no"))]
        parents = list(model.predecessors(name))
        if (table := tables.get(name)) is not None:
            if set(parents) != set(table.variables[1:]):
                raise ModelError(f"The table of '{name}' does not have the parents that the graph gives it.")
            parents, cells = table.variables[1:], np.asarray(table.values, float)
            for axis, parent in enumerate(parents, 1):
                cells = cells.take(_places(known[parent], table.state_names[parent], name, parent), axis)
            node.distribution = Table(cells.reshape(len(node.states), -1).T)
        node.parents = [str(parent) for parent in parents]
    return _finished(draft)


def _places(states: list[Any], listed: list[Any], child: object, parent: object) -> list[int]:
    """Where a child's table has each state of a parent; pgmpy lets the two list them in different orders."""
    if set(states) == set(listed):
        return [listed.index(state) for state in states]
    if listed == list(range(len(states))):
        return listed
    raise ModelError(f"The tables of '{child}' and '{parent}' disagree on the states of '{parent}'.")


def to_pyagrum(net: Network) -> Any:
    """A `pyagrum.BayesNet`."""
    require_finished(net)
    agrum = _library("pyagrum")
    model = agrum.BayesNet(net.name)
    for name, node in net.nodes.items():
        model.add(agrum.LabelizedVariable(name, node.title, list(node.states)))
    for name, node in net.nodes.items():
        # A table's first variable runs fastest, and each new arc adds a slower one.
        for parent in reversed(node.parents):
            model.addArc(parent, name)
        model.cpt(name).fillWith(node.rows.ravel().tolist())
    return model


def from_pyagrum(model: Any) -> Network:
    if not isinstance(model, _library("pyagrum").BayesNet):
        raise ModelError(f"Only pyAgrum's BayesNet can be converted, not a {type(model).__name__}.")
    draft = Draft(name=model.propertyWithDefault("name", ""))
    for index in sorted(model.nodes()):
        variable, table = model.variable(index), model.cpt(index)
        node = draft.add(variable.name())
        node.states, node.label = variable.labels(), variable.description()
        node.parents = table.names[:0:-1]
        node.distribution = Table(table.toarray().reshape(-1, len(node.states)))
    return _finished(draft)


def _finished(draft: Draft) -> Network:
    try:
        return draft.finish()[0]
    except FileError as error:
        raise ModelError(str(error)) from None


def _library(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise Error(f"This needs {package}, which could not be imported ({error}): pip install {package}") from None
