"""Writes the XDSL files of GeNIe and SMILE."""

import numpy as np

from bnstudio.formats.export import Export, row_texts
from bnstudio.formats.identifiers import PLAIN
from bnstudio.formats.io import Written
from bnstudio.formats.placement import in_rows
from bnstudio.formats.xmltree import escape
from bnstudio.model.diagram import Group
from bnstudio.model.distributions import Function, NoisyMax
from bnstudio.model.edits.states import add_state, set_states
from bnstudio.model.network import Network
from bnstudio.model.node import Node

DEFAULT_COLOR = "e5f6f7"
_HELD = ("labels", "notes", "positions", "colours", "text on the canvas", "cases", "deterministic", "noisy-max")
_FONT = '<font color="000000" name="Arial" size="8" />'


def write(net: Network) -> Written:
    # GeNIe wants two states or more, and a noisy-MAX node's states from the strongest to the absent one.
    single = [name for name, node in net.nodes.items() if len(node.states) == 1]
    for name in single:
        net = add_state(net, name, "never" if net.nodes[name].states == ("impossible",) else "impossible")
    noisy = {name: node.distribution for name, node in net.nodes.items() if isinstance(node.distribution, NoisyMax)}
    expanded = [name for name, given in noisy.items() if _strengths(given) is None]
    unranked = [
        name
        for name, given in noisy.items()
        if list(given.ranking) != sorted(given.ranking) and _strengths(given) is not None
    ]
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in unranked:
        alike.setdefault(tuple(net.nodes[name].states[index] for index in noisy[name].ranking), []).append(name)
    for states, names in alike.items():
        net = set_states(net, names, states)

    members = [member for group in net.diagram.groups for member in group.members]
    groups = net.diagram.groups if len(set(members)) == len(members) else ()  # a node lies in one submodel at most
    export = Export(in_rows(net), "GeNIe XDSL", [*_HELD, "groups"] if groups else _HELD)
    export.note("GeNIe needs two states, so an impossible one was added to", single)
    export.note("GeNIe needs a noisy-MAX node's strongest state first, so the states were reordered in", unranked)
    export.note("GeNIe needs each noisy-MAX parent to have a state with no effect, so full tables replace", expanded)
    identifier = PLAIN.legalise([net.name or "unknown"], "net")[0]
    nodes = [line for node in export.nodes(parents_first=True) for line in _node(export, node)]
    genie = f'genie version="1.0" app="bnstudio" name="{escape(net.name or identifier)}"'
    body = [
        *_element("nodes", nodes),
        *_cases(export),
        *_element("extensions", _element(genie, _drawing(export, groups))),
    ]
    smile = _element(f'smile version="1.0" id="{identifier}" numsamples="10000"', body)
    return export.written(['<?xml version="1.0" encoding="UTF-8"?>', *smile])


def _element(opening: str, content: list[str]) -> list[str]:
    return [f"<{opening}>", *(f"\t{line}" for line in content), f"</{opening.partition(' ')[0]}>"]


def _texts(**values: str) -> list[str]:
    return [f"<{tag}>{escape(text)}</{tag}>" for tag, text in values.items() if text]


def _strengths(noisy: NoisyMax) -> list[list[int]] | None:
    """Each parent's states, ending in one that has no effect; None if a parent has no such state."""
    absent = np.arange(len(noisy.leak)) == noisy.ranking[-1]
    orders = []
    for link in noisy.links:
        if not len(idle := np.flatnonzero((link == absent).all(axis=1))):
            return None
        orders.append([*(state for state in range(len(link)) if state != idle[-1]), int(idle[-1])])
    return orders


def _node(export: Export, node: Node) -> list[str]:
    states, given = export.states[node.name], node.distribution
    lines = [*(f'<state id="{state}" />' for state in states), *_texts(parents=" ".join(export.parents(node)))]
    if isinstance(given, Function):
        tag = "deterministic"
        lines += _texts(resultingstates=" ".join(states[index] for index in given.outcomes.tolist()))
    elif isinstance(given, NoisyMax) and (orders := _strengths(given)) is not None:
        tag = "noisymax"
        rows = np.vstack([*(link[order] for link, order in zip(given.links, orders, strict=True)), given.leak])
        lines += _texts(strengths=" ".join(str(state) for order in orders for state in order))
        lines.append(f"<parameters>{' '.join(row_texts(rows))}</parameters>")
    else:
        tag = "cpt"
        lines.append(f"<probabilities>{' '.join(row_texts(node.rows))}</probabilities>")
    return _element(f'{tag} id="{export.names[node.name]}"', lines)


def _cases(export: Export) -> list[str]:
    lines = []
    for case in export.net.cases:
        findings = [
            f'<evidence node="{export.names[name]}" state="{export.state(name, finding)}" />'
            for name, finding in case.evidence.items()
            if isinstance(finding, str)
        ]
        lines += _element(f'case name="{escape(case.name)}"', [*_texts(comment=case.notes), *findings])
    return lines and _element("cases", lines)


def _drawing(export: Export, groups: tuple[Group, ...]) -> list[str]:
    net = export.net

    def icon(title: str, color: str, center: tuple[int, int]) -> list[str]:
        x, y = center
        colors = [f'<interior color="{color[1:].lower() or DEFAULT_COLOR}" />', '<outline color="000080" />']
        return [
            f"<name>{escape(title)}</name>",
            *colors,
            _FONT,
            f"<position>{x - 60} {y - 25} {x + 60} {y + 25}</position>",
        ]

    def node(name: str) -> list[str]:
        lines = icon(net.nodes[name].title, net.diagram.colors.get(name, ""), export.positions[name])
        return _element(f'node id="{export.names[name]}"', [*lines, *_texts(comment=net.nodes[name].notes)])

    grouped = {member for group in groups for member in group.members}
    lines = [*_texts(comment=net.notes), *(line for name in net.nodes if name not in grouped for line in node(name))]
    identifiers = PLAIN.legalise([*export.names.values(), *(f"Group {index + 1}" for index in range(len(groups)))], "")
    for identifier, group in zip(identifiers[len(net.nodes) :], groups, strict=True):
        if group.members:
            content = icon(group.label, group.color, export.positions[group.members[0]])
            lines += _element(
                f'submodel id="{identifier}"', content + [ln for name in group.members for ln in node(name)]
            )
    for note in net.diagram.notes:
        x, y = export.placed(note.position)
        box = f"<position>{x} {y} {x + round(note.width)} {y + 60}</position>"
        lines += _element("textbox", [f"<caption>{escape(note.text)}</caption>", _FONT, box])
    return lines
