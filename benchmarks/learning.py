"""Fitting, predicting and sampling on alarm, beside pyAgrum and pgmpy.

    python -m benchmarks.learning

Times are the best of a few runs. "Differ by" is the largest difference in a probability from either peer's answer; for
samples it is that of the marginals, and so is sampling noise. pgmpy's EM takes no blank cells.
"""

import logging
import multiprocessing
import re
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import bnstudio as bn
from benchmarks import networks
from bnstudio.learning.em import Estimator
from bnstudio.learning.mapping import map_data
from bnstudio.learning.records import cells_of

ROWS, PREDICTED_ROWS, PGMPY_PREDICTED_ROWS, EM_ROWS, EM_ITERATIONS = 100_000, 10_000, 300, 2_000, 4
BLANKS, TARGET = 0.15, "HYPOVOLEMIA"

Line = tuple[float, float, float | None, float]  # our seconds, pyAgrum's, pgmpy's, and the largest difference


def timed(work: Callable[[], Any], runs: int = 3) -> tuple[float, Any]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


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
        estimator = BayesianEstimator(theirs, pd.read_csv(path, dtype="category"), state_names=states)
        return estimator.get_parameters(prior_type="K2")

    ours, report = timed(lambda: bn.fit_report(net, path, prior="uniform"), 5)
    (first, fitted), (second, tables) = timed(by_pyagrum, 5), timed(by_pgmpy)
    theirs.add_cpds(*tables)
    return ours, first, second, max(difference(report, n) for n in (bn.from_pyagrum(fitted), bn.from_pgmpy(theirs)))


def em_iteration(net: bn.Network, folder: Path) -> Line:
    """Both set out from the same tables. The time is the extra that a run with more iterations takes, for each."""
    import pyagrum as gum

    path, model = folder / "blanks.csv", bn.to_pyagrum(net)
    bn.sample(net, EM_ROWS, blanks=BLANKS).write_csv(path, null_value="?")
    every_row = {name: np.ones(node.row_count, bool) for name, node in net.nodes.items()}
    estimator = Estimator(net, cells_of(net, map_data(net, path).codes), np.ones(EM_ROWS, bool), every_row)
    start = {name: node.rows for name, node in net.nodes.items()}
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
    lazy, eliminating = gum.LazyPropagation(bn.to_pyagrum(net)), VariableElimination(bn.to_pgmpy(net))
    lazy.setTargets({TARGET})

    def by_pyagrum(case: dict[str, str]) -> float:
        lazy.setEvidence(case)
        return lazy.posterior(TARGET)[0]

    def by_pgmpy(case: dict[str, str]) -> float:
        return eliminating.query([TARGET], case, show_progress=False).values[0]

    ours, out = timed(lambda: bn.predict(net, data, [TARGET]))
    first, answers = timed(lambda: list(map(by_pyagrum, cases)), 1)
    second, some = timed(lambda: list(map(by_pgmpy, cases[:PGMPY_PREDICTED_ROWS])), 1)
    found = out[f"P({TARGET}={net.nodes[TARGET].states[0]})"].to_numpy()
    gap = max(np.abs(found[: len(other)] - other).max() for other in (answers, some))
    return ours, first, second * PREDICTED_ROWS / PGMPY_PREDICTED_ROWS, gap


def sampling(net: bn.Network, folder: Path) -> Line:
    import pyagrum as gum
    from pgmpy.sampling import BayesianModelSampling

    generator, sampler = gum.BNDatabaseGenerator(bn.to_pyagrum(net)), BayesianModelSampling(bn.to_pgmpy(net))
    ours, data = timed(lambda: bn.sample(net, ROWS))
    first, _ = timed(lambda: generator.drawSamples(ROWS))
    second, frame = timed(lambda: sampler.forward_sample(ROWS, seed=0, show_progress=False), 1)
    generator.toCSV(str(folder / "drawn.csv"))
    bare = bn.Network(bn.Node.chance(name, node.states) for name, node in net.nodes.items())
    marginals = bn.fit_report(bare, data)
    return ours, first, second, max(difference(marginals, bn.fit(bare, d)) for d in (folder / "drawn.csv", frame))


def fit_alone(path: Path) -> tuple[float, int, float]:
    """Seconds, EM iterations and the peak megabytes of this process (on Linux)."""
    net = networks.load("alarm")
    bn.fit(net, bn.sample(net, 100, blanks=BLANKS if "blanks" in path.name else 0))
    seconds, report = timed(lambda: bn.fit_report(net, path), 1)
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return seconds, report.iterations, int(peak) / 1024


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
        print(
            "| job | bnstudio, ms | pyAgrum, ms | pgmpy, ms | faster peer ÷ bnstudio | differ by |",
            "|---" * 6 + "|",
            sep="\n",
        )
        for title, job in jobs.items():
            *times, gap = job(net, Path(folder))
            ratio = min(filter(None, times[1:])) / times[0]
            cells = " | ".join("" if seconds is None else f"{1000 * seconds:,.1f}" for seconds in times)
            print(f"| {title} | {cells} | {ratio:.1f} | {gap:.1g} |", flush=True)

        print("\n| rows in the CSV file | blanks | seconds | EM iterations | peak MB |", "|---" * 5 + "|", sep="\n")
        for blanks in 0, BLANKS:
            for rows in ROWS, 10 * ROWS:
                path = Path(folder) / ("blanks.csv" if blanks else "complete.csv")
                bn.sample(net, rows, blanks=blanks).write_csv(path)
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    seconds, iterations, peak = pool.apply(fit_alone, (path,))
                print(f"| {rows:,} | {blanks:.0%} | {seconds:.2f} | {iterations} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
