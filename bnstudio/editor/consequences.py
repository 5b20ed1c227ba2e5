"""What an edit did besides what was asked for, in words for the user."""

import numpy as np

from bnstudio.display import counted, listed
from bnstudio.model.distributions import Flag
from bnstudio.model.network import Network
from bnstudio.model.node import Node


def consequences(old: Network, new: Network) -> str:
    """Formulas, findings and expectations that were dropped, and rows that were made up, in the nodes that stay."""
    if old.nodes is new.nodes:
        return ""
    pairs = [(old.nodes[name], node) for name, node in new.nodes.items() if old.nodes.get(name, node) is not node]
    sentences = []
    if lost := [node.title for was, node in pairs if was.formula and not node.formula]:
        subject = "The formula of {} was" if len(lost) == 1 else "The formulas of {} were"
        sentences.append(subject.format(listed(lost, 4)) + " dropped; the outcomes stay as a table.")
    if invented := [node for was, node in pairs if _has_new_rows(was, node)]:
        rows, names = counted(sum(map(_invented, invented)), "row"), listed((node.title for node in invented), 4)
        sentences.append(f"{rows} of {names} had to be made up: see the problems list.")
    restated = {node.name for was, node in pairs if was.states != node.states}
    if dropped := _mentions(old, restated) - _mentions(new, restated):
        sentences.append(f"{counted(dropped, 'finding or expectation', 'findings or expectations')} went with it.")
    return " ".join(sentences)


def _invented(node: Node) -> int:
    flags = node.distribution.flags
    return 0 if flags is None else int(np.count_nonzero(flags == Flag.INVENTED))


def _has_new_rows(was: Node, node: Node) -> bool:
    """A new parent only repeats the rows that were flagged before."""
    repeats = node.row_count // was.row_count if len(node.parents) > len(was.parents) else 1
    return _invented(node) > _invented(was) * repeats


def _mentions(net: Network, names: set[str]) -> int:
    findings = [net.evidence, net.muted, *(case.evidence for case in net.cases)]
    expected = sum(expectation.node in names for case in net.cases for expectation in case.expectations)
    return expected + sum(len(names & each.keys()) for each in findings)
