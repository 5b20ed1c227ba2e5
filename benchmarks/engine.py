"""Exact inference beside pyAgrum, pgmpy and toulbar2: `scripts/bench engine [NETWORK]... [--row ROW]...`.

Findings are drawn from each network, and are new in every run unless --seed is given. A peer with several settings is
run in each and credited with its best. A tool that passes a cap is named as such, and left out of the means.
"""

import multiprocessing
import os
import platform
import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import click
import numpy as np

import bnstudio as bn
from benchmarks import engine_families, engine_tools, networks
from benchmarks.engine_tools import Job, Sample
from benchmarks.harness import Outcome, capped, print_table, timed
from bnstudio.inference.sampling import forward_sample

ROWS = ("click", "first", "mpe", "query", "edit", "memory", "ball")
CLICKS, QUESTIONS, FRAME_SECONDS = 10, 5, 0.016
# Each comparison: its row, title, peer and target.
COMPARISONS = (
    ("click", "One more finding, then every posterior", "pyAgrum", "25x, and 2x on each"),
    ("first", "From a loaded network to the first beliefs", "pyAgrum", "2x"),
    ("mpe", "MPE on a compiled engine", "toulbar2", "2x"),
    ("query", "One posterior by bn.query", "pgmpy", "3x"),
    ("query", "One posterior by bn.query", "pyAgrum", "1x"),
)


@dataclass(frozen=True)
class Measured:
    """One tool's samples for one row on one network."""

    samples: Sequence[Sample] = ()
    failure: str = ""

    @property
    def median(self) -> float:
        return statistics.median(sample.figure for sample in self.samples) if self.samples else np.inf

    def __str__(self) -> str:
        return f"{milliseconds(self.median)}" if self.samples else self.failure


Results = dict[tuple[str, str], Measured]  # by tool and row


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.3g}" if seconds < 0.1 else f"{1000 * seconds:,.0f}"


