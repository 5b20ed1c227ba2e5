"""`bnstudio map`: the most probable states, and their runners-up."""

from typing import TYPE_CHECKING, Any

import click

import bnstudio as bn
from bnstudio.cli.elimination_options import derivation_json, elimination_options, print_derivation, read_order
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence

if TYPE_CHECKING:
    from bnstudio.inference.results import Explanation


@click.command(short_help="Print the most probable states of some nodes, or of all.")
@click.argument("file")
@click.argument("nodes", nargs=-1, metavar="[NODE]...")
@evidence_options
@click.option("--top", type=click.IntRange(1), metavar="K", help="Print the K most probable assignments.")
@click.option("--method", type=click.Choice(["max-sum", "max-product"]), default="max-sum", show_default=True)
@elimination_options
@click.option("--compare", is_flag=True, help="Set the MPE, the marginal MAP and the likeliest states side by side.")
@json_option
def command(
    file: str,
    nodes: tuple[str, ...],
    top: int | None,
    method: str,
    order: tuple[str, ...],
    prune: bool,
    explain: bool,
    style: str | None,
    compare: bool,
    as_json: bool,
    **findings: Any,
) -> None:
    """Print the marginal MAP of the NODEs or, if none is named, the most probable explanation (MPE)."""
    from bnstudio.analysis.map_comparison import compare_map, ranking_grid

    net = load_model(file)
    question = (net, nodes or None, read_evidence(net, **findings))
    how: dict[str, Any] = {"order": read_order(net, order), "method": method, "prune": prune}
    derivation = bn.derive(*question, **how) if explain or style else None
    if derivation and not as_json and print_derivation(derivation, style) and not (top or compare):
        return
    comparison = compare_map(*question, **how) if compare else None
    ranked = [comparison.answers["marginal MAP"]] if comparison and not top else bn.map_top(*question, top or 1, **how)

    if as_json:
        data = _explanation_json(ranked[0]) | {"log_evidence": ranked[0].log_evidence}
        if top:
            data["top"] = list(map(_explanation_json, ranked))
        if comparison:
            data["comparison"] = {name: _explanation_json(answer) for name, answer in comparison.answers.items()}
        print_json(data | ({"derivation": derivation_json(derivation)} if derivation else {}))
    else:
        sections = [ranking_grid(ranked).text() if top else None, comparison] if top or comparison else ranked
        click.echo("\n\n".join(str(section) for section in sections if section))


def _explanation_json(explanation: "Explanation") -> dict[str, Any]:
    return {key: getattr(explanation, key) for key in ("assignment", "probability", "log_probability", "log_joint")}
