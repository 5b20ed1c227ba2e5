"""Answers the Query panel's questions, as a table to show and marks for the canvas. For a worker thread."""

from collections.abc import Mapping
from dataclasses import dataclass

from bnstudio.analysis.map_comparison import compare_map, ranking_grid
from bnstudio.display import Cell, Grid, from_log
from bnstudio.editor.asking import Asking
from bnstudio.editor.belief_source import BeliefSource
from bnstudio.editor.marks import Badge, LegendEntry, Marks, NodeMark
from bnstudio.errors import TooLarge
from bnstudio.inference.elimination import query
from bnstudio.inference.maximization import map_top
from bnstudio.model.network import Network

MOST_JOINT_ROWS = 100_000
_LARGE = 300  # nodes


@dataclass(frozen=True)
class QueryAnswer:
    grid: Grid
    marks: tuple[Marks, ...] = ()  # for each column after the first, if the columns are assignments


def winner_marks(assignment: Mapping[str, str], title: str) -> Marks:
    badge = Badge(f"★ {title}", "green", "top-right")
    nodes = {name: NodeMark((badge,), chosen_state=state) for name, state in assignment.items()}
    return Marks(nodes, legend=(LegendEntry(badge, "the framed state is the winning one"),))


def posterior(net: Network, targets: tuple[str, ...], asking: Asking, joint: bool) -> QueryAnswer:
    def ask(names: tuple[str, ...]) -> Grid:
        answer = query(net, names, net.evidence, order=asking.order(net), prune=asking.prune)
        if (rows := answer.table.size) > MOST_JOINT_ROWS:
            message = (
                f"The joint table has {rows:,} rows, and at most {MOST_JOINT_ROWS:,} are listed. Use fewer targets."
            )
            raise TooLarge(message, rows, MOST_JOINT_ROWS, names)
        return answer.grid()

    if joint or len(targets) == 1:
        return QueryAnswer(Grid([*(net.nodes[name].title for name in targets), "probability"], ask(targets).rows))
    rows = [(net.nodes[name].title, *row) for name in targets for row in ask((name,)).rows]
    return QueryAnswer(Grid(("node", "state", "probability"), rows))


def _uses_engine(net: Network, asking: Asking) -> bool:
    """The compiled tree is much quicker on a large network. On a small one, a tie must fall as in the steps."""
    return len(net.nodes) > _LARGE and (asking.strategy, asking.max_method) == ("auto", "max-sum")


def most_probable(
    net: Network, targets: tuple[str, ...], asking: Asking, count: int, source: BeliefSource
) -> QueryAnswer:
    wanted, order = asking.targets(targets), asking.order(net)
    if wanted is None and count == 1 and _uses_engine(net, asking):
        ranked = [source.engine(net).mpe(net.evidence)]
    else:
        ranked = map_top(net, wanted, net.evidence, count, order=order, method=asking.method, prune=asking.prune)
    title = asking.kind.upper()
    marks = tuple(winner_marks(each.assignment, f"no. {n}" if n > 1 else title) for n, each in enumerate(ranked, 1))
    caption = f"Probability given the findings: {from_log(ranked[0].log_probability, 6)}"
    rows: list[tuple[Cell, ...]]
    if count == 1:
        rows = [(net.nodes[name].title, state) for name, state in ranked[0].assignment.items()]
        return QueryAnswer(Grid(("node", "state"), rows, caption), marks)
    grid = ranking_grid(ranked)
    rows = [("probability", *grid.rows[0][1:]), *((net.nodes[str(name)].title, *rest) for name, *rest in grid.rows[1:])]
    return QueryAnswer(Grid(grid.headers, rows, "Click a column to mark it on the canvas."), marks)


def compared(net: Network, targets: tuple[str, ...], asking: Asking, source: BeliefSource) -> QueryAnswer:
    model = source.engine(net) if _uses_engine(net, asking) else net
    result = compare_map(
        model, targets, net.evidence, order=asking.order(net), method=asking.max_method, prune=asking.prune
    )
    titles = [{"marginal MAP": "MAP", "likeliest alone": "alone"}.get(key, key) for key in result.answers]
    answers = list(result.answers.values())
    rows = [(net.nodes[name].title, *(answer.assignment[name] for answer in answers)) for name in result.beliefs]
    rows.append(("probability", *(from_log(answer.log_probability, 4) for answer in answers)))
    differing = ", ".join(net.nodes[name].title for name in result.disagreements[:6])
    verdict = f"They differ on {differing}." if differing else "Here they agree."
    marks = tuple(winner_marks(answer.assignment, title) for answer, title in zip(answers, titles, strict=True))
    return QueryAnswer(Grid(("node", *titles), rows, f"{verdict} {result.grid().caption.rstrip('.')}."), marks)
