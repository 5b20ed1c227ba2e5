"""bnstudio predict"""

from typing import Any

import click

from bnstudio.cli.data_options import mapping_options, progress_line, take_mapping, write_table
from bnstudio.cli.options import check_output, json_option, load_model, tell


@click.command("predict")
@click.argument("file")
@click.argument("data")
@click.option("-t", "--target", "targets", multiple=True, required=True, metavar="NODE", help="A node to predict.")
@click.option("-o", "--output", metavar="OUT", help="A .csv, .tsv, .xlsx or .parquet file. Without it, print CSV.")
@mapping_options
@json_option
def command(file: str, data: str, targets: tuple[str, ...], output: str | None, as_json: bool, **options: Any) -> None:
    """Classify each row of a data file.

    Adds the joint MAP of the targets, and each one's probabilities, to the file's own columns. A row that is
    impossible or unreadable gets its reason in the column "problem".
    """
    from bnstudio.learning.prediction import predict_report
    from bnstudio.learning.writing import table_format

    check_output(output, table_format, data)
    net = load_model(file, output)
    with progress_line():
        prediction = predict_report(net, take_mapping(net, data, options), targets)
    write_table(prediction.frame(), output, as_json)
    tell(prediction.notices)
