"""bnstudio sample"""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.data_options import write_table
from bnstudio.cli.options import check_output, evidence_options, json_option, load_model, read_evidence


@click.command("sample")
@click.argument("file")
@click.option("-n", "--rows", type=click.IntRange(0), required=True, metavar="ROWS", help="How many to draw.")
@click.option("-o", "--output", metavar="OUT", help="A .csv, .tsv, .xlsx or .parquet file. Without it, print CSV.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The same seed gives the same rows.")
@click.option("--blanks", type=float, default=0.0, metavar="SHARE", help="The share of cells to blank, such as 0.15.")
@evidence_options
@json_option
def command(file: str, rows: int, output: str | None, seed: int, blanks: float, as_json: bool, **findings: Any) -> None:
    """Draw random cases from a model, given any findings."""
    from bnstudio.learning.writing import table_format

    check_output(output, table_format)
    net = load_model(file, output)
    write_table(bn.sample(net, rows, read_evidence(net, **findings), seed=seed, blanks=blanks), output, as_json)
