"""A derivation as a document: one outline, written as plain text, Markdown or LaTeX. Users' names stay text in each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from bnstudio import progress
from bnstudio.analysis.derivation_formulas import LATEX, Formula, Symbol, one_line
from bnstudio.display import Cell, Grid, cell_text, counted, latex_text, listed, quantity
from bnstudio.errors import ImpossibleEvidence, TooLarge
from bnstudio.inference.planning import OWN_ORDER
from bnstudio.inference.results import Posterior
from bnstudio.model.findings import describe

if TYPE_CHECKING:
    from bnstudio.analysis.derivation import Derivation, Step

_MOST_TABLES = 12  # in one step
_MOST_RESULT_ROWS = 4096
_MOST_COSTED_VARIABLES = 12


class Heading(NamedTuple):
    text: str
    level: int = 2


class Table(NamedTuple):
    grid: Grid
    symbol: Symbol | None = None  # takes the place of the caption where mathematics can be set


Block = Heading | Formula | Table | str


def outline(derivation: "Derivation", most_rows: int) -> Iterator[Block]:
    yield from _introduction(derivation)
    for step in (*derivation.steps, derivation.last):
        progress.report("Writing the derivation", step.index / len(derivation.plan.buckets))
        yield from _step(step, most_rows)
    if derivation.obstacle is None:
        yield from _conclusion(derivation)


def _introduction(derivation: "Derivation") -> Iterator[Block]:
    plan = derivation.plan
    (net, findings), targets = plan.question.situation, plan.question.targets
    if not plan.question.maximize:
        subject = f"The posterior of {listed(targets) or 'nothing'}"
    elif net.nodes.keys() <= {*targets, *findings.observed}:
        subject = "The most probable explanation"
    else:
        subject = f"The marginal MAP of {listed(targets) or 'nothing'}"
    yield Heading(f"{subject}, by {derivation.method}", 1)
    if derivation.findings:
        described = (describe(net.nodes[name], finding, name) for name, finding in derivation.findings.items())
        yield f"Findings: {'; '.join(described)}."
    if plan.pruned:
        yield f"Left out, since their tables cannot change the answer: {listed(plan.pruned)}."
    source = {OWN_ORDER: "Given order", "search": "Searched order"}.get(plan.strategy, f"Order by {plan.strategy}")
    yield f"{source}: {listed(plan.order, 40) or 'nothing is left to eliminate'}. {plan.summary}."
    if derivation.obstacle:
        yield f"The steps are shown without numbers. {derivation.obstacle}"


def _step(step: "Step", most_rows: int) -> Iterator[Block]:
    derivation = step.derivation
    action = {"sum": f"sum out {step.variable}", "max": f"maximise over {step.variable}"}
    finish = "add up what is left" if derivation.in_logs else "multiply what is left"
    yield Heading(f"Step {step.index + 1}: {action.get(step.operation, finish)}")
    chosen_by_cost = derivation.plan.strategy == derivation.heuristic and step.variable is not None
    if chosen_by_cost and len(derivation.steps) - step.index <= _MOST_COSTED_VARIABLES and len(step.candidates) > 1:
        costs = step.costs()
        yield f"Costs by {derivation.heuristic}: {', '.join(f'{n} {quantity(costs[n])}' for n in step.candidates)}."
    if edges := step.fill_edges:
        yield f"Fill edges: {listed(f'({a}, {b})' for a, b in edges)}."
    yield step.formula
    if derivation.obstacle is None:
        # An earlier step's result has been shown already.
        given = [factor for factor in step.inputs if factor.symbol.number is None and factor.cells <= most_rows]
        yield from (Table(factor.grid(most_rows), factor.symbol) for factor in given[:_MOST_TABLES])
    if derivation.obstacle is None and step.output.cells <= most_rows:
        yield Table(step.output.grid(most_rows), step.output.symbol)
    else:
        yield f"The result has {quantity(step.output.cells)} {'cell' if step.output.cells == 1 else 'cells'}."


def _conclusion(derivation: "Derivation") -> Iterator[Block]:
    try:
        result = derivation.result
    except (ImpossibleEvidence, TooLarge) as error:
        yield from (Heading("Result"), str(error))
        return
    if derivation.traceback:
        rows = [
            (choice.step + 1, listed(map(" = ".join, choice.given.items())), choice.variable, choice.state)
            for choice in derivation.traceback
        ]
        yield from (Heading("Traceback"), Table(Grid(("step", "given", "variable", "best state"), rows)))
    yield Heading("Result, normalised" if isinstance(result, Posterior) else "Result")
    if isinstance(result, Posterior) and result.table.size > _MOST_RESULT_ROWS:
        yield f"The joint posterior has {counted(result.table.size, 'cell')}."
    else:
        yield Table(result.grid())


def as_text(blocks: Iterable[Block]) -> str:
    def written(block: Block) -> str:
        if isinstance(block, Heading):
            return f"{one_line(block.text)}\n{'=-'[block.level - 1] * min(len(block.text), 100)}"
        return block.grid.text() if isinstance(block, Table) else one_line(str(block))

    return "\n\n".join(map(written, blocks))


def as_markdown(blocks: Iterable[Block]) -> str:
    def escaped(text: str) -> str:
        # Also what would start a link of its own accord: "www.", "://" and "@".
        return re.sub(r"[\\`*_\[\]<>#|~&$@]|:(?=\S)|(?<=www)\.", r"\\\g<0>", one_line(text))

    def row(cells: Sequence[Cell]) -> str:
        return f"| {' | '.join(escaped(cell_text(cell)) for cell in cells)} |"

    def written(block: Block) -> str:
        if isinstance(block, Heading):
            return f"{'#' * (block.level + 1)} {escaped(block.text)}"
        if not isinstance(block, Table):
            return ("> " if isinstance(block, Formula) else "") + escaped(str(block))
        grid = block.grid
        lines = [row(grid.headers), "|" + "---|" * len(grid.headers), *map(row, grid.rows)]
        return "\n".join([escaped(grid.caption), "", *lines] if grid.caption else lines)

    return "\n\n".join(map(written, blocks)) + "\n"


def as_latex(blocks: Iterable[Block]) -> str:
    def cell(value: Cell) -> str:
        if isinstance(value, float):
            return (
                "$" + re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", cell_text(value)).replace("inf", r"\infty") + "$"
            )
        return latex_text(cell_text(value))

    def written(block: Block) -> str:
        if isinstance(block, Heading):
            return rf"\{'sub' * block.level}section*{{{latex_text(block.text)}}}"
        if isinstance(block, Formula):
            return rf"\[ {block.latex()} \]"
        if not isinstance(block, Table):
            return latex_text(block)
        grid = block.grid
        header, *rows = (" & ".join(map(cell, cells)) + r" \\" for cells in (grid.headers, *grid.rows))
        caption = f"${block.symbol.written(LATEX)}$" if block.symbol else latex_text(grid.caption)
        table = [rf"\begin{{tabular}}{{{'l' * len(grid.headers)}}}", header, r"\hline", *rows, r"\end{tabular}"]
        return "\n".join([r"\begin{center}", *([caption + r" \\"] if caption else []), *table, r"\end{center}"])

    return "\n\n".join(map(written, blocks)) + "\n"
