"""An elimination step by step, for teaching: a view of the engine's own plan and of the factors that its run kept.

Everything is worked out when first asked for. The structure needs only the plan, so it can be inspected for an order
that is too large to run, and for a network whose tables are unfinished.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bnstudio.analysis import derivation_text
from bnstudio.analysis.derivation_formulas import Argument, Formula, Symbol
from bnstudio.display import Cell, Grid, from_log, quantity
from bnstudio.errors import Error, ModelError, TooLarge, UnfinishedModel, did_you_mean
from bnstudio.graph.moral import MoralGraph
from bnstudio.graph.ordering import HEURISTICS, CostedGraph
from bnstudio.inference import maximization
from bnstudio.inference.elimination import checked_posterior
from bnstudio.inference.execution import Run, execute, log
from bnstudio.inference.factors import Scope
from bnstudio.inference.planning import Order, Plan, plan
from bnstudio.inference.results import Explanation, Posterior
from bnstudio.inference.traceback import best_assignments, maximizer
from bnstudio.model.findings import Evidence, Findings
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

METHODS = ("sum-product", "max-product", "max-sum")


class Graph(NamedTuple):
    variables: tuple[str, ...]
    edges: tuple[tuple[str, str], ...]


class Choice(NamedTuple):
    """One move of the traceback: the maximiser that `steps[step]` stored for the states chosen so far."""

    step: int
    variable: str
    state: str
    given: dict[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Factor:
    """A table reduced by the findings, a likelihood, or the result of a step."""

    derivation: "Derivation"
    number: int  # in the plan
    symbol: Symbol
    scope: Scope  # in the order of its table's columns

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(self.derivation.plan.question.names[variable] for variable in self.scope)

    @property
    def cells(self) -> int:
        return math.prod(self.derivation.plan.question.sizes[variable] for variable in self.scope)

    def grid(self, most_rows: int = 256) -> Grid:
        """Its numbers, and after a maximisation the maximisers. Raises the derivation's `obstacle` if it is in the way.

        The first result of a step that is asked for runs the whole elimination.
        """
        derivation, plan = self.derivation, self.derivation.plan
        question, count = plan.question, min(self.cells, most_rows)
        states, rest = {}, np.arange(count)
        for variable in reversed(self.scope):
            rest, states[variable] = np.divmod(rest, question.sizes[variable])
        made_by = self.number - len(question.scopes)
        if made_by < 0:
            array, layout, in_logs = derivation.arrays[self.number], self.scope, False
        else:
            run = derivation.run
            array, layout, in_logs = run.factors[self.number], plan.scopes[self.number], run.in_logs
        values = np.atleast_1d(array[tuple(states[variable] for variable in layout)])

        def named(variable: int, indices: np.ndarray) -> list[Cell]:
            options = question.situation.net.nodes[question.parts.owners[variable]].states
            return [options[index] for index in np.broadcast_to(indices, count).tolist()]

        headers = [*self.variables, "logarithm" if derivation.in_logs else "value"]
        columns = [*(named(v, states[v]) for v in self.scope), _shown(values, in_logs, derivation.in_logs)]
        if made_by >= 0 and (bucket := plan.buckets[made_by]).operation == "max":
            headers.append(f"best {question.names[bucket.scope[0]]}")
            columns.append(named(bucket.scope[0], maximizer(derivation.run.log_row(bucket, states))))
        cut = f": the first {count:,} of {quantity(self.cells)} rows" if count < self.cells else ""
        return Grid(headers, list(zip(*columns, strict=True)), f"{self.symbol}{cut}")

    def __repr__(self) -> str:
        return f"<factor {self.symbol}>"


@dataclass(frozen=True, eq=False, repr=False)
class Step:
    """The elimination of one variable or, in `Derivation.last`, the product of what is left."""

    derivation: "Derivation"
    index: int
    variable: str | None
    operation: str  # "sum", "max" or "multiply"
    inputs: tuple[Factor, ...]
    output: Factor

    @property
    def formula(self) -> Formula:
        terms = tuple(factor.symbol for factor in self.inputs)
        return Formula(self.output.symbol, self.operation, self.variable, terms, self.derivation.in_logs)

    @property
    def eliminated(self) -> tuple[str, ...]:
        """The variables that went before this step."""
        return self.derivation.plan.order[: self.index]

    def graph(self) -> Graph:
        """The moral graph before this step, with the fill edges of the earlier ones."""
        graph = MoralGraph(*self._remaining())
        return Graph(self.derivation.plan.named(tuple(graph.sizes)), self._named(graph.edges()))

    @property
    def fill_edges(self) -> tuple[tuple[str, str], ...]:
        plan = self.derivation.plan
        scope = plan.buckets[self.index].scope
        if self.variable is None or len(scope) < 3:
            return ()
        near = {factor for variable in scope for factor in self.derivation.factors_over[variable]}
        sizes = {variable: plan.question.sizes[variable] for variable in sorted(scope)}
        scopes = [[v for v in each if v in sizes] for each in self._waiting(near)]
        return self._named(MoralGraph(scopes, sizes).fill_edges(scope[0]))

    @property
    def candidates(self) -> tuple[str, ...]:
        """The variables that could have gone now: never a target of a posterior, and no maximum before a sum."""
        plan = self.derivation.plan
        later = plan.buckets[self.index : -1]
        return plan.named(tuple(bucket.scope[0] for bucket in later if bucket.operation == self.operation))

    def costs(self, heuristic: str | None = None) -> dict[str, int]:
        """Every remaining variable's cost. By default under the heuristic that made the order, or else min-fill."""
        names = self.derivation.plan.question.names
        costs = CostedGraph(*self._remaining(), heuristic or self.derivation.heuristic).costs
        return {names[variable]: cost for variable, cost in costs.items()}

    def cost_grid(self) -> Grid:
        costs, candidates = [self.costs(heuristic) for heuristic in HEURISTICS], set(self.candidates)
        rows = [
            (
                name,
                *(each[name] if each[name] < 1e12 else quantity(each[name]) for each in costs),
                "chosen" if name == self.variable else "" if name in candidates else "not a candidate",
            )
            for name in costs[0]
        ]
        return Grid(("variable", *HEURISTICS, "choice"), rows, f"Costs before step {self.index + 1}")

    def _waiting(self, factors: Iterable[int]) -> list[Scope]:
        """The scopes of those factors that have been made and not yet used."""
        plan, used_in = self.derivation.plan, self.derivation.used_in
        made = len(plan.question.scopes) + self.index
        return [plan.scopes[factor] for factor in factors if factor < made and used_in[factor] >= self.index]

    def _remaining(self) -> tuple[list[Scope], dict[int, int]]:
        plan = self.derivation.plan
        scopes = self._waiting(range(len(plan.scopes)))
        return scopes, {v: plan.question.sizes[v] for v in sorted({v for scope in scopes for v in scope})}

    def _named(self, edges: Iterable[tuple[int, int]]) -> tuple[tuple[str, str], ...]:
        names = self.derivation.plan.question.names
        return tuple((names[a], names[b]) for a, b in edges)

    def __repr__(self) -> str:
        return str(self.formula)


