"""bnstudio fit"""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.data_options import fit_options, given, mapping_options, print_fit, progress_line, take_mapping
from bnstudio.cli.options import check_output, json_option, load_model, tell


@click.command("fit")
@click.argument("file")
@click.argument("data")
@click.option("-o", "--output", metavar="OUT", help="Where to save the fitted model. Without it, only report.")
@click.option("--keep", multiple=True, metavar="NODE", help="Leave this table alone, as if it were locked.")
@click.option("--details", is_flag=True, help="Also print each table's counts and changes.")
@fit_options
@mapping_options
@json_option
def command(
    file: str, data: str, output: str | None, keep: tuple[str, ...], details: bool, as_json: bool, **options: Any
) -> None:
    """Fit a model's tables to data.

    DATA is a CSV, TSV, Excel or Parquet file with a column for each node. Blanks and missing columns bring EM.
    """
    from bnstudio.formats.io import format_of

    check_output(output, format_of, data)
    net = load_model(file, output)
    with progress_line():
        mapping = take_mapping(net, data, options)
        report = bn.fit_report(net, mapping, keep=keep, **given(options))
    if output:
        tell(bn.save(report.network, output))
    print_fit(report, as_json, details)
    if not output:
        tell(["Nothing was saved: give -o OUT to keep the fit."])
