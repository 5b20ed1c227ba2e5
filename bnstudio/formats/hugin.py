"""Hugin's NET language, as Hugin, SamIam, UnBBayes, GeNIe, bnlearn and aGrUM write it."""

import re

from bnstudio.errors import FileError
from bnstudio.formats import tokens
from bnstudio.formats.draft import Draft, DraftNode
from bnstudio.formats.export import Export, edges_of, nested, row_texts, values_of
from bnstudio.formats.identifiers import Naming
from bnstudio.formats.io import Source, Written
from bnstudio.formats.tokens import Block, Scanner, quote
from bnstudio.model.distributions import Table
from bnstudio.model.network import Network
from bnstudio.model.node import Node

_KEYWORDS = "net node class instance discrete continuous decision utility function temporal potential states data"
_NODE_NAMES = Naming(r"[A-Za-z_][A-Za-z0-9_]*", frozenset(_KEYWORDS.split()))
_STATE_NAMES = Naming(mend=str.strip)
_NODE_HEADER = re.compile(r"((?:(?:discrete|continuous|temporal|node|decision|utility|function)\s+)+)(\S.*)", re.DOTALL)
_POTENTIAL_HEADER = re.compile(r"potential\s*\(([^|)]*+)\|?+([^)]*+)\)", re.DOTALL)
_INSTANCE = re.compile(r"^[ \t]*instance\s+(\w+)\s*:", re.MULTILINE)
_BARE_STATES = re.compile(r'states = \(([^"\n]{1,100000}) \);$', re.MULTILINE)
_READ = {"label", "position", "states", "subtype", "state_values", "data", "name", "HR_Desc", "node_size", "ID"}
# The settings of a program's own window and engine say nothing about the model.
_SETTINGS = re.compile(r"HR_(?!State_)|HRUNTIME_|UnBBayes_Color|jengine|software$")


def parse(source: Source) -> Draft:
    text = tokens.text_of(source.data)
    if 'software = "aGrUM' in text[:1000]:  # which quotes no states, not even [1;2.5[ or 5%
        text = _BARE_STATES.sub(lambda states: f"states = ({' '.join(map(quote, states[1].split()))});", text)
    scanner, draft = Scanner(text, r"%[^\n]*+"), Draft()
    if "instance" in text and (instance := _INSTANCE.search(scanner.text)):
        message = f"'{instance[1]}' is an instance of another class. Save the model from Hugin as a flat domain."
        raise scanner.error(message, instance.start())
    top = tokens.blocks(scanner)
    settings = next((block for block in top.blocks if block.header == "net"), top)
    if classes := [block for block in top.blocks if block.header.split()[:1] == ["class"]]:
        if len(top.blocks) > 1:
            raise scanner.error(
                "a collection of classes cannot be opened. Save one as a flat domain.", classes[0].start
            )
        top = settings = classes[0]
        draft.name = top.header.removeprefix("class").strip()
    draft.name = settings.text("name") or settings.text("label") or draft.name
    draft.notes = settings.text("HR_Desc")
    _ignore_the_rest(draft, settings)
    for key in settings.values:
        if key.startswith("temporal"):
            draft.unsupported("temporal", key.removeprefix("temporal").strip())

    potentials = []
    for block in top.blocks:
        if block.blocks and block is not settings:
            raise scanner.error(f"a }} is missing before {tokens.excerpt(block.blocks[0].header)}.", block.start)
        if header := _POTENTIAL_HEADER.fullmatch(block.header):
            potentials.append((block, tokens.words(header[1]), tokens.words(header[2])))
        elif header := _NODE_HEADER.fullmatch(block.header):
            with scanner.at(block.start):
                _node(draft, scanner, block, draft.add(tokens.unquote(header[2])), header[1].split())
        elif block is not settings:
            raise scanner.error(f"expected a node or potential, but found {tokens.excerpt(block.header)}.", block.start)
    if settings.blocks and settings is not top:
        raise scanner.error("this block lacks its }.", settings.start)
    draft.refuse_unsupported()

    old_order = _old_agrum_tables(text) if settings.text("software").startswith("aGrUM") else set()
    for block, children, parents in potentials:
        with scanner.at(block.start):
            if len(children) != 1:
                raise FileError("a potential needs exactly one node before its bar; a chain graph cannot be opened.")
            _potential(draft, scanner, block, draft.node(children[0]), parents, children[0] in old_order)
    if "tree" not in settings.values and not any(key.startswith("UnBBayes") for key in settings.values):
        draft.turn_upside_down()
    if "%descricao" in text:
        _unbbayes_descriptions(draft, text)
    return draft


