"""Reads the XML that UnBBayes calls XMLBIF 0.6, which shares little more than its name with the earlier versions."""

from xml.etree.ElementTree import Element

from bnstudio.errors import FileError
from bnstudio.formats.draft import Draft
from bnstudio.formats.tokens import is_number
from bnstudio.formats.xmltree import Document, child_text
from bnstudio.model.distributions import Table


def parse_document(document: Document) -> Draft:
    root = document.root
    draft = Draft(name=child_text(root, "header/name"))
    for element in root.iterfind("network/variables/variable"):
        _variable(draft, element)
    draft.refuse_unsupported()
    for element in root.iterfind("network/conditionaldistributionset/conditionaldistribution"):
        _distribution(draft, document, element)
    for edge in root.iterfind("network/structure/edge"):
        child, parent = draft.node(edge.get("child", "")), edge.get("parent", "")
        if parent not in child.parents:
            if child.distribution is not None:
                raise FileError(f"The table of '{child.name}' leaves out its parent '{parent}'.")
            child.parents = [*child.parents, parent]
    draft.ignore(f"<{tag}>" for tag in ("hierarchy", "explanation") if any(map(len, root.iter(tag))))
    return draft


def _variable(draft: Draft, element: Element) -> None:
    node, kind = draft.add(element.get("name", "")), element.get("type", "").lower()
    if kind != "discreteprobabilistic":
        draft.unsupported(kind.removesuffix("probabilistic") or "untyped", node.name)
    node.states = [state.get("name", "") for state in element.iterfind("state")]
    node.label, node.notes = child_text(element, "description"), child_text(element, "metaphore/description")
    if is_number(x := element.get("xPos", "")) and is_number(y := element.get("yPos", "")):
        node.position = float(x), float(y)


def _distribution(draft: Draft, document: Document, element: Element) -> None:
    """The table is in row order over the parents as they are listed."""
    owner, table = element.find("owner"), element.find("cpt")
    node = draft.node("" if owner is None else owner.get("name", ""))
    if node.distribution is not None:
        raise FileError(f"'{node.name}' has more than one table.")
    for listing in (element.findall("parents/parent"), element.findall("cpt/*")):
        if any(each.get("index") != str(index) for index, each in enumerate(listing)):
            raise FileError(f"The parents and numbers of '{node.name}' must be listed in the order of their indices.")
    node.parents = [parent.get("name", "") for parent in element.iterfind("parents/parent")]
    if table is not None and (cells := document.numbers(table, node.name)).size:
        node.distribution = Table(draft.rows(node, cells))
