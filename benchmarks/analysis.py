"""The analyses, each beside the time of one click: a new finding and then all beliefs.

    scripts/bench analysis [NETWORK]...

pyAgrum, if it is installed, ranks observations in the same way as bnstudio: one propagation for each target state.
It is tried on one thread and on all, with a fresh LazyPropagation each time and with one that it reuses, and is timed
in the quickest of these.
"""

import dataclasses
import importlib.util
import itertools
import math
import os
import statistics
import sys
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

import bnstudio as bn
from benchmarks import networks
from benchmarks.harness import print_table, timed
from bnstudio.model.distributions import Table

NETWORKS = ("alarm", "hepar2", "win95pts", "andes", "pathfinder", "pigs", "munin")
QUESTIONS = 5
FINDINGS = 10
CONFLICT_FINDINGS = 50
HEADERS = (
    "network",
    "click, ms",
    "Bayes-Ball, ms",
    "impact, ms",
    "ranking, ms",
    "÷ (click × states)",
    "pyAgrum ÷ ranking",
    "derivatives, ms",
    "÷ click",
    "arc strengths, ms",
    "conflict, ms",
)

Findings = dict[str, str]
Posteriors = Callable[[Findings, list[str]], list[np.ndarray]]


def median_ms(calls: Iterable[Callable[[], object]]) -> float:
    """After a first call that is not counted, since it may compile."""
    return 1000 * statistics.median([timed(call)[0] for call in calls][1:])


def random_findings(net: bn.Network, rng: np.random.Generator, names: list[str], count: int) -> Findings:
    """Part of one sampled world, so they are possible."""
    world = bn.sample(net, 1, seed=int(rng.integers(2**31))).row(0, named=True)
    return {name: world[name] for name in rng.permutation(names)[:count].tolist()}


def with_conflict(net: bn.Network, rng: np.random.Generator) -> tuple[bn.Network, Findings]:
    """Possible findings, and then one more that they rule out. A zero is put in, since some networks have none."""
    child = net.nodes[str(rng.choice([name for name, node in net.nodes.items() if len(node.parents) > 1]))]
    sampled = random_findings(net, rng, list(net.nodes), len(net.nodes))
    rows = child.rows.copy()
    row = next(r for r in range(child.row_count) if child.row_states(r) == tuple(map(sampled.get, child.parents)))
    rows[row] = [state == sampled[child.name] for state in child.states]
    others = [name for name in sampled if name not in (child.name, *child.parents)]
    names = rng.permutation([*child.parents, *others][: CONFLICT_FINDINGS - 1]).tolist()
    findings = {name: sampled[name] for name in names}
    findings[child.name] = next(state for state in child.states if state != sampled[child.name])
    return net.with_nodes(dataclasses.replace(child, distribution=Table(rows))), findings


def pyagrum_posteriors(net: bn.Network, threads: int, reuse: bool) -> Posteriors:
    import pyagrum

    model = bn.to_pyagrum(net)
    kept = pyagrum.LazyPropagation(model)

    def posteriors(given: Findings, names: list[str]) -> list[np.ndarray]:
        inference = kept if reuse else pyagrum.LazyPropagation(model)
        inference.setNumberOfThreads(threads)
        for node in inference.hardEvidenceNodes():
            if model.variable(node).name() not in given:
                inference.eraseEvidence(node)
        inference.updateEvidence({name: net.nodes[name].index(state) for name, state in given.items()})
        inference.setTargets(set(names))
        inference.makeInference()
        return [inference.posterior(name).toarray() for name in names]

    return posteriors


def pyagrum_ms(engine: bn.Engine, target: str, cases: list[Findings]) -> float:
    """Stops the benchmark if its ranking is not ours."""
    net, trials = engine.net, []
    ours = bn.rank_observations(engine, target, cases[0]).bits
    for threads, reuse in itertools.product({1, os.cpu_count() or 1}, (False, True)):
        rank = partial(rank_with_pyagrum, pyagrum_posteriors(net, threads, reuse), net, target)
        seconds, theirs = timed(rank, cases[0])
        if max(abs(ours[name] - bits) for name, bits in theirs.items()) > 1e-5:
            raise SystemExit(f"The rankings for {target} differ.")
        trials.append((seconds, rank))
    _, best = min(trials, key=lambda trial: trial[0])
    return 1000 * statistics.median(timed(best, findings)[0] for findings in cases[1:])


def rank_with_pyagrum(posteriors: Posteriors, net: bn.Network, target: str, findings: Findings) -> dict[str, float]:
    names = [name for name in net.nodes if name != target and name not in findings]
    (belief,) = posteriors(findings, [target])
    states = [state for state, p in zip(net.nodes[target].states, belief, strict=True) if p]
    given = [posteriors({**findings, target: state}, names) for state in states]
    bits = {}
    for name, conditional in zip(names, map(np.array, zip(*given, strict=True)), strict=True):
        joint = belief[belief > 0, None] * conditional
        ratio = np.divide(conditional, joint.sum(axis=0), out=np.ones_like(joint), where=joint > 0)
        bits[name] = float(np.vdot(joint, np.log2(ratio)))
    return bits


def measure(name: str) -> list[str]:
    net, rng = networks.load(name), np.random.default_rng(0)
    engine = bn.Engine(net)
    # A diagnostician's question: the target is the root with the most descendants, and the findings are leaves.
    roots = [name for name, node in net.nodes.items() if not node.parents]
    target = max(roots, key=lambda root: len(net.dag.descendant_set([root])))
    leaves = [name for name in net.nodes if not net.dag.children[name]]
    cases = [random_findings(net, rng, leaves, FINDINGS) for _ in range(QUESTIONS + 1)]

    def on_cases(analyse: Callable[..., object], *args: object) -> float:
        return median_ms(partial(analyse, *args, findings) for findings in cases)

    clicks = []
    for findings in cases:
        before = dict(list(findings.items())[:-1])
        clicks.append(median_ms([partial(engine.beliefs, before), partial(engine.beliefs, findings)]))
    click = statistics.median(clicks[1:])
    ranking = on_cases(bn.rank_observations, engine, target)
    derivatives = on_cases(bn.sensitivity, engine, target, None)
    peer = pyagrum_ms(engine, target, cases) if importlib.util.find_spec("pyagrum") else math.nan
    conflicts = [with_conflict(net, rng) for _ in range(QUESTIONS + 1)]
    figures = [
        click,
        on_cases(bn.bayes_ball, net, [target]),
        on_cases(bn.finding_impact, engine, target, None),
        ranking,
        ranking / (click * len(net.nodes[target].states)),
        peer / ranking,
        derivatives,
        derivatives / click,
        on_cases(bn.arc_strengths, engine),
        median_ms(partial(bn.explain_conflict, engine.updated(zeroed), findings) for zeroed, findings in conflicts),
    ]
    return [name, *("–" if np.isnan(figure) else f"{figure:.3g}" for figure in figures)]


def main() -> None:
    print_table("Analyses (medians)", HEADERS, map(measure, sys.argv[1:] or NETWORKS))


if __name__ == "__main__":
    main()
