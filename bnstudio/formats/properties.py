"""The free-text properties that BIF and XMLBIF share, such as `position = (73, 165)` and `observed true`."""

import re
from urllib.parse import unquote

from bnstudio.formats.draft import Draft, DraftNode
from bnstudio.formats.tokens import NotANumber, numbers

_PROPERTY = re.compile(r"([^\s=]*)\s*=?\s*(.*)", re.DOTALL)
_NOTES = ("notes", "description", "comment")


def read_property(draft: Draft, node: DraftNode | None, text: str) -> None:
    """Keep what a property of a node, or else of the network, says."""
    key, value = _PROPERTY.match(_bare(text)).groups()  # type: ignore[union-attr]
    word, value = key.lower(), _bare(value)
    if value in ("", "None") and word not in ("label", *_NOTES):
        return  # pgmpy writes such placeholders
    if word in _NOTES:
        owner = node or draft
        owner.notes = "\n".join(filter(None, [owner.notes, unquote(value)]))
    elif word == "label":
        if node:
            node.label = unquote(value)
        else:
            draft.name = unquote(value)
    elif node and word == "position":
        try:
            x, y = numbers(value).tolist()
            node.position = x, y
        except (NotANumber, ValueError):
            draft.remark("A position that cannot be read was left out for", node.name)
    elif node and word == "observed":
        draft.evidence[node.name] = value
    elif word != "software":
        draft.ignore([f"property {key}"])


def _bare(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
