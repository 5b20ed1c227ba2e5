"""Carrying out a plan, on probabilities or on their logarithms.

Probabilities are faster and need no rescaling. No table entry exceeds 1 and no variable sums to more than 1, so an
underflow anywhere moves the result by less than 1e-308. A result far above that is therefore right, and any other is
worked out again on logarithms.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np

from bnstudio import progress
from bnstudio.inference.factors import Scope
from bnstudio.inference.planning import BLOCK_CELLS, Bucket, Plan
from bnstudio.inference.question import Question

_TRUSTED = 1e-100
_LOG_TRUSTED = math.log(_TRUSTED)
_UNPLANNED_OPERATIONS = 20_000
_EINSUM_LABELS = 52
_MATRIX_CELLS = 2048  # from here up, a matrix product repays its setting up
_REPORTED_CELLS = 2**20
_GONE = np.empty(0)


@dataclass(frozen=True, eq=False)
class Run:
    """The factors of a plan that has been run, laid out as its `scopes`. Unless retained, only the last is left."""

    plan: Plan
    factors: list[np.ndarray]
    in_logs: bool
    log_total: float  # of the last factor's sum: -inf if the findings are impossible

    def normalized(self) -> np.ndarray:
        """The last factor as a distribution."""
        result = self.factors[-1]
        if self.in_logs:
            result = np.exp(result - result.max())
        return result / np.add.reduce(result, None)

    def log_row(self, bucket: Bucket, states: Mapping[int, Any] | Sequence[Any]) -> np.ndarray:
        """The logarithm of a step's product along its own variable, which is the last axis, given the later ones.

        `states` holds a state for each later variable, or arrays of them.
        """
        scopes, factors = self.plan.scopes, self.factors
        rows = [along_first(factors[f], scopes[f], states) for f in bucket.inputs]
        return reduce(np.add, rows) if self.in_logs else log(reduce(np.multiply, rows))


def along_first(factor: np.ndarray, scope: Scope, states: Mapping[int, Any] | Sequence[Any]) -> np.ndarray:
    """A factor along its first variable, which becomes the last axis, at the given states of the others."""
    return factor[(slice(None), *[states[variable] for variable in scope[1:]])].T


def execute(
    plan: Plan, *, in_logs: bool = False, retain: bool = False, arrays: Sequence[np.ndarray] | None = None
) -> Run:
    """Run a plan on its question's arrays, or on others of their shapes. Raises `TooLarge` before allocating."""
    plan.require_affordable(retain)
    question = plan.question
    given = laid_out(plan, arrays)
    # Likelihoods may exceed 1, and magnify an underflow by as much.
    likelihoods = question.situation.findings.likelihoods
    log_gain = sum([math.log(max(1.0, likelihoods[name].max())) for name in question.weighted])
    if not in_logs and log_gain < -_LOG_TRUSTED:
        factors = eliminate(plan, list(given), False, retain)
        total = float(np.add.reduce(factors[-1], None))
        if total > 0 and math.log(total) > _LOG_TRUSTED + log_gain:
            return Run(plan, factors, False, math.log(total))
        del factors
    factors = eliminate(plan, [log(array) for array in given], True, retain)
    return Run(plan, factors, True, float(log_sum(np.ravel(factors[-1]))))


def laid_out(plan: Plan, arrays: Sequence[np.ndarray] | None = None) -> list[np.ndarray]:
    """The question's arrays, or others of their shapes, with their axes in the plan's order."""
    question = plan.question
    given = question.arrays() if arrays is None else arrays
    return [
        array if scope == wanted else array.transpose([scope.index(variable) for variable in wanted])
        for array, scope, wanted in zip(given, question.scopes, plan.scopes, strict=False)
    ]


def sum_at_once(question: Question) -> np.ndarray | None:
    """The posterior of a question so small that planning would take longer than summing its whole product.

    None for any other question, and where the result cannot be trusted.
    """
    if len(question.parts.sizes) > _EINSUM_LABELS or question.weighted or not question.scopes:
        return None
    if math.prod(question.sizes.values()) * len(question.scopes) > _UNPLANNED_OPERATIONS:
        return None
    operands: Iterable[Any] = chain.from_iterable(zip(question.arrays(), question.scopes, strict=True))
    table = np.einsum(*operands, question.kept)
    total = np.add.reduce(table, None)
    return table / total if total > _TRUSTED else None


