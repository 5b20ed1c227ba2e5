"""Samples from a network, and beliefs estimated from them for when exact work is too large."""

import math
from collections.abc import Iterable
from numbers import Integral

import numpy as np

from bnstudio import limits, progress
from bnstudio.display import Grid, counted, from_log
from bnstudio.errors import EvidenceError, ModelError, TooLarge
from bnstudio.inference.elimination import run_evidence
from bnstudio.inference.execution import Run
from bnstudio.inference.forward import CODE, draw_node, draw_rows, weighted_batch
from bnstudio.inference.guides import guides
from bnstudio.inference.question import Situation
from bnstudio.inference.results import Beliefs, spans_of
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

Seed = int | np.random.Generator | None

DEFAULT_SAMPLES = 100_000
_BATCH = 2**14  # small enough to stay in the cache
_BATCH_CELLS = 2**25
_TRIAL = 2000


class ApproximateBeliefs(Beliefs):
    """Estimates. `errors` holds each number's standard error, laid out as `flat`, and `error` is the largest.

    `effective_samples` is how many unweighted samples the weighted ones are worth.
    """

    def __init__(self, beliefs: Beliefs, errors: np.ndarray, samples: int, effective_samples: float) -> None:
        super().__init__(beliefs.net, beliefs.flat, beliefs.spans, beliefs.log_evidence)
        self.errors, self.samples, self.effective_samples = errors, samples, effective_samples
        self.error = float(errors.max(initial=0))

    def grid(self) -> Grid:
        rows = [(*row, float(f"{error:.2g}")) for row, error in zip(super().grid().rows, self.errors, strict=True)]
        caption = (
            f"Approximate, from {counted(self.samples, 'sample')} worth {self.effective_samples:,.0f}: "
            f"standard error up to {self.error:.2g}, P(e) ≈ {from_log(self.log_evidence)}"
        )
        return Grid(("node", "state", "probability", "standard error"), rows, caption)


def forward_sample(
    net: Network, count: int, evidence: Evidence | None = None, *, seed: Seed = 0
) -> dict[str, np.ndarray]:
    """Independent, exact samples given the findings: for each node, an int16 array of `count` state indices.

    The findings' ancestors are drawn backwards through the factors of their elimination, and all else forwards.
    """
    _check_count(count, 0)
    require_finished(net)
    if (needed := int(count) * len(net.nodes) * np.dtype(CODE).itemsize) > limits.memory_limit():
        raise TooLarge.memory(f"A table of {count:,} samples", needed, limits.memory_limit())
    situation, rng = Situation.of(net, evidence), _generator(seed)
    net, findings = situation
    run = run_evidence(situation, retain=True)
    table = dict(zip(net.nodes, np.empty((len(net.nodes), count), CODE), strict=True))
    batch = _batch_size(net)
    for start in range(0, count, batch):
        progress.report("Sampling", start / count)
        size = min(batch, count - start)
        codes = _draw_backwards(run, size, rng)
        codes |= {name: np.full(size, state, CODE) for name, state in findings.observed.items()}
        for name in net.dag.order:
            if name not in codes:
                progress.check()
                codes[name] = draw_node(net.nodes[name], codes, size, rng)
            table[name][start : start + size] = codes[name]
    return table


