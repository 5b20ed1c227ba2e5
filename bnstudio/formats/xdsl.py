"""Reads the XDSL files of GeNIe and SMILE."""

import re
from xml.etree.ElementTree import Element

import numpy as np

from bnstudio.display import counted
from bnstudio.errors import FileError
from bnstudio.formats.draft import Draft, DraftNode
from bnstudio.formats.io import Source
from bnstudio.formats.xdsl_writer import DEFAULT_COLOR, write
from bnstudio.formats.xmltree import Document, child_text
from bnstudio.model.cases import Case
from bnstudio.model.diagram import Group, TextNote
from bnstudio.model.distributions import Function, NoisyMax, Table
from bnstudio.model.node import unknown_state

__all__ = ["parse", "write"]

_KIND_WORDS = {"equation": "equation (continuous)", "mau": "multi-attribute utility", "noisyadder": "noisy-adder"}
_READ = {"state", "parents", "probabilities", "resultingstates", "strengths", "parameters", "intervals", "pointvalues"}
_LOOKS = {"name", "comment", "position", "interior", "outline", "font", "barchart", "window"}


def parse(source: Source) -> Draft:
    document, draft = Document(source.data), Draft()
    root = document.root
    if root.find("nodes") is None:
        raise FileError("It has no <nodes> element.")
    elements = root.findall("nodes/*")
    for element in elements:
        _node(draft, document, element)
    draft.refuse_unsupported()
    for element in root.findall("dynamic/*"):  # temporal arcs, although no node is marked as dynamic
        draft.unsupported("dynamic (temporal)", element.get("id", "?"))
    genie = root.find("extensions/genie")
    by_agrum = genie is not None and genie.get("app", "").startswith("aGrUM")
    for node, element in zip(draft.nodes.values(), elements, strict=True):
        if by_agrum and len(node.parents) > 1:
            node.parents = node.parents[::-1]
            draft.remark("aGrUM lists parents in reverse, against the format, so they were turned round in", node.name)
        _distribution(draft, document, node, element)
    draft.name = root.get("id", "")
    if genie is not None:
        draft.name, draft.notes = genie.get("name") or draft.name, genie.findtext("comment", "")
        _drawing(draft, document, genie)
    for case in root.findall("cases/case"):
        findings = {each.get("node", ""): each.get("state", "") for each in case.findall("evidence")}
        draft.cases.append(Case(case.get("name", "").strip() or "Case", findings, notes=case.findtext("comment", "")))
        draft.ignore(f"<{each.tag}> in cases" for each in case if each.tag not in ("evidence", "comment"))
    draft.ignore(f"<{each.tag}>" for each in root if each.tag not in ("nodes", "extensions", "cases"))
    return draft


def _node(draft: Draft, document: Document, element: Element) -> None:
    node = draft.add(element.get("id", ""))
    if element.tag not in ("cpt", "deterministic", "noisymax"):
        return draft.unsupported(_KIND_WORDS.get(element.tag, element.tag), node.name)
    if element.get("dynamic"):
        return draft.unsupported("dynamic (temporal)", node.name)
    states = element.findall("state")
    node.states = [state.get("id", "") for state in states]
    parents = child_text(element, "parents")
    node.parents = [parents] if parents in draft.nodes else parents.split()
    for tag in ("intervals", "pointvalues"):
        if (numbers := element.find(tag)) is not None:
            draft.set_numbers(node, document.numbers(numbers, node.name).tolist(), edges=tag == "intervals")
    draft.ignore(f"<{child.tag}>" for child in element if child.tag not in _READ)
    if len(element.keys()) > 1 or any(len(state.keys()) > 1 for state in states):
        draft.ignore(f"{key}=" for each in (element, *states) for key in each.attrib if key != "id")
    return None


def _distribution(draft: Draft, document: Document, node: DraftNode, element: Element) -> None:
    def numbers(tag: str) -> np.ndarray:
        return np.empty(0) if (found := element.find(tag)) is None else document.numbers(found, node.name)

    if element.tag == "noisymax":
        node.distribution = _noisy_max(draft, node, numbers("strengths"), numbers("parameters"))
    elif results := child_text(element, "resultingstates").split():
        index = {state: position for position, state in enumerate(node.states)}
        if unknown := [state for state in results if state not in index]:
            raise FileError(unknown_state(node.name, node.states, unknown[0]))
        if len(results) != (row_count := draft.shape(node)[0]):
            raise FileError(f"'{node.name}' has {counted(len(results), 'resulting state')}, but needs {row_count:,}.")
        node.distribution = Function(np.array([index[state] for state in results]))
    elif (cells := numbers("probabilities")).size:
        node.distribution = Table(draft.rows(node, cells))


def _noisy_max(draft: Draft, node: DraftNode, strengths: np.ndarray, parameters: np.ndarray) -> NoisyMax:
    sizes, width = [len(draft.node(parent).states) for parent in node.parents], len(node.states)
    if not width or parameters.size != (sum(sizes) + 1) * width:
        found = counted(parameters.size, "parameter")
        raise FileError(f"The noisy-MAX node '{node.name}' has {found}, but needs {(sum(sizes) + 1) * width:,}.")
    rows, links, start = parameters.reshape(-1, width), [], 0
    for parent, size in zip(node.parents, sizes, strict=True):
        owners = strengths[start : start + size] if strengths.size else np.arange(size)
        if strengths.size not in (0, sum(sizes)) or sorted(owners.tolist()) != list(range(size)):
            raise FileError(f"The strengths of '{node.name}' do not list each state of '{parent}' once.")
        links.append(rows[start : start + size][np.argsort(owners)])
        start += size
    return NoisyMax(tuple(links), rows[-1], tuple(range(width)))


def _drawing(draft: Draft, document: Document, genie: Element) -> None:
    """Each submodel is a page with coordinates of its own, and becomes a group."""
    pages = [(genie, "")]
    for page, (container, title) in enumerate(pages):
        members = []
        for element in container:
            if element.tag == "submodel":
                name = child_text(element, "name") or element.get("id", "")
                pages.append((element, f"{title} / {name}" if title else name))
            elif element.tag == "textbox" and (box := _box(document, element)):
                note = TextNote(element.findtext("caption", ""), (box[0], box[1]), max(box[2] - box[0], 40))
                draft.text_notes.append((page, note))
            elif element.tag == "node" and (node := draft.nodes.get(element.get("id", ""))):
                members.append(node.name)
                node.label, node.notes = element.findtext("name", ""), element.findtext("comment", "")
                node.color, node.page = _color(element), page
                if box := _box(document, element):
                    node.position = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
                extras = (child for child in element if child.tag not in _LOOKS)
                draft.ignore("descriptions of states" if each.tag == "state" else f"<{each.tag}>" for each in extras)
            elif element.tag not in _LOOKS or (page and element.tag == "comment"):
                draft.ignore([f"<{element.tag}>"])
        if page and members:
            draft.groups.append(Group(title, tuple(members), _color(container)))


def _box(document: Document, element: Element) -> list[float] | None:
    position = element.find("position")
    box = [] if position is None else document.numbers(position, element.get("id", "a text box")).tolist()
    return box if len(box) == 4 else None


def _color(element: Element) -> str:
    color = "" if (interior := element.find("interior")) is None else interior.get("color", "").lower()
    return f"#{color}" if color != DEFAULT_COLOR and re.fullmatch("[0-9a-f]{6}", color) else ""