def log(probabilities: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def eliminate(plan: Plan, factors: list[np.ndarray], in_logs: bool, retain: bool) -> list[np.ndarray]:
    """Append each step's result to `factors`, which are laid out as the plan's scopes."""
    scopes, sizes = plan.scopes, plan.question.sizes
    for done, bucket in enumerate(plan.buckets):
        if bucket.cells >= _REPORTED_CELLS or done % 512 == 511:
            progress.report("Eliminating variables", done / len(plan.buckets))
        operands = [spread(factors[factor], scopes[factor], bucket.scope, sizes) for factor in bucket.inputs]
        if bucket.cells <= BLOCK_CELLS:
            factors.append(_combine(operands, bucket, in_logs))
        else:
            factors.append(_combine_in_blocks(operands, bucket, [sizes[v] for v in bucket.scope], in_logs))
        if not retain:
            for factor in bucket.inputs:
                factors[factor] = _GONE
    return factors


def spread(array: np.ndarray, scope: Scope, wider: Scope, sizes: Mapping[int, int]) -> np.ndarray:
    """A view of a factor that broadcasts over a wider scope."""
    if len(scope) == len(wider):
        return array
    return array.reshape([sizes[variable] if variable in scope else 1 for variable in wider])


def _combine(operands: list[np.ndarray], bucket: Bucket, in_logs: bool) -> np.ndarray:
    operation = bucket.operation
    if not operands:
        return np.array(0.0 if in_logs else 1.0)
    if len(operands) > 2:
        operands.sort(key=lambda operand: operand.size)
    if bucket.cells >= _MATRIX_CELLS and operation == "sum" and len(operands) > 1 and not in_logs:
        return _contract(reduce(np.multiply, operands[:-1]), operands[-1])
    product = reduce(np.add if in_logs else np.multiply, operands)
    if operation == "sum":
        return log_sum(product) if in_logs else np.add.reduce(product)
    return np.maximum.reduce(product) if operation == "max" else product


def _contract(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(a * b).sum(0), without forming the product."""
    axes = range(1, a.ndim)
    left, right = [i for i in axes if b.shape[i] == 1], [i for i in axes if a.shape[i] == 1 < b.shape[i]]
    if not left or not right:
        return np.einsum("i...,i...->...", a, b)
    shared = [i for i in axes if a.shape[i] > 1 < b.shape[i]]
    matrices = math.prod(a.shape[i] for i in shared)
    rows = a.transpose(*shared, *left, 0, *right).reshape(matrices, -1, len(a))
    columns = b.transpose(*shared, 0, *right, *left).reshape(matrices, len(b), -1)
    layout = shared + left + right
    result = (rows @ columns).reshape([max(a.shape[i], b.shape[i]) for i in layout])
    return result.transpose([layout.index(i) for i in axes])


def _combine_in_blocks(operands: list[np.ndarray], bucket: Bucket, shape: list[int], in_logs: bool) -> np.ndarray:
    """`_combine`, for one combination of the leading variables at a time: in the cache, and open to cancellation."""
    first = end = 0 if bucket.operation == "multiply" else 1
    while end < len(shape) - 1 and math.prod(shape[:first] + shape[end:]) > BLOCK_CELLS:
        end += 1
    operands = [np.broadcast_to(o, (*o.shape[:first], *shape[first:end], *o.shape[end:])) for o in operands]
    result = np.empty(shape[first:])
    for leading in np.ndindex(*shape[first:end]):
        progress.check()
        block = (*[slice(None)] * first, *leading)
        result[leading] = _combine([operand[block] for operand in operands], bucket, in_logs)
    return result


def log_sum(logs: np.ndarray) -> np.ndarray:
    """ln Σ exp, over the first axis."""
    if logs.size < 512:
        return np.logaddexp.reduce(logs)
    top = np.maximum(logs.max(0), np.finfo(float).min)  # finite, so that an impossible row gives no NaN
    return log(np.exp(logs - top).sum(0)) + top
