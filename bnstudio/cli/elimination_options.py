"""What `query` and `map` share: the choice of order, and printing a derivation."""

from typing import TYPE_CHECKING, Any

import click

from bnstudio.cli.options import F

if TYPE_CHECKING:
    from bnstudio.analysis.derivation import Derivation
    from bnstudio.model.network import Network


def elimination_options(command: F) -> F:
    """Adds the parameters `order` (for `read_order`), `prune`, `explain` and `style`."""
    for option in (
        click.option(
            "--format",
            "style",
            type=click.Choice(["text", "markdown", "latex"]),
            help="Explain in this format. Implies --explain.",
        ),
        click.option("--explain", is_flag=True, help="Print the elimination step by step."),
        click.option("--no-prune", "prune", is_flag=True, flag_value=False, default=True, help="Keep every table."),
        click.option(
            "--order",
            multiple=True,
            metavar="ORDER",
            help="auto (the default), min-fill, min-neighbors, min-weight, weighted-min-fill, search, or NODE,NODE,...",
        ),
    ):
        command = option(command)
    return command


def read_order(net: "Network", texts: tuple[str, ...]) -> str | list[str]:
    """A strategy's name, or a list of nodes. A node with a comma in its name takes an --order of its own."""
    if not texts:
        return "auto"
    if len(texts) == 1 and "," not in texts[0] and texts[0] not in net.nodes:
        return texts[0]
    pieces = [piece for text in texts for piece in ([text] if text in net.nodes else text.split(","))]
    return [piece if piece in net.nodes else piece.strip() for piece in pieces if piece.strip()]


def print_derivation(derivation: "Derivation", style: str | None) -> bool:
    """Returns whether it ended with the answer. Impossible findings are an error here as elsewhere."""
    writers = {"markdown": derivation.markdown, "latex": derivation.latex}
    click.echo(writers.get(style or "", derivation.text)().rstrip("\n") + "\n")
    return derivation.obstacle is None and derivation.result is not None


def derivation_json(derivation: "Derivation") -> dict[str, Any]:
    plan = derivation.plan
    return {
        "targets": plan.question.targets,
        "method": derivation.method,
        **{key: getattr(plan, key) for key in ("order", "pruned", "width", "largest_factor", "operations", "memory")},
        "steps": [
            {
                "variable": step.variable,
                "operation": step.operation,
                "formula": str(step.formula),
                "inputs": [factor.variables for factor in step.inputs],
                "output": step.output.variables,
                "fill_edges": step.fill_edges,
            }
            for step in (*derivation.steps, derivation.last)
        ],
    }
