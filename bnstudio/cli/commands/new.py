"""bnstudio new"""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli import data_options
from bnstudio.cli.options import check_output, json_option, tell


@click.command("new")
@click.argument("data")
@click.option("-o", "--output", metavar="OUT", help="Where to save the model. Without it, only report.")
@click.option("-t", "--target", metavar="COLUMN", help="The class.")
@click.option(
    "--structure",
    type=click.Choice(["none", "naive", "tan"]),
    help="No arcs, naive Bayes (the default with a target), or tree-augmented naive Bayes.",
)
@click.option("--use", multiple=True, metavar="COLUMN", help="Use only these columns and the target.")
@click.option(
    "--cut",
    multiple=True,
    metavar="[COLUMN=]HOW",
    help="How to cut numbers: frequency:5 (the default), width:5, whole, points such as 18,65, or categories.",
)
@click.option("--details", is_flag=True, help="Also print each table and its counts.")
@data_options.fit_options
@data_options.reading_options
@json_option
def command(
    data: str,
    output: str | None,
    target: str | None,
    use: tuple[str, ...],
    cut: tuple[str, ...],
    details: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Make a model from a data file, with a node for each column."""
    from bnstudio.editor.layout import with_positions
    from bnstudio.formats.io import format_of
    from bnstudio.learning.structure import new_network_report

    check_output(output, format_of, data)
    cuts = {column.strip(): how for column, _, how in (text.rpartition("=") for text in cut)}
    default_cut = cuts.pop("", None)
    with data_options.progress_line():
        table = data_options.take_table(data, [*filter(None, [target]), *use, *cuts], options)
        values = data_options.take_values(table.columns, options)
        report = new_network_report(
            table,
            target,
            columns=use or None,
            cuts=cuts,
            default_cut=default_cut,
            values=values,
            **data_options.given(options),
        )
    if output:
        tell(bn.save(with_positions(report.network), output))
    data_options.print_fit(report, as_json, details)
    if not output:
        tell(["Nothing was saved: give -o OUT to keep the model."])
