"""`bnstudio query`: posteriors, exact unless sampling is asked for."""

import dataclasses
import math
from typing import TYPE_CHECKING, Any

import click

import bnstudio as bn
from bnstudio.cli.elimination_options import derivation_json, elimination_options, print_derivation, read_order
from bnstudio.cli.options import evidence_options, json_option, load_model, print_json, read_evidence
from bnstudio.display import listed, quantity

if TYPE_CHECKING:
    from bnstudio.inference.results import Beliefs, Posterior
    from bnstudio.inference.sampling import ApproximateBeliefs

_MOST_JOINT_ROWS = 2**20


@click.command(short_help="Print the posterior of some nodes, or of all.")
@click.argument("file")
@click.argument("nodes", nargs=-1, metavar="[NODE]...")
@evidence_options
@click.option("--joint", is_flag=True, help="Print one table over all the nodes named.")
@elimination_options
@click.option("--approximate", is_flag=True, help="Estimate by sampling, and give the standard errors.")
@click.option("--samples", type=click.IntRange(1), metavar="N", help="With --approximate; by default 100,000.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="With --approximate; by default 0.")
@json_option
def command(
    file: str,
    nodes: tuple[str, ...],
    joint: bool,
    order: tuple[str, ...],
    prune: bool,
    explain: bool,
    style: str | None,
    approximate: bool,
    samples: int | None,
    seed: int | None,
    as_json: bool,
    **findings: Any,
) -> None:
    """Print P(NODE | findings) for each NODE, or for every node if none is named."""
    from bnstudio.inference.marginals import marginals

    explain = explain or style is not None
    sampling = {key: value for key, value in (("samples", samples), ("seed", seed)) if value is not None}
    if approximate and (joint or order or explain or not prune):
        raise click.UsageError("--approximate does not go with --joint, --order, --no-prune or --explain.")
    if sampling and not approximate:
        raise click.UsageError(f"--{min(sampling)} needs --approximate.")
    if (joint or explain) and not nodes:
        raise click.UsageError(f"Name the nodes for {'--joint' if joint else '--explain'}.")

    net = load_model(file)
    evidence, names = read_evidence(net, **findings), net.checked_names(nodes)
    if approximate:
        estimate = bn.approximate_beliefs(net, evidence, targets=names or None, **sampling)
        if as_json:
            print_json(_estimate_json(estimate))
        else:
            click.echo(estimate)
        return

    how: dict[str, Any] = {"order": read_order(net, order), "prune": prune}
    questions = [names] if joint else [(name,) for name in names]
    derivations = [bn.derive(net, targets, evidence, **how) for targets in questions] if explain else []
    explained = {"derivations": list(map(derivation_json, derivations))} if explain and as_json else {}
    if explain and not as_json:
        answered = [print_derivation(derivation, style) for derivation in derivations]
        if all(answered):
            return
    if joint:
        if (rows := math.prod(len(net.nodes[name].states) for name in names)) > _MOST_JOINT_ROWS:
            raise bn.TooLarge(
                f"The joint table has {quantity(rows)} rows, and at most {_MOST_JOINT_ROWS:,} are printed."
            )
        posterior = bn.query(net, names, evidence, **how)
        if as_json:
            print_json(_joint_json(posterior) | explained)
        else:
            click.echo(posterior)
        return

    beliefs, too_large = marginals(net, names or None, evidence, **how)
    missing = [name for name in names or net.nodes if name not in beliefs]
    if as_json:
        print_json(_beliefs_json(beliefs) | ({"too_large": missing} if missing else {}) | explained)
    elif beliefs or not missing:
        _print_beliefs(beliefs)
    if missing:
        raise bn.TooLarge(f"No exact answer for {listed(missing, 6)}. {too_large} Add --approximate to sample instead.")


def _print_beliefs(beliefs: "Beliefs") -> None:
    grid = beliefs.grid()
    click.echo((dataclasses.replace(grid, caption="") if math.isnan(beliefs.log_evidence) else grid).text())


def _beliefs_json(beliefs: "Beliefs") -> dict[str, Any]:
    return {"approximate": False, "log_evidence": beliefs.log_evidence, "beliefs": dict(beliefs)}


def _estimate_json(estimate: "ApproximateBeliefs") -> dict[str, Any]:
    figures = {key: getattr(estimate, key) for key in ("error", "samples", "effective_samples")}
    errors = {n: dict(zip(estimate[n], estimate.errors[s].tolist(), strict=True)) for n, s in estimate.spans.items()}
    return _beliefs_json(estimate) | {"approximate": True, **figures, "errors": errors}


def _joint_json(posterior: "Posterior") -> dict[str, Any]:
    cells = [{"states": states, "probability": probability} for *states, probability in posterior.grid().rows]
    return {"approximate": False, "targets": posterior.targets, "joint": cells}
