"""Fitting, predicting and sampling on alarm, beside pyAgrum and pgmpy.

    scripts/bench learning

Times are the best of a few runs. "Differ by" is the largest difference in a probability from either peer's answer; for
samples it is that of the marginals, and so is sampling noise. pgmpy's EM takes no blank cells.
"""

import dataclasses
import logging
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import bnstudio as bn
from benchmarks import harness, networks
from bnstudio.learning.em import Estimator
from bnstudio.learning.mapping import map_data
from bnstudio.learning.records import cells_of
from bnstudio.model.distributions import Table

ROWS, PREDICTED_ROWS, PGMPY_PREDICTED_ROWS, EM_ROWS, EM_ITERATIONS = 100_000, 10_000, 300, 2_000, 3
BLANKS, TARGET = 0.15, "HYPOVOLEMIA"

Line = tuple[float, float, float | None, float]  # our seconds, pyAgrum's, pgmpy's, and the largest difference


def timed(work: Callable[[], Any], runs: int = 3) -> tuple[float, Any]:
    return min((harness.timed(work) for _ in range(runs)), key=lambda run: run[0])


def difference(report: Any, other: bn.Network) -> float:
    """Rows with no data are left out: bnstudio keeps them, where the peers make them uniform."""
    return max(
        np.delete(np.abs(table.after.rows - aligned_rows(other, table.after)), table.no_data, axis=0).max()
        for table in report.tables.values()
    )


def aligned_rows(other: bn.Network, node: bn.Node) -> np.ndarray:
    theirs = other.nodes[node.name]
    axes = [*map(theirs.parents.index, node.parents), len(node.parents)]
    return theirs.table.transpose(axes).reshape(node.rows.shape)


def counting(net: bn.Network, folder: Path) -> Line:
    import pandas as pd
    import pyagrum as gum
    from pgmpy.estimators import BayesianEstimator

    path, model, theirs = folder / "complete.csv", bn.to_pyagrum(net), bn.to_pgmpy(net)
    bn.sample(net, ROWS).write_csv(path)

    def by_pyagrum() -> Any:
        learner = gum.BNLearner(str(path), model)
        learner.useSmoothingPrior(1)
        return learner.learnParameters(model.dag(), False)

    def by_pgmpy() -> Any:
        states = {name: list(node.states) for name, node in net.nodes.items()}
        types = {name: pd.CategoricalDtype(known) for name, known in states.items()}
        estimator = BayesianEstimator(theirs, pd.read_csv(path, dtype=str).astype(types), state_names=states)
        return estimator.get_parameters(prior_type="K2")

    ours, report = timed(lambda: bn.fit_report(net, path, prior="uniform"), 10)
    (first, fitted), (second, tables) = timed(by_pyagrum, 10), timed(by_pgmpy)
    theirs.add_cpds(*tables)
    return ours, first, second, max(difference(report, n) for n in (bn.from_pyagrum(fitted), bn.from_pgmpy(theirs)))


def em_iteration(net: bn.Network, folder: Path) -> Line:
    """Both set out from the same tables. The time is the extra that a run with more iterations takes, for each.

    The steps differ slightly, since bnstudio sums out the blanks that have no observed descendant.
    """
    import pyagrum as gum

    path = folder / "blanks.csv"
    bn.sample(net, EM_ROWS, blanks=BLANKS).write_csv(path, null_value="?")
    start = {name: (node.rows + 1 / len(node.states)) / 2 for name, node in net.nodes.items()}
    net = net.with_nodes(*(dataclasses.replace(node, distribution=Table(start[n])) for n, node in net.nodes.items()))
    model = bn.to_pyagrum(net)
    every_row = {name: np.ones(node.row_count, bool) for name, node in net.nodes.items()}
    estimator = Estimator(net, cells_of(net, map_data(net, path).codes), np.ones(EM_ROWS, bool), every_row)
    prior = {name: np.ones_like(rows) for name, rows in start.items()}

    def by_bnstudio(iterations: int) -> Any:
        return estimator.run(start, prior, iterations, -np.inf)

    def by_pyagrum(iterations: int) -> Any:
        learner = gum.BNLearner(str(path), model, ["?"])
        learner.useSmoothingPrior(1)
        learner.useEMWithDiffCriterion(1e-12, 0)
        learner.EMsetMaxIter(iterations)
        return learner.learnParameters(model, False)

    def each(run: Callable[[int], Any], runs: int) -> tuple[float, Any]:
        (short, _), (long, result) = timed(lambda: run(1), runs), timed(lambda: run(EM_ITERATIONS), runs)
        return (long - short) / (EM_ITERATIONS - 1), result

    (ours, estimate), (theirs, fitted) = each(by_bnstudio, 5), each(by_pyagrum, 1)
    other = bn.from_pyagrum(fitted)
    gaps = (
        np.abs(estimate.tables[name] - aligned_rows(other, node))[estimator.adjustable[name]].max()
        for name, node in net.nodes.items()
    )
    return ours, theirs, None, max(gaps)


