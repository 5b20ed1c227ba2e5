"""`bnstudio compare`: saved cases side by side."""

import click

import bnstudio as bn
from bnstudio.cli.options import json_option, load_model, print_json


@click.command(short_help="Compare the beliefs under the saved cases.")
@click.argument("file")
@click.argument("nodes", nargs=-1, metavar="[NODE]...")
@click.option("--case", "cases", multiple=True, metavar="NAME", help="Compare only these cases.")
@json_option
def command(file: str, nodes: tuple[str, ...], cases: tuple[str, ...], as_json: bool) -> None:
    """Print the beliefs of the nodes, or of all nodes, with a column for each case saved with the model."""
    comparison = bn.compare_cases(load_model(file), nodes or None, cases or None)
    if as_json:
        print_json({case: None if each is None else dict(each) for case, each in comparison.beliefs.items()})
    else:
        click.echo(comparison)
