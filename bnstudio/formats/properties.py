"""The free-text properties that BIF and XMLBIF share, such as `position = (73, 165)` and `observed true`."""

import re

from bnstudio.formats.draft import Draft, DraftNode
from bnstudio.formats.export import Export
from bnstudio.formats.tokens import NotANumber, numbers
from bnstudio.model.network import Network
from bnstudio.model.node import Node

HELD = ("labels", "notes", "positions", "findings")
_PROPERTY = re.compile(r"([^\s=]*)\s*=?\s*(.*)", re.DOTALL)
_NOTES = ("notes", "description", "comment", "detailed")  # the last is AIspace's
# Neither format has escapes, so what would end a property, or confuse a simple reader, is written as in a URL.
_AWKWARD = re.compile(r'[\0-\x1f";={}\\]|%(?=[0-7][0-9A-F])|/(?=[/*])|^ | $|p(?=robability)|v(?=ariable)')
_ESCAPED = re.compile("%([01][0-9A-F]|2[025F]|3[BD]|5C|7[06BD])")


def read_property(draft: Draft, node: DraftNode | None, text: str) -> None:
    """Keep what a property of a node, or else of the network, says."""
    key, value = _PROPERTY.match(_bare(text)).groups()  # type: ignore[union-attr]
    word, value = key.lower(), _bare(value)
    if word in ("software", "fast"):
        return  # aGrUM's, which repeat what the file says anyway
    if not value or (value == "None" and word not in ("label", "observed", *_NOTES)):
        return  # pgmpy writes such placeholders
    if word in _NOTES:
        if node and value == node.name and word == "description":
            return  # aGrUM's default
        owner = node or draft
        owner.notes = "\n".join(filter(None, [owner.notes, _unescape(value)]))
    elif word == "label":
        if node:
            node.label = _unescape(value)
        else:
            draft.name = _unescape(value)
    elif node and word == "position":
        try:
            x, y = numbers(value).tolist()
            node.position = x, y
        except (NotANumber, ValueError):
            draft.remark("A position that cannot be read was left out for", node.name)
    elif node and word == "observed":
        draft.evidence[node.name] = _unescape(value)
    else:
        draft.ignore([f"property {key}"])


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def network_properties(net: Network, written_name: str, quote: str = "") -> list[str]:
    return _texts(quote, label="" if net.name == written_name else net.name, notes=net.notes)


def node_properties(export: Export, node: Node, quote: str = "") -> list[str]:
    """Each as `key = value`, the one form that both pgmpy and pyAgrum accept."""
    position = [f"position = {export.positions[node.name]}"] if node.name in export.positions else []
    return position + _texts(quote, label=export.label(node), notes=node.notes, observed=export.observed(node.name))


def _texts(quote: str, **values: str | None) -> list[str]:
    return [f"{key} = {quote}{_escape(value)}{quote}" for key, value in values.items() if value]


def _escape(text: str) -> str:
    return _AWKWARD.sub(lambda match: f"%{ord(match[0]):02X}", text)


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
