"""`bnstudio strength`: how much each arc carries."""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence


@click.command(short_help="Rank the arcs by strength of influence.")
@click.argument("file")
@evidence_options
@json_option
def command(file: str, as_json: bool, **evidence: Any) -> None:
    """For each arc, print how far the parent can move the probability of a state of the child, from 0 to 1."""
    net = load_model(file)
    result = bn.arc_strengths(net, read_evidence(net, **evidence))
    if as_json:
        grid = result.grid()
        print_json([dict(zip(grid.headers, row, strict=True)) for row in grid.rows])
    else:
        click.echo(result)
