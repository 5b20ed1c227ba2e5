"""`bnstudio ball`: what matters to a query, and why."""

import dataclasses
from typing import Any

import click

import bnstudio as bn
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence, tell


@click.command(short_help="Show which nodes, tables and findings matter to a query.")
@click.argument("file")
@click.argument("nodes", nargs=-1, required=True, metavar="NODE...")
@evidence_options
@click.option("--trace", is_flag=True, help="Print the ball's moves.")
@click.option("--simple", is_flag=True, help="Print the moves of the version without marks, until they repeat.")
@click.option("--why", multiple=True, metavar="NODE", help="Explain why a node matters or does not.")
@click.option("--independent-of", multiple=True, metavar="NODE", help="Check independence of these nodes.")
@click.option("--separate-from", multiple=True, metavar="NODE", help="Find a minimal set that separates from these.")
@click.option("--extract", metavar="OUT", help="Save the requisite part as a model of its own.")
@json_option
def command(
    file: str,
    nodes: tuple[str, ...],
    findings: tuple[str, ...],
    trace: bool,
    simple: bool,
    why: tuple[str, ...],
    independent_of: tuple[str, ...],
    separate_from: tuple[str, ...],
    extract: str | None,
    as_json: bool,
    **evidence: Any,
) -> None:
    """Run Bayes-Ball for P(NODE... | findings). `-e NODE` without a state counts as observed."""
    from pathlib import Path

    from bnstudio.analysis.replay import Replay

    net = load_model(file)
    stateless = [text for text in findings if text in net.nodes or not {"=", "~"} & set(text)]
    stated = read_evidence(net, [text for text in findings if text not in stateless], **evidence)
    observed = {**dict.fromkeys(stateless), **stated}
    result = bn.bayes_ball(net, nodes, observed)

    sets = ("irrelevant", "requisite_nodes", "requisite_observations", "determined")
    data: dict[str, Any] = {"targets": result.targets, **{key: result.in_order(getattr(result, key)) for key in sets}}
    sections = [repr(result)]
    if trace or simple:
        replay = Replay(result, marks=not simple)
        sections.append(repr(replay))
        data["moves"] = [
            {
                **move.visit._asdict(),
                "marked_top": replay.marks and move.marked_top,
                "marked_bottom": replay.marks and move.marked_bottom,
                "rule": replay.sentence(step),
            }
            for step, move in enumerate(replay.moves, 1)
        ]
    if why:
        reasons = {name: result.why(name).reasons for name in why}
        sections += [str(reason) for each in reasons.values() for reason in each]
        data["why"] = {name: list(map(dataclasses.asdict, each)) for name, each in reasons.items()}
    if independent_of:
        answer = bn.independent(net, nodes, independent_of, observed)
        sections.append("\n".join([answer.statement, *map(str, answer.reasons)]))
        data["independence"] = dataclasses.asdict(answer)
    if separate_from:
        data["separating_set"] = separator = bn.separating_set(net, nodes, separate_from, observed)
        sections.append(_separation(separator, f"{', '.join(nodes)} from {', '.join(separate_from)}"))
    if extract:
        if Path(extract).exists() and Path(extract).samefile(file):
            raise bn.FileError(f"The requisite part would replace the whole model in '{file}'. Give it another name.")
        tell(bn.save(bn.requisite_network(net, nodes, observed), extract))

    if as_json:
        print_json(data)
    else:
        click.echo("\n\n".join(sections))


def _separation(separator: tuple[str, ...] | None, sides: str) -> str:
    if separator is None:
        return f"No set of observations separates {sides}."
    if not separator:
        return f"No further observation is needed to separate {sides}."
    return f"Observing {', '.join(separator)} separates {sides}."