def make_job(name: str, seed: int) -> Job:
    net = networks.load(name) if name in networks.NAMES else engine_families.generate(name, seed)
    rng, worlds = np.random.default_rng(seed), forward_sample(net, QUESTIONS + 1, seed=seed)

    def drawn(world: int, count: int) -> list[tuple[str, str]]:
        return [(n, net.nodes[n].states[worlds[n][world]]) for n in rng.permutation(list(net.nodes))[:count].tolist()]

    asked = [drawn(world, 1 + min(CLICKS, len(net.nodes) // 3)) for world in range(QUESTIONS)]
    return Job(net, drawn(-1, min(CLICKS, len(net.nodes) - 1)), [(some[0][0], dict(some[1:])) for some in asked])


def measure(job: Job, rows: set[str], cap: float) -> Results:
    results: Results = defaultdict(Measured)
    needed = {"click": len(job.findings), "edit": len(job.findings), "mpe": QUESTIONS, "query": QUESTIONS}

    def record(tool: str, outcome: Outcome, *own_rows: str) -> None:
        for row in own_rows:
            samples = [sample for sample in outcome.values if sample.row == row]
            complete = not outcome.failure or len(samples) >= needed.get(row, 1)
            measured = Measured(samples if complete else (), outcome.failure)
            results[tool, row] = min(measured, results[tool, row], key=lambda each: each.median)

    def run_peer(tool: str, own_rows: Sequence[str], work: object, *settings: object) -> None:
        for setting in [(value,) for value in settings] or [()]:
            if rows.intersection(own_rows):
                outcome = capped(work, job, *setting, seconds=cap, start="forkserver")
                record(tool, outcome, *own_rows)
                if outcome.failure:
                    break

    record("bnstudio", capped(engine_tools.bnstudio_work, job, rows, seconds=60), *ROWS)
    run_peer("pyAgrum", ["first", "click"], engine_tools.lazy_propagation, *sorted({1, os.cpu_count() or 1}))
    run_peer("pyAgrum", ["query"], engine_tools.pyagrum_elimination)
    run_peer("pgmpy", ["query"], engine_tools.pgmpy_elimination)
    run_peer("toulbar2", ["mpe"], engine_tools.toulbar2, 0, 1)
    return results


def disagreement(ours: Measured, theirs: Measured) -> float:
    pairs = zip(ours.samples, theirs.samples, strict=False)
    return max(float(np.max(np.abs(a.answer - b.answer))) for a, b in pairs)


def report(results: dict[str, Results], rows: set[str]) -> bool:
    """Print the tables. Returns whether all answers agree."""
    summary, agreed = [], True
    for row, title, peer, target in COMPARISONS:
        if row not in rows:
            continue
        lines, ratios = [], {}
        for name, measured in results.items():
            ours, theirs = measured["bnstudio", row], measured[peer, row]
            lines.append([name, str(ours), str(theirs), "", ""])
            if ours.samples and theirs.samples:
                ratios[name], gap = theirs.median / ours.median, disagreement(ours, theirs)
                same = gap < (1e-6 if row == "mpe" else 1e-9)
                lines[-1][-2:] = f"{ratios[name]:.3g}x", "agree" if same else f"DIFFER by {gap:.2g}"
                agreed &= same
        print_table(f"{title} (median, ms)", ["network", "bnstudio", peer, "speed-up", "answers"], lines)
        for group, names in (("standard", networks.NAMES), ("generated", ratios.keys() - networks.NAMES)):
            if some := {name: ratios[name] for name in sorted(names) if name in ratios}:
                worst = min(some, key=some.__getitem__)
                found = f"{statistics.geometric_mean(some.values()):.3g}x; least {some[worst]:.3g}x ({worst})"
                summary.append([f"{title}, against {peer}", f"{len(some)} {group}", found, target])

    own = {name: {row: measured["bnstudio", row] for row in ROWS} for name, measured in results.items()}
    if "click" in rows and (clicks := [own[name]["click"].median for name in own if name in networks.NAMES]):
        found = f"{sum(seconds < FRAME_SECONDS for seconds in clicks)}; slowest {milliseconds(max(clicks))} ms"
        summary.append(["Clicks within a 16 ms frame", f"{len(clicks)} standard", found, "21 of 24; 100 ms"])
    if "edit" in rows:
        costs = {name: each["edit"].median / each["click"].median for name, each in own.items()}
        lines = [[name, str(own[name]["edit"]), str(own[name]["click"]), f"{costs[name]:.2g}x"] for name in own]
        print_table("Editing one table, then every posterior (median, ms)", ["network", "edit", "click", "cost"], lines)
        worst = max(costs, key=costs.__getitem__)
        summary.append(["An edit against a click", str(len(costs)), f"at most {costs[worst]:.2g}x ({worst})", "3x"])
    if "memory" in rows:
        lines = [[name, f"{each['memory'].median / 2**30:.2f}"] for name, each in own.items()]
        print_table("Peak memory (GB; targets: munin 0.5, munin1 2, link 1)", ["network", "whole process"], lines)
    print_table("Summary (geometric means)", ["work", "networks", "found", "target"], summary)
    return agreed


def report_ball(seed: int) -> None:
    lines = []
    for name in ("munin", "chain-10000", "chain-100000", "grid-100", "grid-316"):
        net = networks.load(name) if name in networks.NAMES else engine_families.generate(name, seed)
        rng, names, times = np.random.default_rng(seed), list(net.nodes), []
        for _ in range(QUESTIONS):
            # From the first node, with findings among the last, the ball has to cross the whole network.
            observed = rng.choice(names[-100:], CLICKS, replace=False).tolist()
            times.append(timed(bn.bayes_ball, net, net.dag.order[:1], observed)[0])
        seconds = statistics.median(times)
        lines.append([name, f"{len(names):,}", milliseconds(seconds), f"{1e6 * seconds / len(names):.2g}"])
    print_table("Bayes-Ball (targets: linear, and munin 2 ms)", ["network", "nodes", "ms", "µs a node"], lines)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, metavar="[NETWORK]...")
@click.option("--row", "rows", type=click.Choice(ROWS), multiple=True, default=ROWS, help="What to measure.")
@click.option("--seed", type=int, help="Repeat the findings of an earlier run.")
@click.option("--cap", default=3.0, show_default=True, help="Seconds that a peer may take for one answer.")
def main(names: tuple[str, ...], rows: tuple[str, ...], seed: int | None, cap: float) -> None:
    for name in names:
        family, _, size = name.partition("-")
        if name not in networks.NAMES and not (family in engine_families.FAMILIES and size.isdigit()):
            raise click.BadParameter(f"{name!r} is none of {', '.join(networks.NAMES + engine_families.NAMES)}.")
    seed = int(np.random.default_rng().integers(10**6)) if seed is None else seed
    print(f"Seed {seed}; {os.cpu_count()} cores; {platform.machine()}; Python {platform.python_version()}")
    os.environ["PYTHONWARNINGS"] = "ignore::FutureWarning"  # pgmpy's, on import
    multiprocessing.set_forkserver_preload(["benchmarks.engine_tools", "pyagrum", "pgmpy.inference", "pytoulbar2"])
    agreed, results = True, {}
    if on_networks := set(rows) - {"ball"}:
        for name in names or networks.NAMES + engine_families.NAMES:
            click.echo(f"{name} ...", err=True)
            results[name] = measure(make_job(name, seed), on_networks, cap)
        agreed = report(results, on_networks)
    if "ball" in rows:
        report_ball(seed)
    if not agreed:
        raise click.ClickException("Some answers differ.")


if __name__ == "__main__":
    main()
