"""`bnstudio convert`: a model from one format to another."""

from typing import Literal

import click

import bnstudio as bn
from bnstudio.cli.options import check_output, load_model, tell


@click.command(short_help="Convert a model to another format, a picture, a report or a workbook.")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option("--tables", metavar="BOOK.xlsx", help="Take the tables from this workbook, and print what changes.")
@click.option(
    "--uai-order",
    type=click.Choice(["standard", "agrum"]),
    help="How a UAI file's tables run: the last parent fastest (standard) or the first (agrum).",
)
def command(source: str, target: str, tables: str | None, uai_order: Literal["standard", "agrum"] | None) -> None:
    """Read IN, whatever its format, and write OUT in the format that its suffix names.

    \b
    Models:   .json .bif .xmlbif .net .xdsl .dne .uai (also with .gz)
    Pictures: .dot .tex (for .svg, .png and .pdf, see render)
    Others:   .html (a report), .xlsx (all tables, to fill in)
    """
    from bnstudio.editor.layout import with_positions
    from bnstudio.formats.io import format_of

    check_output(target, format_of, tables)
    net = load_model(source, target, uai_order=uai_order)
    if tables is not None:
        filled = bn.read_workbook(net, tables)
        tell(filled.notices)
        click.echo(filled)
        net = filled.network
    tell(bn.save(with_positions(net) if format_of(target).holds_positions else net, target))
