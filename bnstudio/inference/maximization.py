"""The MPE, marginal MAP and their runners-up, by max-product or max-sum (Koller and Friedman, 2009, chapter 13)."""

from collections.abc import Iterable, Sequence
from numbers import Integral

from bnstudio import limits
from bnstudio.errors import ImpossibleEvidence, ModelError, TooLarge, did_you_mean
from bnstudio.inference.beam import beam_search
from bnstudio.inference.bounding import bounded_search
from bnstudio.inference.elimination import run_evidence
from bnstudio.inference.execution import Run, execute
from bnstudio.inference.planning import OWN_ORDER, Order, Plan, is_auto, plan_for, quick_plan, searched
from bnstudio.inference.question import Question, Situation, pose
from bnstudio.inference.results import Explanation
from bnstudio.inference.traceback import Assignment, best_assignments
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network
from bnstudio.model.problems import require_finished

METHODS = ("max-sum", "max-product")

_WORTH_SEARCHING = 10**8  # operations; below this, elimination takes well under a second
_BYTES_PER_RANKED_STATE = 200  # its entries in two dicts, and its detours


def map_query(
    net: Network,
    targets: Iterable[str] | None = None,
    evidence: Evidence | None = None,
    *,
    order: Order = "auto",
    method: str = "max-sum",
    prune: bool = True,
) -> Explanation:
    """The most probable states of the targets together; with targets None, of all unobserved nodes (the MPE)."""
    return map_top(net, targets, evidence, 1, order=order, method=method, prune=prune)[0]


def map_top(
    net: Network,
    targets: Iterable[str] | None = None,
    evidence: Evidence | None = None,
    k: int = 5,
    *,
    order: Order = "auto",
    method: str = "max-sum",
    prune: bool = True,
) -> list[Explanation]:
    """The `k` most probable assignments, best first; fewer if there are not that many possible ones."""
    check_method(method)
    if not isinstance(k, Integral) or k < 1:
        raise ModelError(f"The number of explanations must be a whole number from 1 up, not {k!r}.")
    require_finished(net)
    question = pose(Situation.of(net, evidence), targets, True, prune)
    k = _affordable_count(question, int(k))
    plan, found = quick_plan(question) if is_auto(order) else plan_for(question, order), None
    if is_auto(order):  # a narrow beam is often done before a search for a better order would be
        found = _beam_instead(plan, k, limits.MAX_SEARCH_OPERATIONS // 8)
        plan = searched(plan) if found is None else plan
    if found is None:
        found = _search_instead(plan, k)
    if found is None:
        # A runner-up may lie any distance below the best, so only logarithms are safe for ranking.
        found = best_assignments(run_maximization(plan, method if k == 1 else "max-sum"), k)
    return explanations(question, found)


def check_method(method: str) -> None:
    if method not in METHODS:
        raise ModelError(f"There is no method {method!r}; use {' or '.join(METHODS)}.{did_you_mean(method, METHODS)}")


def run_maximization(plan: Plan, method: str) -> Run:
    """Max-product goes over to logarithms where its numbers would underflow."""
    return execute(plan, in_logs=method == "max-sum", retain=True)


def explanations(question: Question, found: Sequence[Assignment]) -> list[Explanation]:
    """Assignments in names, with their probability given the findings. Raises `ImpossibleEvidence` if there is none."""
    if not found:
        raise ImpossibleEvidence
    net, findings = question.situation
    log_evidence = run_evidence(question.situation).log_total
    targets = [
        (name, net.nodes[name].states, question.parts.index[name], findings.observed.get(name, 0))
        for name in question.targets
    ]
    return [
        Explanation(
            {name: options[states.get(v, fixed)] for name, options, v, fixed in targets}, log_joint, log_evidence
        )
        for states, log_joint in found
    ]


def _affordable_count(question: Question, k: int) -> int:
    combinations = 1
    for variable in question.maximized:
        combinations = min(k, combinations * question.sizes[variable])
    needed = combinations * (len(question.targets) + 4) * _BYTES_PER_RANKED_STATE
    if combinations > 1 and needed > limits.memory_limit():
        raise TooLarge.memory(f"A list of {combinations:,} explanations", needed, limits.memory_limit())
    return combinations


def _beam_instead(plan: Plan, k: int, budget: int) -> list[Assignment] | None:
    if not plan.affordable:
        return beam_search(plan, k, budget)
    return beam_search(plan, k, min(plan.operations // 4, budget)) if plan.operations > _WORTH_SEARCHING else None


def _search_instead(plan: Plan, k: int) -> list[Assignment] | None:
    """The answer by a search that succeeds where the plan is dear: for its maximisations, or for summing first."""
    if plan.strategy == OWN_ORDER:
        return None
    found = _beam_instead(plan, k, limits.MAX_SEARCH_OPERATIONS)
    if found is not None or not (plan.question.summed and plan.question.maximized):
        return found
    if not plan.affordable:
        found = bounded_search(plan.question, k)
        if found is None:
            plan.require_affordable(True, "Branch and bound is past its limit too.")
        return found
    return bounded_search(plan.question, k, plan.operations // 4) if plan.operations > _WORTH_SEARCHING else None