@dataclass(frozen=True, eq=False, repr=False)
class Derivation:
    """`steps` has one entry for each variable of `plan.order`; `last` multiplies what they leave."""

    plan: Plan
    method: str
    findings: Findings

    @property
    def in_logs(self) -> bool:
        return self.method == "max-sum"

    @property
    def heuristic(self) -> str:
        return self.plan.strategy if self.plan.strategy in HEURISTICS else "min-fill"

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self._step(index, name) for index, name in enumerate(self.plan.order))

    @cached_property
    def last(self) -> Step:
        return self._step(len(self.plan.order), None)

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        """Those that the question starts with, and then each step's result."""
        plan, question = self.plan, self.plan.question
        made = [
            (Symbol("τ", tuple(map(Argument, plan.named(scope))), number=number), tuple(sorted(scope)))
            for number, scope in enumerate(plan.scopes[len(question.scopes) :], 1)
        ]
        given = zip(self._given_symbols(), question.scopes, strict=True)
        return tuple(Factor(self, number, *each) for number, each in enumerate([*given, *made]))

    @cached_property
    def obstacle(self) -> Error | None:
        """Why the steps' numbers cannot be had, if so: `UnfinishedModel` or `TooLarge`. Finding out runs nothing."""
        try:
            require_finished(self.plan.question.situation.net)
            self.plan.require_affordable(retain=True)
        except (UnfinishedModel, TooLarge) as error:
            return error
        return None

    @cached_property
    def arrays(self) -> list[np.ndarray]:
        require_finished(self.plan.question.situation.net)
        return self.plan.question.arrays()

    @cached_property
    def run(self) -> Run:
        return execute(self.plan, in_logs=self.in_logs, retain=True, arrays=self.arrays)

    @cached_property
    def result(self) -> Posterior | Explanation:
        """The answer. Raises the `obstacle`, or `ImpossibleEvidence`."""
        if self.plan.question.maximize:
            return maximization.explanations(self.plan.question, best_assignments(self.run, 1))[0]
        return checked_posterior(self.run)

    @cached_property
    def traceback(self) -> tuple[Choice, ...]:
        """The maximised variables, last to first. Empty for sum-product; raises as `result` does."""
        if not self.plan.question.maximize or not isinstance(self.result, Explanation):
            return ()
        states = self.result.assignment
        return tuple(
            Choice(index, step.variable, states[step.variable], {name: states[name] for name in step.output})
            for index, step in reversed(list(enumerate(self.plan.steps)))
            if step.operation == "max"
        )

    @cached_property
    def used_in(self) -> dict[int, int]:
        """For each factor, the step that takes it in."""
        return {factor: index for index, bucket in enumerate(self.plan.buckets) for factor in bucket.inputs}

    @cached_property
    def factors_over(self) -> dict[int, list[int]]:
        over: dict[int, list[int]] = {variable: [] for variable in self.plan.question.sizes}
        for factor, scope in enumerate(self.plan.scopes):
            for variable in scope:
                over[variable].append(factor)
        return over

    def text(self, most_rows: int = 32) -> str:
        """The whole derivation. Factors with more than `most_rows` rows are given by their size alone."""
        return derivation_text.as_text(derivation_text.outline(self, most_rows))

    def markdown(self, most_rows: int = 32) -> str:
        return derivation_text.as_markdown(derivation_text.outline(self, most_rows))

    def latex(self, most_rows: int = 32) -> str:
        """A fragment for the body of a document. It needs no package."""
        return derivation_text.as_latex(derivation_text.outline(self, most_rows))

    def __repr__(self) -> str:
        return self.text()

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _step(self, index: int, variable: str | None) -> Step:
        bucket, factors = self.plan.buckets[index], self.factors
        output = factors[len(self.plan.question.scopes) + index]
        return Step(self, index, variable, bucket.operation, tuple(factors[f] for f in bucket.inputs), output)

    def _given_symbols(self) -> list[Symbol]:
        question = self.plan.question
        net, findings = question.situation

        def argument(name: str) -> Argument:
            return Argument(
                name, net.nodes[name].states[findings.observed[name]] if name in findings.observed else None
            )

        symbols = []
        for name, family in question.parts.scopes.items():
            if len(family) == 1:
                symbols.append(Symbol("P", (argument(name),), tuple(map(argument, net.nodes[name].parents))))
                continue
            for scope in family:
                arguments = tuple(argument(question.names[variable]) for variable in scope)
                symbols.append(Symbol("P", arguments[-1:], arguments[:-1]))
        return symbols + [Symbol("λ", (Argument(name),)) for name in question.weighted]


