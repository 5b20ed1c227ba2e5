"""Nodes and networks made from the columns of a table. It imports polars: use it on a worker."""

import dataclasses
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bnstudio import progress
from bnstudio.editor.data_choices import Recipe
from bnstudio.editor.intervals import parse_edge
from bnstudio.editor.layout import with_positions
from bnstudio.errors import DataError, ModelError
from bnstudio.learning.columns import CATEGORIES, ColumnPlan, CutChoice, plan_column
from bnstudio.learning.intervals import Cut
from bnstudio.learning.mapping import DataMapping
from bnstudio.learning.numbers import AMBIGUOUS
from bnstudio.learning.report import FitReport
from bnstudio.learning.structure import new_network_report
from bnstudio.learning.table import DataTable
from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.node import Node


@dataclass(frozen=True)
class Preview:
    plan: ColumnPlan
    counts: tuple[int, ...] = ()  # of the rows in each state

    @property
    def method(self) -> str:
        return self.plan.cut.method if self.plan.cut else CATEGORIES


def preview(table: DataTable, column: str, recipe: Recipe) -> Preview:
    try:
        plan = plan_column(table, column, _cut(recipe), settled=recipe.settled)
    except (DataError, ModelError) as error:
        return Preview(ColumnPlan(column, None, numeric=True, problem=str(error)))
    if plan.node is None:
        where = " That is under Data file > How to read it." if plan.problem.endswith(AMBIGUOUS) else ""
        return Preview(dataclasses.replace(plan, problem=plan.problem + where))
    alone = dataclasses.replace(table, columns={column: table.columns[column]})
    codes = DataMapping(Network([plan.node]), alone, {column: column}, {column: recipe.settled}).codes[:, 0]
    return Preview(plan, tuple(np.bincount(codes[codes >= 0], minlength=len(plan.node.states)).tolist()))


def previews(table: DataTable, recipes: Mapping[str, Recipe]) -> dict[str, Preview]:
    found: dict[str, Preview] = {}
    for column, recipe in recipes.items():
        progress.report("Finding the states", len(found) / len(recipes))
        found[column] = preview(table, column, recipe)
    return found


def new_network(
    table: DataTable, recipes: Mapping[str, Recipe], structure: str, target: str | None, prior: str
) -> FitReport:
    """A node for each of the recipes' columns, fitted and laid out."""
    report = new_network_report(
        table,
        target,
        structure=structure,
        columns=recipes,
        cuts={column: _cut(recipe) for column, recipe in recipes.items()},
        values={column: recipe.settled for column, recipe in recipes.items()},
        prior=prior,
    )
    return dataclasses.replace(report, network=with_positions(report.network))


def with_new_node(net: Network, node: Node) -> Network:
    """It comes last, under a name that is free."""
    name = edits.unique_name(net, node.name) if node.name in net.nodes else node.name
    return with_positions(net.with_nodes(dataclasses.replace(node, name=name)))


def with_new_states(net: Network, name: str, model: Node) -> Network:
    """Give a node the states and intervals of `model`. What was said of the old ones does not carry over."""
    old, children = net.nodes[name], net.dag.children[name]
    for node in map(net.nodes.__getitem__, (name, *children)):
        if node.locked or node.kind == "deterministic":
            kind = "locked" if node.locked else "deterministic"
            raise ModelError(f"New states for '{old.title}' would change the {kind} table of '{node.title}'.")
    fresh = Node.chance(name, model.states, old.parents, label=old.label, notes=old.notes, intervals=model.intervals)
    new = edits.remove_nodes(net, [name]).with_nodes(fresh)
    for child in children:
        new = edits.reorder_parents(edits.add_arc(new, name, child), child, net.nodes[child].parents)
    return new.replace(nodes=[new.nodes[each] for each in net.nodes], diagram=net.diagram)


def _cut(recipe: Recipe) -> CutChoice:
    if recipe.method in (None, CATEGORIES):
        return recipe.method
    return (
        Cut("points", points=_points(recipe.points)) if recipe.method == "points" else Cut(recipe.method, recipe.count)
    )


def _points(text: str) -> tuple[float, ...]:
    parts = [part for part in re.split(r",?\s+|;|,$", text) if part]
    if not parts:
        raise DataError("Type the cut points, such as 18 65.")
    if len(parts) == 1 and "," in parts[0]:
        raise DataError(
            f"'{parts[0]}' could be one cut point or more. Put spaces between them, or use a decimal point."
        )
    return tuple(map(parse_edge, parts))
