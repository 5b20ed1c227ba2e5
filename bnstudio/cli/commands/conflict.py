"""`bnstudio conflict`: whether findings fit together."""

from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence


@click.command(short_help="Explain impossible findings, or measure how far they are at odds.")
@click.argument("file")
@evidence_options
@json_option
def command(file: str, as_json: bool, **evidence: Any) -> None:
    """If the findings are impossible, print a minimal set of them that conflict and the tables that cause it.

    Otherwise print Jensen's conflict measure, which is above 0 for findings that are at odds.
    """
    net = load_model(file)
    findings = read_evidence(net, **evidence)
    if not findings:
        raise bn.EvidenceError("There are no findings to examine. Give some with -e, --case or --saved.")
    engine = bn.Engine(net)
    data: dict[str, Any]
    result: object
    if conflict := bn.explain_conflict(engine, findings):
        result, data = conflict, {"possible": False, "findings": list(conflict.findings), "tables": conflict.tables}
    else:
        result = measure = bn.conflict_measure(engine, findings)
        data = {"possible": True, "measure": measure.value, "log_evidence": measure.log_evidence}
    if as_json:
        print_json(data)
    else:
        click.echo(result)
