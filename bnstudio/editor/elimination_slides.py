"""A derivation as a sequence of slides for the window: a heading, a formula, tables and marks. For a worker thread."""

import html
from dataclasses import dataclass

from bnstudio.analysis.derivation import Derivation, Factor, Step
from bnstudio.analysis.derivation_formulas import HTML
from bnstudio.display import Grid, counted, listed, quantity
from bnstudio.editor.marks import NO_MARKS, ArcMark, Badge, Edge, LegendEntry, Marks, NodeMark, merged
from bnstudio.editor.query_answers import MOST_JOINT_ROWS, winner_marks
from bnstudio.errors import ImpossibleEvidence
from bnstudio.inference.results import Explanation

MOST_INPUTS = 6
_JOINED = ArcMark(headless=True)
_GONE = ArcMark(headless=True, faded=True)
_ADDED = ArcMark("violet", dashed=True, headless=True)
_FILL = ArcMark("red", headless=True)
_CHOSEN = NodeMark(outline="amber")
_LEGEND = (
    LegendEntry(_CHOSEN, "goes now"),
    LegendEntry(_FILL, "new fill edge"),
    LegendEntry(_ADDED, "moral or earlier fill edge"),
    LegendEntry(NodeMark(faded=True, dashed=True), "eliminated or pruned"),
)


@dataclass(frozen=True)
class Slide:
    heading: str
    formula: str = ""  # HTML, with users' names escaped
    tables: tuple[Grid, ...] = ()  # their captions are such HTML too
    marks: Marks = NO_MARKS
    remark: str = ""


class Slides:
    """Slide 0 is the moral graph. Then come each variable, the last product, the traceback and the result."""

    def __init__(self, derivation: Derivation) -> None:
        self.derivation = derivation
        self.steps = (*derivation.steps, derivation.last)
        self.net = derivation.plan.question.situation.net
        self.obstacle = derivation.obstacle
        choices = sum(step.operation == "max" for step in self.steps)
        self.last = len(self.steps) + (0 if self.obstacle else choices + 1)

    def slide(self, number: int) -> Slide:
        if number == 0:
            return self._opening()
        if number <= len(self.steps):
            return self._step(self.steps[number - 1])
        try:
            return self._result() if number == self.last else self._choice(number - len(self.steps))
        except ImpossibleEvidence as error:
            return Slide("There is no answer", remark=str(error))

    def _opening(self) -> Slide:
        plan, first = self.derivation.plan, self.steps[0]
        factors = self.derivation.factors[: len(plan.question.scopes)]
        product = " · ".join(factor.symbol.written(HTML) for factor in factors[:12]) + " · …" * (len(factors) > 12)
        pruned = f" {counted(len(plan.pruned), 'table')} cannot matter and can be left out." if plan.pruned else ""
        remark = f"Order: {listed(plan.order, 20) or 'nothing needs eliminating'}. {plan.summary}.{pruned}"
        tables = (self._costs(first),) if first.variable else ()
        return Slide(
            "The moral graph and its factors",
            product,
            tables,
            self._graph_marks(first, choose=False),
            remark,
        )

    def _step(self, step: Step) -> Slide:
        action = {"sum": f"Sum out {step.variable}", "max": f"Maximise over {step.variable}"}
        heading = action.get(step.operation, f"{'Add up' if self.derivation.in_logs else 'Multiply'} what is left")
        tables = [] if self.obstacle else [*map(_table, step.inputs[:MOST_INPUTS]), _table(step.output, "→ ")]
        remarks = [f"The steps are shown without numbers. {self.obstacle}"] if self.obstacle else []
        if len(step.inputs) > MOST_INPUTS and tables:
            remarks.append(f"{MOST_INPUTS} of the {len(step.inputs):,} factors that go in are shown.")
        if step.variable:
            tables.append(self._costs(step))
        return Slide(heading, step.formula.html(), tuple(tables), self._graph_marks(step), " ".join(remarks))

    def _choice(self, count: int) -> Slide:
        made = self.derivation.traceback[:count]
        choice = made[-1]
        given = listed(map(" = ".join, choice.given.items()))
        reading = f"For {given}, the stored maximiser is" if given else "The stored maximiser is"
        winners = winner_marks({each.variable: each.state for each in made}, "best")
        return Slide(
            f"Trace back: {choice.variable}",
            html.escape(f"{reading} {choice.variable} = {choice.state}"),
            (_table(self.steps[choice.step].output),),
            merged([winners, Marks({choice.variable: _CHOSEN})]),
        )

    def _result(self) -> Slide:
        result = self.derivation.result
        if isinstance(result, Explanation):
            grid = result.grid()
            tables = (Grid(grid.headers, grid.rows, "Winning states"),)
            return Slide("The result", html.escape(grid.caption), tables, winner_marks(result.assignment, "best"))
        if result.table.size > MOST_JOINT_ROWS:
            return Slide("Normalise", remark=f"The result has {result.table.size:,} rows, too many to list.")
        grid = result.grid()
        name = html.escape(f"P({listed(result.targets)}{' | e' if self.derivation.findings else ''})")
        last = self.steps[-1].output
        return Slide(
            "Normalise",
            f"{name} ∝ {last.symbol.written(HTML)}",
            (_table(last), Grid(grid.headers, grid.rows, f"→ {name}")),
        )

    def _costs(self, step: Step) -> Grid:
        grid = step.cost_grid()
        return Grid(grid.headers, sorted(grid.rows, key=lambda row: (row[-1] != "chosen", bool(row[-1]))), grid.caption)

    def _graph_marks(self, step: Step, choose: bool = True) -> Marks:
        graph, net = step.graph(), self.net
        present = {*graph.variables, *self.derivation.findings}
        nodes = {name: NodeMark(faded=True, dashed=True) for name in net.nodes if name not in present}
        costs = step.costs() if step.variable else {}
        for name in step.candidates if step.variable else ():
            badge = Badge(quantity(costs[name]), "amber" if name == step.variable else "muted")
            nodes[name] = NodeMark((badge,), outline="amber" if choose and name == step.variable else None)
        # Formulas use names, so a node that shows a label needs its name beside it.
        named = (name for name in graph.variables if name in net.nodes and net.nodes[name].title != name)
        names = Marks({name: NodeMark((Badge(name[:16], "violet", "bottom-left"),)) for name in named})
        joined = set(map(frozenset, graph.edges))
        arcs = {arc: _JOINED if frozenset(arc) in joined else _GONE for arc in net.arcs}
        drawn = set(map(frozenset, net.arcs))
        edges = [Edge(edge, _ADDED) for edge in graph.edges if frozenset(edge) not in drawn]
        edges += [Edge(edge, _FILL) for edge in step.fill_edges] * choose
        legend = (LegendEntry(Badge("2", "muted"), f"{self.derivation.heuristic} cost"), *_LEGEND)
        return merged([Marks(nodes, arcs, tuple(edges), legend=legend), names])


def _table(factor: Factor, prefix: str = "") -> Grid:
    grid = factor.grid()
    cut = f", {len(grid.rows):,} of {quantity(factor.cells)} rows" if len(grid.rows) < factor.cells else ""
    return Grid(grid.headers, grid.rows, prefix + factor.symbol.written(HTML) + cut)
