"""`bnstudio check`: a model's problems, and the tests that are saved with it."""

import dataclasses

import click

import bnstudio as bn
from bnstudio.cli.options import json_option, load_model, print_json


@click.command(short_help="List a model's problems and failed expectations.")
@click.argument("file")
@json_option
def command(file: str, as_json: bool) -> int:
    """List a model's problems, and check the expectations saved with its cases.

    The exit status is 1 if a problem blocks inference or an expectation fails. Rows that await review do not fail.
    """
    from bnstudio.display import counted

    net = load_model(file)
    problems = bn.problems(net)
    blocking = sum(problem.blocks_inference for problem in problems)
    checks = () if blocking else bn.check_expectations(net).checks
    failures = [check for check in checks if not check.passed]
    status = 1 if blocking or failures else 0
    if as_json:
        print_json(
            {
                "ok": not status,
                "problems": list(map(dataclasses.asdict, problems)),
                "expectations": [{**vars(check), "expectation": str(check.expectation)} for check in checks],
            }
        )
        return status

    for problem in problems:
        click.echo(f"{'error' if problem.blocks_inference else 'warning'}: {problem}")
    for failure in failures:
        click.echo(f"failed: {failure}")
    summary = f"{counted(len(net.nodes), 'node')}, {counted(blocking, 'error')}, "
    summary += f"{counted(len(problems) - blocking, 'warning')}."
    if checks:
        summary += f" {len(checks) - len(failures):,} of {counted(len(checks), 'expectation')} met."
    elif any(case.expectations for case in net.cases):
        summary += " The expectations cannot be checked until the errors are fixed."
    click.echo(summary)
    return status
