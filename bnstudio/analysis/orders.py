"""What each elimination order would cost, side by side. It comes from plans alone, so a ruinous order is harmless."""

from collections.abc import Iterable
from dataclasses import dataclass

from bnstudio import progress
from bnstudio.display import Grid, Tabular, byte_size, counted, quantity
from bnstudio.graph.ordering import HEURISTICS
from bnstudio.inference.planning import Order, Plan, plan_for
from bnstudio.inference.question import Situation, pose
from bnstudio.model.findings import Evidence
from bnstudio.model.network import Network


@dataclass(frozen=True, repr=False, eq=False)
class OrderComparison(Tabular):
    """`plans` has each heuristic's, then "search" and, if one was given, "own"."""

    plans: dict[str, Plan]

    @property
    def best(self) -> str:
        """The order with the fewest operations."""
        return min(self.plans, key=lambda name: self.plans[name].operations)

    def grid(self) -> Grid:
        fewest = self.plans[self.best].operations
        rows = [
            (
                name,
                plan.width,
                quantity(plan.largest_factor),
                quantity(plan.operations),
                byte_size(plan.memory),
                "too large to run" if not plan.affordable else "fewest operations" if plan.operations == fewest else "",
            )
            for name, plan in self.plans.items()
        ]
        plan = self.plans[self.best]
        caption = f"{counted(len(plan.order), 'variable')} to eliminate, {counted(len(plan.pruned), 'table')} pruned"
        return Grid(("order", "width", "largest factor", "operations", "memory", "note"), rows, caption)


def compare_orders(
    net: Network,
    targets: Iterable[str] | None,
    evidence: Evidence | None = None,
    *,
    own: Iterable[str] | None = None,
    prune: bool = True,
    maximize: bool = False,
) -> OrderComparison:
    """Plan a question, given as for `plan`, in every order. `own` is the user's list."""
    question = pose(Situation.of(net, evidence), targets, maximize, prune)
    orders: list[Order] = [*HEURISTICS, "search"]
    if own is not None:
        orders.append([own] if isinstance(own, str) else own)
    plans = {}
    for done, order in enumerate(orders):
        progress.report("Comparing orders", done / len(orders))
        plan = plan_for(question, order)
        _ = plan.memory  # worked out here, and not on the thread that shows it
        plans[plan.strategy] = plan
    return OrderComparison(plans)
