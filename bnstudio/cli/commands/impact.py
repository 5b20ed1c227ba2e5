"""`bnstudio impact`: what drove a belief."""

import dataclasses
from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence


@click.command(short_help="Rank the findings by how much each moves a belief.")
@click.argument("file")
@click.argument("target")
@click.argument("state", required=False)
@evidence_options
@json_option
def command(file: str, target: str, state: str | None, as_json: bool, **evidence: Any) -> None:
    """For each finding, print P(TARGET = STATE) without it, and its weight of evidence in bits.

    STATE is by default the likeliest.
    """
    net = load_model(file)
    result = bn.finding_impact(net, target, state, read_evidence(net, **evidence))
    if as_json:
        impacts = list(map(dataclasses.asdict, result.impacts))
        print_json({"target": target, "state": result.state, "belief": result.belief, "impacts": impacts})
    else:
        click.echo(result)
