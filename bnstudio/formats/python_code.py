"""The text for "Copy as Python": a script that asks the present question again.

Names enter it only through `repr`, so that they stay text.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from bnstudio.files import PathLike
from bnstudio.model.distributions import NoisyMax, Table
from bnstudio.model.findings import Do, Evidence, Finding
from bnstudio.model.network import Network
from bnstudio.model.node import Node

Question = Literal["beliefs", "joint", "map"]


def query_code(
    net: Network,
    question: Question = "beliefs",
    targets: Iterable[str] | None = None,
    evidence: Evidence | None = None,
    *,
    path: PathLike | None = None,
    order: str | Sequence[str] | None = None,
    method: str | None = None,
) -> str:
    """A script that leaves its answer in `result`, and prints it.

    Give `path` if that file holds the model as it is now; otherwise the model is spelled out. With no targets,
    "beliefs" gives all of them and "map" the MPE.
    """
    names = [str(name) for name in net.checked_names(targets or ())]
    findings = [
        f"    {str(name)!r}: {_finding(net.nodes[name], f)}," for name, f in net.checked_findings(evidence).items()
    ]
    options = "" if order is None else f", order={order if isinstance(order, str) else [*map(str, order)]!r}"
    calls = {
        "beliefs": f"bn.Engine(net).beliefs(evidence{f', targets={names!r}' if names else ''})",
        "joint": f"bn.query(net, {names!r}, evidence{options})",
        "map": f"bn.map_query(net, {names or None!r}, evidence{options}{f', method={method!r}' if method else ''})",
    }
    model = model_code(net) if path is None else f"net = bn.load({str(path)!r})"
    given = ["evidence = {", *findings, "}"] if findings else ["evidence = {}"]
    return "\n".join(["import bnstudio as bn", "", model, *given, f"result = {calls[question]}", "print(result)", ""])


def model_code(net: Network) -> str:
    """A statement that builds `net`, with all that affects its probabilities."""
    return "\n".join(["net = bn.Network([", *(f"    {_node(node)}," for node in net.nodes.values()), "])"])


def _node(node: Node) -> str:
    given = node.distribution
    arguments = [repr(str(node.name)), _names(node.states), _names(node.parents)]
    if isinstance(given, Table):
        arguments.append(f"table={_rows(given.rows) if node.parents else _numbers(given.rows[0].tolist())}")
    elif isinstance(given, NoisyMax):
        arguments.append(f"links=[{', '.join(map(_rows, given.links))}]")
        arguments.append(f"leak={_numbers(given.leak.tolist())}")
        arguments.append(f"ranking={_names(node.states[index] for index in given.ranking)}")
    elif given.formula:
        arguments.append(f"formula={given.formula!r}")
    else:
        arguments.append(f"outcomes={_names(node.states[index] for index in given.outcomes.tolist())}")
    if node.intervals:
        arguments.append(f"intervals=[{', '.join(map(_numbers, node.intervals))}]")
    return f"bn.Node.{node.kind.replace('-', '_')}({', '.join(arguments)})"


def _names(names: Iterable[str]) -> str:
    return repr([str(name) for name in names])


def _numbers(numbers: Iterable[float]) -> str:
    return f"[{', '.join(repr(number) if math.isfinite(number) else f'float({str(number)!r})' for number in numbers)}]"


def _rows(rows: np.ndarray) -> str:
    return "[\n" + "".join(f"        {_numbers(row)},\n" for row in rows.tolist()) + "    ]"


def _finding(node: Node, finding: Finding) -> str:
    if isinstance(finding, Do):
        return f"bn.do({str(finding.state)!r})"
    if isinstance(finding, frozenset):
        return "{" + _names(state for state in node.states if state in finding)[1:-1] + "}"
    return repr(str(finding) if isinstance(finding, str) else {str(state): finding[state] for state in node.states})