def derive(
    net: Network,
    targets: Iterable[str] | None,
    evidence: Evidence | None = None,
    *,
    method: str | None = None,
    order: Order = "auto",
    prune: bool = True,
) -> Derivation:
    """The steps of `query` ("sum-product", the default) or of `map_query` ("max-product" or "max-sum").

    Targets None derives the MPE, by default with max-sum.
    """
    method = method or ("max-sum" if targets is None else "sum-product")
    if method not in METHODS:
        raise ModelError(f"There is no method {method!r}; use {', '.join(METHODS)}.{did_you_mean(method, METHODS)}")
    if targets is None and method == "sum-product":
        raise ModelError("Name the nodes whose posterior you want.")
    planned = plan(net, targets, evidence, order=order, prune=prune, maximize=method != "sum-product")
    return Derivation(planned, method, net.checked_findings(evidence))


def _shown(values: np.ndarray, are_logs: bool, want_logs: bool) -> list[Cell]:
    if want_logs:
        logs = values if are_logs else log(values)
        return list(np.where(abs(logs) < 1e-15, 0.0, logs).tolist())  # ln 1 reads 0, and not a rounding error
    if not are_logs:
        return list(values.tolist())
    return [from_log(x, 6) if 700 < abs(x) < math.inf else math.exp(x) for x in values.tolist()]
