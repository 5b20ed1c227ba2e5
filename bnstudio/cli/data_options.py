"""Arguments and output that the commands on data tables share."""

import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import bnstudio as bn
from bnstudio.cli.options import F, print_json, tell

if TYPE_CHECKING:
    import polars as pl

    from bnstudio.learning.mapping import DataMapping
    from bnstudio.learning.report import FitReport
    from bnstudio.learning.table import DataTable

_READING = ("sheet", "header_row", "separator", "decimal")


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def add(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return add


reading_options = _together(
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--header-row", type=click.IntRange(1), metavar="N", help="The row with the column names."),
    click.option("--separator", metavar="CHARACTER", help="What stands between cells; 'tab' for a tab."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option(
        "--value", multiple=True, metavar="NODE:VALUE=STATE", help="Read a value as a state; with no state, as a blank."
    ),
)
mapping_options = _together(
    click.option(
        "--column", multiple=True, metavar="COLUMN=NODE", help="Give a column to a node; with no node, ignore it."
    ),
    reading_options,
)
fit_options = _together(
    click.option(
        "--prior",
        type=click.Choice(["none", "uniform", "current"]),
        help="Plain counts (the default), a uniform prior, or the present tables as the prior.",
    ),
    click.option("--sample-size", type=float, metavar="N", help="How many records the prior is worth in a table row."),
    click.option("--max-iterations", type=click.IntRange(1), metavar="N", help="The limit for EM (default 1000)."),
    click.option("--tolerance", type=float, metavar="GAIN", help="EM stops below this gain a row (default 1e-7)."),
    click.option("--starts", type=click.IntRange(1), metavar="N", help="Random starts for hidden nodes (default 1)."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="For all that is random (default 0)."),
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def take_table(path: str, names: Iterable[str], options: dict[str, Any]) -> "DataTable":
    """Read the data, removing the options for that from `options`."""
    from bnstudio.learning.reading import read_table

    reading = {name: options.pop(name) for name in _READING}
    if reading["separator"] in ("tab", "\\t"):
        reading["separator"] = "\t"
    return read_table(path, names=names, **reading)


def take_mapping(net: "bn.Network", path: str, options: dict[str, Any]) -> "DataMapping":
    """Read and map the data, removing the options for that from `options`."""
    from bnstudio.learning.mapping import expected_names, map_data

    pairs = options.pop("column")
    table = take_table(path, [*expected_names(net), *(text.rpartition("=")[0] for text in pairs)], options)
    columns = (split_pair(text, "=", table.columns, "COLUMN=NODE") for text in pairs)
    values = take_values(net.nodes, options)
    return map_data(net, table, columns={column: name or None for column, name in columns}, values=values)


def take_values(nodes: Collection[str], options: dict[str, Any]) -> dict[str, dict[str, str | None]]:
    values: dict[str, dict[str, str | None]] = {}
    for text in options.pop("value"):
        node, rest = split_pair(text, ":", nodes, "NODE:VALUE=STATE")
        value, state = split_pair(rest, "=", (), "NODE:VALUE=STATE")
        values.setdefault(node, {})[value] = state or None
    return values


def split_pair(text: str, sign: str, known: Collection[str], form: str) -> tuple[str, str]:
    """Names may hold the sign themselves, so the split comes after a known name, or else not inside <= or >=."""
    places = [at for at in range(1, len(text)) if text[at] == sign]
    if not places:
        raise click.UsageError(f"Write {form}, not '{text}'.")
    at = min(places, key=lambda at: (text[:at].strip() not in known, text[at - 1] in "<>"))
    return text[:at].strip(), text[at + 1 :].strip()


@contextmanager
def progress_line() -> Iterator[None]:
    """On a terminal, keep one line of standard error up to date with the work."""
    shown_at = time.monotonic()

    def show(what: str, fraction: float | None) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > 0.2:
            shown_at = time.monotonic()
            line = what if fraction is None else f"{what} ({fraction:.0%})"
            click.echo(f"\r{line[: shutil.get_terminal_size().columns - 1]}\x1b[K", err=True, nl=False)

    if not sys.stderr.isatty():
        yield
        return
    try:
        with bn.Monitor(show):
            yield
    finally:
        click.echo("\r\x1b[K", err=True, nl=False)


def write_table(frame: "pl.DataFrame", output: str | None, as_json: bool = False) -> None:
    """To the file, or else as CSV to standard output."""
    from bnstudio.learning.writing import delimited_bytes, save_table

    if output:
        save_table(frame, output)
    if as_json:
        click.echo(frame.write_json())
    elif not output:
        click.echo(delimited_bytes(frame), nl=False)


def print_fit(report: "FitReport", as_json: bool, details: bool) -> None:

    tell(report.notices)
    if not as_json:
        click.echo("\n\n".join(map(str, [report, *(report.tables.values() if details else ())])))
        return
    tables = {
        name: {
            "states": table.after.states,
            "parents": table.after.parents,
            "counts": table.counts.tolist(),
            "before": table.before.parameters.tolist(),
            "after": table.after.parameters.tolist(),
            "no_data": table.no_data.tolist(),
        }
        for name, table in report.tables.items()
    }
    print_json(
        {
            "rows": report.row_count,
            "rows_used": report.used_row_count,
            "hidden": report.hidden,
            "log_likelihoods": report.log_likelihoods,
            "converged": report.converged,
            "contradictions": [{"nodes": c.nodes, "rows": c.row_numbers.tolist()} for c in report.contradictions],
            "tables": tables,
        }
    )