def predicting(net: bn.Network, folder: Path) -> Line:
    """pgmpy's time is scaled up from the first rows."""
    import pyagrum as gum
    from pgmpy.inference import VariableElimination

    data = bn.sample(net, PREDICTED_ROWS, blanks=BLANKS).drop(TARGET).cast(pl.String)
    cases = [{name: state for name, state in row.items() if state} for row in data.to_dicts()]
    model = bn.to_pyagrum(net)
    lazy, eliminating = gum.LazyPropagation(model), VariableElimination(bn.to_pgmpy(net))
    lazy.setTargets({TARGET})

    def by_pyagrum(case: dict[str, str]) -> float:
        lazy.setEvidence(case)
        return lazy.posterior(TARGET)[0]

    def by_pgmpy(case: dict[str, str]) -> float:
        return eliminating.query([TARGET], case, show_progress=False).values[0]

    ours, out = timed(lambda: bn.predict(net, data, [TARGET]))
    first, answers = timed(lambda: list(map(by_pyagrum, cases)))
    second, some = timed(lambda: list(map(by_pgmpy, cases[:PGMPY_PREDICTED_ROWS])), 1)
    found = out[f"P({TARGET}={net.nodes[TARGET].states[0]})"].to_numpy()
    gap = max(np.abs(found[: len(other)] - other).max() for other in (answers, some))
    return ours, first, second * PREDICTED_ROWS / PGMPY_PREDICTED_ROWS, gap


def sampling(net: bn.Network, folder: Path) -> Line:
    import pyagrum as gum
    from pgmpy.sampling import BayesianModelSampling

    model = bn.to_pyagrum(net)  # the generator does not keep it alive
    generator, sampler = gum.BNDatabaseGenerator(model), BayesianModelSampling(bn.to_pgmpy(net))
    ours, data = timed(lambda: bn.sample(net, ROWS))
    first, _ = timed(lambda: generator.drawSamples(ROWS))
    second, frame = timed(lambda: sampler.forward_sample(ROWS, seed=0, show_progress=False), 1)
    generator.toCSV(str(folder / "drawn.csv"))
    bare = bn.Network(bn.Node.chance(name, node.states) for name, node in net.nodes.items())
    marginals = bn.fit_report(bare, data)
    return ours, first, second, max(difference(marginals, bn.fit(bare, d)) for d in (folder / "drawn.csv", frame))


def fit_alone(path: Path, blanks: float) -> list[str]:
    """In a process of its own, for the sake of the peak memory."""
    net = networks.load("alarm")
    bn.fit(net, bn.sample(net, 100, blanks=blanks), prior="uniform")
    seconds, report = harness.timed(bn.fit_report, net, path)
    return [f"{seconds:.2f}", str(report.iterations), f"{harness.peak_bytes() / 2**20:.0f}"]


def compared(title: str, line: Line) -> list[str]:
    ours, first, second, gap = line
    times = ["" if seconds is None else f"{1000 * seconds:,.1f}" for seconds in (ours, first, second)]
    return [title, *times, f"{min(first, second or first) / ours:.1f}", f"{gap:.1g}"]


def scaling(net: bn.Network, folder: Path, rows: int, blanks: float) -> list[str]:
    bn.sample(net, rows, blanks=blanks).write_csv(folder / "many.csv")
    outcome = harness.capped(fit_alone, folder / "many.csv", blanks, seconds=600)
    return [f"{rows:,}", f"{blanks:.0%}", *(outcome.values[0] if outcome.values else [outcome.failure, "", ""])]


def main() -> None:
    logging.disable(logging.WARNING)
    warnings.simplefilter("ignore")
    net = networks.load("alarm")
    jobs = {
        f"{ROWS:,} rows from CSV to tables": counting,
        f"An EM iteration on {EM_ROWS:,} rows": em_iteration,
        f"Predicting {PREDICTED_ROWS:,} rows": predicting,
        f"{ROWS:,} samples": sampling,
    }
    with tempfile.TemporaryDirectory() as folder:
        harness.print_table(
            "Learning on alarm",
            ["job", "bnstudio, ms", "pyAgrum, ms", "pgmpy, ms", "faster peer ÷ bnstudio", "differ by"],
            [compared(title, job(net, Path(folder))) for title, job in jobs.items()],
        )
        harness.print_table(
            "Fitting alarm to a CSV file",
            ["rows", "blanks", "seconds", "EM iterations", "peak MB"],
            [scaling(net, Path(folder), rows, blanks) for blanks in (0, BLANKS) for rows in (ROWS, 10 * ROWS)],
        )


if __name__ == "__main__":
    main()
