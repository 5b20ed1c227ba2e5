"""`bnstudio sensitivity`: which numbers matter."""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence


@click.command(short_help="Rank the table entries by how much each can move a belief.")
@click.argument("file")
@click.argument("target")
@click.argument("state", required=False)
@evidence_options
@click.option("--top", type=click.IntRange(1), default=20, show_default=True, help="How many entries to list.")
@click.option("--spread", type=float, default=0.1, show_default=True, help="How far each entry goes down and up.")
@json_option
def command(file: str, target: str, state: str | None, top: int, spread: float, as_json: bool, **evidence: Any) -> None:
    """Print the entries that P(TARGET = STATE) depends on most, with exact derivatives and ranges.

    STATE is by default the likeliest. Entries that matter and await review come first.
    """
    net = load_model(file)
    result = bn.sensitivity(net, target, state, read_evidence(net, **evidence), top=top, spread=spread)
    if as_json:
        entries = [{"entry": result.describe(entry), **entry._asdict()} for entry in result.entries]
        print_json({"target": target, "state": result.state, "probability": result.probability, "entries": entries})
    else:
        click.echo(result)