def approximate_beliefs(
    net: Network,
    evidence: Evidence | None = None,
    *,
    samples: int = DEFAULT_SAMPLES,
    seed: Seed = 0,
    targets: Iterable[str] | None = None,
) -> ApproximateBeliefs:
    """Estimate the beliefs of all nodes, or of the targets, by importance sampling."""
    _check_count(samples, 1)
    require_finished(net)
    situation, rng = Situation.of(net, evidence), _generator(seed)
    names = net.checked_names(net.nodes if targets is None else targets)
    tables, steering = situation.ancestors(names), _tried_guides(situation, rng)
    spans, cells = spans_of(net, names), sum(len(net.nodes[name].states) for name in names)
    # The sums of the weights and of their squares: for each state, and last for all samples. Scaled by exp(-shift).
    sums, squares, shift = np.zeros(cells + 1), np.zeros(cells + 1), -math.inf
    batch = _batch_size(net)
    for start in range(0, samples, batch):
        progress.report("Sampling", start / samples)
        codes, log_weights = weighted_batch(situation, tables, steering, min(batch, samples - start), rng)
        if (top := max(shift, log_weights.max())) == -math.inf:
            continue
        weights, rescale, shift = np.exp(log_weights - top), math.exp(shift - top), top
        for totals, terms, scale in ((sums, weights, rescale), (squares, weights**2, rescale**2)):
            totals *= scale
            totals[-1] += terms.sum()
            for name, span in spans.items():
                progress.check()
                totals[span] += np.bincount(codes[name], terms, span.stop - span.start)
    if shift == -math.inf:
        _explain_no_weight(situation, samples)

    flat, effective = sums[:-1].copy(), sums[-1] ** 2 / squares[-1]
    for span in spans.values():
        flat[span] /= flat[span].sum()
    variance = ((1 - flat) ** 2 * squares[:-1] + flat**2 * (squares[-1] - squares[:-1]).clip(0)) / sums[-1] ** 2
    # When a few samples carry all the weight they agree with themselves, so their own variance cannot be trusted.
    cautious = (flat * effective + 1) / (effective + 2)
    variance = np.maximum(variance, cautious * (1 - cautious) / effective)
    # One more sample as heavy as the heaviest, whose weight is 1 here, could move any number by its share.
    errors = np.sqrt(variance + sums[-1] ** -2).clip(max=0.5)
    for name, span in spans.items():
        if name in situation.findings.observed or span.stop - span.start == 1:
            errors[span] = 0
    log_evidence = shift + math.log(sums[-1] / samples)
    return ApproximateBeliefs(Beliefs(net, flat, spans, log_evidence), errors, samples, float(effective))


def _tried_guides(situation: Situation, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Loops can make guides overconfident, so they are used at the strength that gives a trial its evenest weights."""
    full, tables = guides(situation), situation.ancestors()

    def effective_samples(steering: dict[str, np.ndarray]) -> float:
        _, logs = weighted_batch(situation, tables, steering, min(_TRIAL, _batch_size(situation.net)), rng)
        if logs.max() == -math.inf:
            return 0
        weights = np.exp(logs - logs.max())
        return weights.sum() ** 2 / (weights**2).sum()

    return max([full, {name: np.sqrt(guide) for name, guide in full.items()}, {}], key=effective_samples)


def _draw_backwards(run: Run, count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Each step's product, given the variables that went after it, is its own variable's posterior."""
    drawn: dict[int, np.ndarray] = {}
    for bucket in reversed(run.plan.buckets[:-1]):
        progress.check()
        logs = np.atleast_2d(run.log_row(bucket, drawn))
        rows = np.arange(count) if len(bucket.scope) > 1 else np.zeros(count, np.intp)
        drawn[bucket.scope[0]] = draw_rows(np.exp(logs - logs.max(1, keepdims=True)), rows, rng)
    return {name: drawn[variable] for name, variable in run.plan.question.parts.index.items() if variable in drawn}


def _explain_no_weight(situation: Situation, samples: int) -> None:
    try:
        verdict = f"they are possible, with probability {from_log(run_evidence(situation).log_total)}"
    except TooLarge:
        verdict = "they are impossible or very rare"
    raise EvidenceError(f"None of {counted(samples, 'sample')} agrees with these findings: {verdict}.")


def _batch_size(net: Network) -> int:
    widest = max((len(node.states) for node in net.nodes.values()), default=1)
    return min(_BATCH, _BATCH_CELLS // max(len(net.nodes), 16 * widest))


def _check_count(count: int, least: int) -> None:
    if not isinstance(count, Integral) or count < least:
        raise ModelError(f"The number of samples must be a whole number from {least} up, not {count!r}.")


def _generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ModelError(f"The seed must be a whole number from 0 up, not {seed!r}.") from None
