"""Arguments and output that the commands share."""

import json
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import bnstudio as bn

if TYPE_CHECKING:
    from bnstudio.model.findings import Findings

F = TypeVar("F", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def evidence_options(command: F) -> F:
    """Adds the parameters `findings`, `interventions`, `case` and `saved`, all of them for `read_evidence`."""
    for option in (
        click.option("--saved", is_flag=True, help="Start from the findings saved with the model."),
        click.option("--case", metavar="NAME", help="Start from the findings of a saved case."),
        click.option("--do", "interventions", multiple=True, metavar="NODE=STATE", help="An intervention."),
        click.option(
            "-e",
            "--evidence",
            "findings",
            multiple=True,
            metavar="FINDING",
            help="NODE=STATE observes, NODE!=STATE rules out, and NODE~4:1 gives a likelihood in state order.",
        ),
    ):
        command = option(command)
    return command


def load_model(path: str, output: str | None = None, **options: Any) -> "bn.Network":
    """Read a model, and tell on standard error what the import left out.

    Only a native file may be its own `output`, since no other is written back with all that it holds.
    """
    from bnstudio.files import suffix_of

    loaded = bn.read(path, **options)
    if output and not (loaded.format == "json" and suffix_of(output) == ".json"):
        _refuse_to_replace("the model", path, output)
    tell(loaded.notices)
    return loaded.network


def check_output(output: str | None, format_of: Callable[[str], object], data: str | None = None) -> None:
    """Before any long work: the name must give a format, lie in a folder that exists, and not be the data's."""
    if output:
        format_of(output)
        if not Path(output).parent.is_dir():
            raise bn.FileError(f"Cannot write {output}: there is no folder {Path(output).parent}.")
        if data:
            _refuse_to_replace("the data", data, output)


def _refuse_to_replace(what: str, source: str, output: str) -> None:
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise click.UsageError(f"The output would replace {what}, {source}. Give it another name.")


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        click.echo(f"note: {notice}", err=True)


def read_evidence(
    net: "bn.Network",
    findings: Iterable[str] = (),
    interventions: Iterable[str] = (),
    case: str | None = None,
    saved: bool = False,
) -> "Findings":
    from bnstudio.errors import did_you_mean

    start = dict(net.evidence) if saved else {}
    if case is not None:
        cases = {each.name: each for each in net.cases}
        if case not in cases:
            raise bn.EvidenceError(f"The model has no case '{case}'.{did_you_mean(case, cases)}")
        start |= cases[case].evidence
    given: dict[str, Any] = {}
    for text, intervene in [*((text, False) for text in findings), *((text, True) for text in interventions)]:
        name, finding = _parse_finding(net, text, intervene)
        if isinstance(finding, set) and isinstance(given.get(name), set):
            finding &= given[name]
        elif given.get(name, finding) != finding:
            raise bn.EvidenceError(f"'{name}' is given two different findings.")
        given[name] = finding
    return net.checked_findings(start | given)


def _parse_finding(net: "bn.Network", text: str, intervene: bool) -> tuple[str, Any]:
    signs = ("=",) if intervene else ("!=", "=", "~")
    # Names and states may hold the signs themselves, as in Age=>=65, so every place is tried.
    splits = [(text[:at], s, text[at + len(s) :]) for at in range(len(text)) for s in signs if text.startswith(s, at)]
    if not splits:
        raise bn.EvidenceError(f"Write a finding as NODE=STATE, not '{text}'.")
    name, sign, value = next((s for s in splits if s[0] in net.nodes or s[0].strip() in net.nodes), splits[0])
    node = net.node(name if name in net.nodes else name.strip())
    value = value if value in node.states else value.strip()
    if sign == "=":
        return node.name, bn.do(value) if intervene else value
    if sign == "!=":
        return node.name, set(node.states) - {node.states[node.index(value)]}
    try:
        return node.name, dict(zip(node.states, map(float, value.split(":")), strict=True))
    except ValueError:
        message = f"The likelihood on '{node.name}' needs one number for each of {':'.join(node.states)}."
        raise bn.EvidenceError(message) from None


def print_json(value: object) -> None:
    """Print strict JSON, in which an infinite or undefined number is null."""
    click.echo(json.dumps(_finite(value), indent=2, ensure_ascii=False))


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
