"""The work that the engine benchmark times, for each tool. Each generator runs in a process of its own.

It yields a `Sample` for every piece of work. Building a peer's model is never timed.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

import bnstudio as bn
from benchmarks.harness import peak_bytes, timed
from bnstudio.model.distributions import Table

_COLD_STARTS, _ENOUGH_SECONDS = 5, 0.3


@dataclass(frozen=True)
class Job:
    net: bn.Network
    findings: list[tuple[str, str]]  # entered one after another
    questions: list[tuple[str, dict[str, str]]]  # a target and its findings


class Sample(NamedTuple):
    row: str
    figure: float  # seconds, or bytes
    answer: Any = None


def _cold_starts(start: Any, make_model: Any) -> Iterator[Sample]:
    """Several, each from a model that was never used, unless one is slow enough to be measured alone."""
    for _ in range(_COLD_STARTS):
        seconds, answer = timed(start, make_model())
        yield Sample("first", seconds, np.concatenate(answer))
        if seconds > _ENOUGH_SECONDS:
            return


def _as_loaded(net: bn.Network) -> bn.Network:
    """A copy without the checks that nodes remember."""
    return bn.Network(replace(node) for node in net.nodes.values())


def bnstudio_work(job: Job, rows: set[str]) -> Iterator[Sample]:
    net = job.net
    warm = bn.Network([bn.Node.chance("a", ["x", "y"])])  # so that the kernels are loaded, as a peer's library is
    bn.Engine(warm).mpe(), bn.query(warm, ["a"]), bn.Engine(net)

    def read_all(engine: bn.Engine, evidence: dict[str, str]) -> list[np.ndarray]:
        beliefs = engine.beliefs(evidence)
        return [beliefs.array(name) for name in net.nodes]

    if "first" in rows:
        yield from _cold_starts(lambda fresh: read_all(bn.Engine(fresh), {}), lambda: _as_loaded(net))
    engine, evidence = bn.Engine(net), {}
    if rows & {"click", "edit", "memory"}:
        read_all(engine, evidence)
        clicks = []
        for name, state in job.findings:
            evidence[name] = state
            clicks.append(timed(read_all, engine, evidence))
        yield from [Sample("click", seconds, np.concatenate(answer)) for seconds, answer in clicks]
        yield Sample("memory", peak_bytes())
    if "edit" in rows:
        edited, evidence, edits = engine, dict(job.findings[: len(job.findings) // 2]), []
        read_all(engine, evidence)
        for name, _ in reversed(job.findings):
            node = net.nodes[name]
            blurred = Table(0.9 * node.rows + 0.1 / len(node.states))  # fills every zero
            new = edited.net.with_nodes(replace(node, distribution=blurred))
            seconds, _ = timed(lambda old, new: read_all(old.updated(new), evidence), edited, new)
            edited = edited.updated(new)
            edits.append(Sample("edit", seconds))
        yield from edits
    if "query" in rows:
        for target, given in job.questions:
            seconds, posterior = timed(bn.query, net, [target], given)
            yield Sample("query", seconds, posterior.table)
    if "mpe" in rows:  # last, since it cannot prune and so may be too large
        engine.mpe()
        for _, given in job.questions:
            seconds, best = timed(engine.mpe, given)
            yield Sample("mpe", seconds, best.log_joint)


def _normalised(net: bn.Network) -> bn.Network:
    """The files' rows are up to 1e-7 off, and the peers take them as they are."""
    nodes = net.nodes.values()
    return bn.Network(replace(n, distribution=Table(n.rows / n.rows.sum(axis=1, keepdims=True))) for n in nodes)


def lazy_propagation(job: Job, threads: int) -> Iterator[Sample]:
    import pyagrum

    pyagrum.setNumberOfThreads(threads)
    model, engines = bn.to_pyagrum(_normalised(job.net)), []
    nodes = [model.idFromName(name) for name in job.net.nodes]

    def read_all() -> list[np.ndarray]:
        engines[-1].makeInference()
        return [engines[-1].posterior(node).toarray() for node in nodes]

    def start(model: Any) -> list[np.ndarray]:
        engines.append(pyagrum.LazyPropagation(model))
        return read_all()

    def click(name: str, state: int) -> list[np.ndarray]:
        engines[-1].addEvidence(name, state)
        return read_all()

    yield from _cold_starts(start, lambda: engines.clear() or model)
    for name, state in job.findings:
        seconds, answer = timed(click, name, job.net.nodes[name].index(state))
        yield Sample("click", seconds, np.concatenate(answer))


def pyagrum_elimination(job: Job) -> Iterator[Sample]:
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    model = bn.to_pyagrum(_normalised(job.net))

    def ask(target: str, evidence: dict[str, int]) -> np.ndarray:
        engine = pyagrum.VariableElimination(model)
        engine.setEvidence(evidence)
        engine.addTarget(target)
        return engine.posterior(target).toarray()

    for target, given in job.questions:
        yield Sample("query", *timed(ask, target, {n: job.net.nodes[n].index(state) for n, state in given.items()}))


def pgmpy_elimination(job: Job) -> Iterator[Sample]:
    from pgmpy.inference import VariableElimination

    model = bn.to_pgmpy(_normalised(job.net))

    def ask(target: str, evidence: dict[str, str]) -> np.ndarray:
        engine = VariableElimination(model)
        return engine.query([target], evidence, elimination_order="greedy", show_progress=False).values

    for target, given in job.questions:
        yield Sample("query", *timed(ask, target, given))


def toulbar2(job: Job, virtual_arc_consistency: int) -> Iterator[Sample]:
    import pytoulbar2

    nodes, forbidden = _normalised(job.net).nodes, 1e6
    index = {name: position for position, name in enumerate(nodes)}
    scopes = [[index[member] for member in (*node.parents, name)] for name, node in nodes.items()]
    with np.errstate(divide="ignore"):
        costs = [np.minimum(-np.log(node.rows.ravel()), forbidden).tolist() for node in nodes.values()]
    for _, given in job.questions:
        problem = pytoulbar2.CFN(forbidden, resolution=9, vac=virtual_arc_consistency)
        for position, node in enumerate(nodes.values()):
            problem.AddVariable(f"v{position}", range(len(node.states)))
        for scope, table in zip(scopes, costs, strict=True):
            problem.AddFunction(scope, table)
        for name, state in given.items():
            problem.AddFunction([index[name]], [forbidden * (other != state) for other in nodes[name].states])
        seconds, (states, *_) = timed(problem.Solve)
        cells = (
            node.table[tuple(states[v] for v in scope)] for node, scope in zip(nodes.values(), scopes, strict=True)
        )
        yield Sample("mpe", seconds, sum(map(math.log, cells)))
