"""A new network from data: unconnected nodes, naive Bayes, or tree-augmented naive Bayes."""

import dataclasses
import itertools
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from bnstudio import progress
from bnstudio.display import listed
from bnstudio.errors import DataError
from bnstudio.learning import records
from bnstudio.learning.columns import ColumnPlan, CutChoice, plan_column
from bnstudio.learning.fitting import FitOptions, fit_rows
from bnstudio.learning.mapping import DataMapping, ValueChoices, map_data
from bnstudio.learning.reading import read_table
from bnstudio.learning.report import FitReport
from bnstudio.learning.spelling import name_key
from bnstudio.learning.table import DataTable
from bnstudio.model.network import Network
from bnstudio.model.node import Node, check_table_size

STRUCTURES = ("none", "naive", "tan")


def network_from_data(data: Any, target: str | None = None, **options: Any) -> Network:
    """The network of `new_network_report`, warning of what the report would warn of."""
    report = new_network_report(data, target, **options)
    for message in report.warnings:
        warnings.warn(message, stacklevel=2)
    return report.network


def new_network_report(
    data: Any,
    target: str | None = None,
    *,
    structure: str | None = None,
    columns: Iterable[str] | None = None,
    cuts: Mapping[str, CutChoice] | None = None,
    default_cut: CutChoice = None,
    values: ValueChoices | None = None,
    **options: Any,
) -> FitReport:
    """A node for each suitable column, or for each of `columns`, with tables fitted to the data.

    `structure` is one of STRUCTURES: by default "naive" if there is a `target` class. `cuts` and `default_cut` are as
    for `plan_column`. The other options are those of `FitOptions` and `read_table`. The nodes have no positions yet.
    """
    structure = structure or ("none" if target is None else "naive")
    if structure not in STRUCTURES:
        raise DataError(f"The structure is one of {listed(STRUCTURES)}, not {structure!r}.")
    if structure != "none" and target is None:
        raise DataError("Naive Bayes needs a target: the column that holds the class.")
    settings, reading = FitOptions.split(options)
    columns = None if columns is None else [columns] if isinstance(columns, str) else list(columns)
    asked = [*([] if target is None else [target]), *(cuts or ()), *(columns or ())]
    table = read_table(data, names=asked, **reading)
    table.require_sound()
    _require_header(table)
    found = {name: _find_column(table, name) for name in asked}
    wanted, chosen_cuts = set(found.values()), {found[name]: cut for name, cut in (cuts or {}).items()}

    nodes, notices = [], []
    for name in table.columns:
        progress.report("Finding the states")
        if columns is None or name in wanted:
            plan = plan_column(table, name, chosen_cuts.get(name), default_cut, (values or {}).get(name))
            if plan.unsuitable and name not in wanted:
                notices.append(f"Left out the column '{name}': {plan.unsuitable}.")
            else:
                nodes.append(_planned_node(plan))
                notices += filter(None, [plan.notice])
    if not nodes:
        raise DataError(f"No column of {table.source} can become a node. {' '.join(notices[:3])}")
    net = Network(nodes, name=Path(table.source).stem if table.source != "the data" else "")
    mapping = map_data(net, table, columns={n: n if n in net.nodes else None for n in table.columns}, values=values)
    mapping.require_settled()
    if target is not None and structure != "none":
        net = _with_arcs(mapping, found[target], structure == "tan")
    report = fit_rows(net, mapping, slice(None), settings)
    return dataclasses.replace(report, data_notices=(*report.data_notices, *notices))


def _require_header(table: DataTable) -> None:
    """Otherwise the first case would be lost, and name the nodes."""
    recurring = sum(column.header in column.values for column in table.columns.values())
    if table.header_row and 2 * recurring > len(table.columns) > 1:
        raise DataError(
            f"Row {table.header_row} of {table.source} looks like data. Put a row of column names above it."
        )


def _find_column(table: DataTable, name: str) -> str:
    alike = [] if name in table.columns else [other for other in table.columns if name_key(other) == name_key(name)]
    if len(alike) == 1:
        return alike[0]
    table.column(name)
    return name


def _planned_node(plan: ColumnPlan) -> Node:
    if plan.node is None:
        raise DataError(plan.problem or f"The column '{plan.column}' cannot become a node: {plan.unsuitable}.")
    return plan.node


def _with_arcs(mapping: DataMapping, target: str, tree: bool) -> Network:
    net = mapping.net
    features = [name for name in net.nodes if name != target]
    extra = _feature_tree(mapping, target, features) if tree and features else {}
    return net.with_nodes(
        *(
            Node.chance(
                name, net.nodes[name].states, (target, *extra.get(name, ())), intervals=net.nodes[name].intervals
            )
            for name in features
        )
    )


def _feature_tree(mapping: DataMapping, target: str, features: list[str]) -> dict[str, tuple[str]]:
    """Each feature's second parent (Friedman, Geiger and Goldszmidt, 1997).

    It is the spanning tree with the most mutual information given the class, rooted at the first feature. Each pair
    is judged on the rows that have both of them and the class.
    """
    import networkx as nx

    cells = records.cells_of(mapping.net, mapping.codes)
    size = {name: len(node.states) for name, node in mapping.net.nodes.items()}
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(features)
    for done, pair in enumerate(itertools.combinations(features, 2)):
        progress.report("Comparing the columns", 2 * done / (len(features) * (len(features) - 1)))
        shape = [size[name] for name in (target, *pair)]
        check_table_size(pair[1], shape[0] * shape[1], shape[2])
        index = records.flat_index(cells, (target, *pair), shape)
        counts = np.bincount(index + 1, minlength=np.prod(shape) + 1)[1:].reshape(shape)
        gain = _n_log_n(counts) + _n_log_n(counts.sum((1, 2))) - _n_log_n(counts.sum(1)) - _n_log_n(counts.sum(2))
        graph.add_edge(*pair, weight=round(gain / max(counts.sum(), 1), 12))  # so that ties are ties on any machine
    return {child: (parent,) for parent, child in nx.bfs_edges(nx.maximum_spanning_tree(graph), features[0])}


def _n_log_n(counts: np.ndarray) -> float:
    return float((counts * np.log(np.maximum(counts, 1))).sum())