def _ignore_the_rest(draft: Draft, block: Block) -> None:
    for key in block.values:
        if key not in _READ and not _SETTINGS.match(key) and block.values[key] not in ('""', "()"):
            draft.ignore(["descriptions of states" if key.startswith("HR_State_") else key])


def _node(draft: Draft, scanner: Scanner, block: Block, node: DraftNode, keywords: list[str]) -> None:
    if kinds := [word for word in keywords if word not in ("discrete", "node")]:
        draft.unsupported(kinds[0], node.name)
    node.label, node.notes = block.text("label"), block.text("HR_Desc")
    node.states = [state.strip() for state in block.words("states")]
    subtype = block.text("subtype")
    if subtype == "boolean" and not any(node.states):
        node.states = ["false", "true"]
    elif "state_values" in block.values:
        draft.set_numbers(node, scanner.value_numbers(block, "state_values").tolist(), edges=subtype == "interval")
    if len(position := scanner.value_numbers(block, "position").tolist()) == 2:
        node.position = position[0], position[1]
    _ignore_the_rest(draft, block)


def _potential(
    draft: Draft, scanner: Scanner, block: Block, node: DraftNode, parents: list[str], old_order: bool
) -> None:
    if node.distribution is not None or node.parents:
        raise FileError(f"'{node.name}' has a second potential.")
    node.parents = parents
    draft.shape(node)
    if (cells := scanner.value_numbers(block, "data")).size:
        rows = draft.rows(node, cells)
        if old_order:
            rows = draft.from_first_parent_fastest(node, rows)
            draft.remark("As this old aGrUM file's comments show, the first parent was read as fastest in", node.name)
        node.distribution = Table(rows)
    elif block.values.get("model_data", "").strip("() \n\t"):
        raise FileError(
            f"the table of '{node.name}' is given only by expressions (model_data). Generate it in Hugin first."
        )
    _ignore_the_rest(draft, block)


def _old_agrum_tables(text: str) -> set[str]:
    """aGrUM's comment on each row names the fastest parent first. In old versions that is the first parent."""
    rows = re.finditer(r"potential \( (\S+) \| (\S+) +[^\s)][^%{}]*+\{[^%{}]*+% *([^\s=]+)=", text)
    return {row[1] for row in rows if row[2] == row[3]}


def _unbbayes_descriptions(draft: Draft, text: str) -> None:
    node = None
    for match in re.finditer(r'^[ \t]*(?:node +(\S+)|%descricao +"(.*)"|%frase)', text, re.MULTILINE):
        if match[1]:
            node = draft.nodes.get(match[1])
        elif match[2] is None:
            draft.ignore(["%frase"])
        elif node:
            node.notes = match[2].replace("#", "\n").strip()


def write(net: Network) -> Written:
    holds = {"labels", "notes", "positions"}
    if all(edges_of(node) or values_of(node) for node in net.nodes.values() if node.intervals):
        holds.add("intervals")
    export = Export(net, "Hugin NET", holds, _NODE_NAMES, _STATE_NAMES)
    positions = export.positions
    bottom = max((y for _, y in positions.values()), default=0) + 40
    lines = [
        "net",
        "{",
        "    node_size = (120 40);",
        *_texts(name=net.name, HR_Desc=net.notes),
        "}",
    ]
    for node in export.nodes():
        lines += ("", f"node {export.names[node.name]}", "{")
        lines.append(f"    states = ({' '.join(map(quote, export.states[node.name]))});")
        lines += (*_texts(label=node.title, HR_Desc=node.notes), *_state_values(node))
        if position := positions.get(node.name):
            lines.append(f"    position = ({position[0]} {bottom - position[1]});")
        lines.append("}")
    for node in export.nodes():
        given = " | " + " ".join(export.parents(node)) if node.parents else ""
        data = nested([f"({row})" for row in row_texts(node.rows)], node.parent_sizes, "\n        ")
        lines += ("", f"potential ({export.names[node.name]}{given})", "{", f"    data = {data};", "}")
    return export.written(lines)


def _texts(**values: str) -> list[str]:
    return [f"    {key} = {quote(value)};" for key, value in values.items() if value]


def _state_values(node: Node) -> list[str]:
    if not (numbers := values_of(node) or edges_of(node)):
        return []
    listing = " ".join(map(repr, numbers)).replace("inf", "infinity")
    return [f"    subtype = {'number' if values_of(node) else 'interval'};", f"    state_values = ({listing});"]
