"""XMLBIF 0.3, and for reading also 0.2 (Cozman, 1998), as JavaBayes, Weka, AIspace, SamIam and others write it."""

from xml.etree.ElementTree import Element

from bnstudio.display import listed
from bnstudio.errors import FileError
from bnstudio.formats import unbbayes
from bnstudio.formats.draft import Draft
from bnstudio.formats.export import Export, row_texts
from bnstudio.formats.identifiers import Naming
from bnstudio.formats.io import Source, Written
from bnstudio.formats.properties import HELD, network_properties, node_properties, read_property
from bnstudio.formats.xmltree import Document, child_text, escape, legal
from bnstudio.model.distributions import Table
from bnstudio.model.network import Network

_ANY_TEXT = Naming(mend=lambda name: legal(name).strip())


def parse(source: Source) -> Draft:
    document, draft = Document(source.data), Draft()
    if document.root.find("network/variables/variable/state") is not None:
        return unbbayes.parse_document(document)
    networks = list(document.root.iter("network"))
    if not networks:
        raise FileError("It has no NETWORK element.")
    if len(networks) > 1:
        draft.notices.append(f"The file holds {len(networks)} networks, and only the first was opened.")
    network = networks[0]
    draft.name = child_text(network, "name")
    for element in network.findall("property"):
        read_property(draft, None, element.text or "")
    for element in network.iter("variable"):
        _variable(draft, element)
    draft.refuse_unsupported()
    version = _attribute(document.root, "version")
    for element in network.iter("definition"):
        _definition(draft, document, element, child_slowest=False)
    for element in network.iter("probability"):
        _definition(draft, document, element, child_slowest=not version.startswith("0.3"))
    known = {"name", "property", "variable", "definition", "probability"}
    unknown = [f"<{element.tag}>" for element in network if element.tag not in known]
    if unknown and not any(node.distribution for node in draft.nodes.values()):
        raise FileError(f"It is a dialect of XMLBIF that cannot be read: its network is made of {listed(unknown, 4)}.")
    draft.ignore(unknown)
    return draft


def _attribute(element: Element, key: str) -> str:
    return next((value.strip() for name, value in element.items() if name.lower() == key), "")


def _variable(draft: Draft, element: Element) -> None:
    node = draft.add(child_text(element, "name"))
    kind = (_attribute(element, "type") or child_text(element, "type")).lower()
    if kind not in ("", "nature", "discrete", "chance"):
        draft.unsupported(kind, node.name)
    states = []
    for child in element:
        text = (child.text or "").strip()
        if child.tag in ("outcome", "value"):
            states.append(text[3:-3] if text.startswith(r"'\'") and text.endswith(r"\''") else text)  # Weka's quotes
        elif child.tag == "property":
            read_property(draft, node, text)
        elif child.tag == "observed" and text:  # AIspace's
            draft.evidence[node.name] = text
        elif child.tag not in ("name", "type"):
            draft.ignore([f"<{child.tag}>"])
    node.states = states


def _definition(draft: Draft, document: Document, element: Element, child_slowest: bool) -> None:
    node = draft.node(child_text(element, "for"))
    if node.distribution is not None or node.parents or len(element.findall("table")) > 1:
        raise FileError(f"'{node.name}' has more than one table.")
    node.parents = [(given.text or "").strip() for given in element.findall("given")]
    for child in element:
        if child.tag == "property":
            draft.ignore(["properties of tables"])
        elif child.tag not in ("for", "given", "table"):
            raise FileError(f"The table of '{node.name}' is given by <{child.tag.upper()}>, and only TABLE is read.")
        elif child.tag == "table" and (cells := document.numbers(child, node.name)).size:
            node.distribution = Table(draft.rows(node, cells, child_slowest))


def write(net: Network) -> Written:
    export = Export(net, "XMLBIF", HELD, _ANY_TEXT, _ANY_TEXT)
    name = legal(net.name).strip() or "unknown"
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>", _tag("NAME", name)]
    lines += (_tag("PROPERTY", text) for text in network_properties(net, name))
    for node in export.nodes():
        lines += ('<VARIABLE TYPE="nature">', _tag("NAME", export.names[node.name]))
        lines += (_tag("OUTCOME", state) for state in export.states[node.name])
        lines += (_tag("PROPERTY", text) for text in node_properties(export, node))
        lines.append("</VARIABLE>")
    for node in export.nodes():
        lines += ("<DEFINITION>", _tag("FOR", export.names[node.name]))
        lines += (_tag("GIVEN", parent) for parent in export.parents(node))
        lines += ("  <TABLE>" + "\n    ".join(row_texts(node.rows)) + "</TABLE>", "</DEFINITION>")
    return export.written([*lines, "</NETWORK>", "</BIF>"])


def _tag(tag: str, text: str) -> str:
    return f"  <{tag}>{escape(text)}</{tag}>"
