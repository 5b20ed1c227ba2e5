"""`bnstudio next`: what to observe next."""

import dataclasses
from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence


@click.command(short_help="Rank the nodes by what observing each would tell about a target.")
@click.argument("file")
@click.argument("target")
@click.argument("candidates", nargs=-1, metavar="[CANDIDATE]...")
@evidence_options
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many nodes to list.")
@json_option
def command(file: str, target: str, candidates: tuple[str, ...], top: int, as_json: bool, **evidence: Any) -> None:
    """Rank the unobserved nodes, or the candidates, by mutual information with TARGET, and show each outcome."""
    net = load_model(file)
    ranking = bn.rank_observations(net, target, read_evidence(net, **evidence), candidates or None)
    best = list(ranking.bits)[:top]
    if as_json:
        nodes = [
            {
                "node": name,
                "bits": ranking.bits[name],
                "outcomes": list(map(dataclasses.asdict, ranking.outcomes(name))),
            }
            for name in best
        ]
        print_json({"target": target, "belief": ranking.belief, "entropy": ranking.entropy, "ranking": nodes})
        return
    click.echo(ranking.grid(top).text())
    if (outcomes := ranking.outcome_grid(best)).rows:
        click.echo(f"\n{outcomes.text()}")
