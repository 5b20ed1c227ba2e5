"""Reads Netica's DNET-1 files (Norsys, 1998), old and new."""

import re

import numpy as np

from bnstudio.display import counted
from bnstudio.errors import FileError
from bnstudio.formats import tokens
from bnstudio.formats.draft import Draft, DraftNode, numbered_states, partial_function, partial_table
from bnstudio.formats.io import Source
from bnstudio.formats.netica_writer import write
from bnstudio.formats.tokens import Block, Scanner
from bnstudio.model.diagram import TextNote
from bnstudio.model.distributions import Function, Table
from bnstudio.model.node import Node, unknown_state

__all__ = ["parse", "write"]

_NODE_HEADER = re.compile(r"(define\s+)?(?:node|param)\s+([^\s(]+)\s*(?:\((.*)\))?", re.DOTALL)
_ENTRY = re.compile(rf'(?:[^,"]++|{tokens.ESCAPED_STRING})*+,', re.DOTALL)
_UNDEFINED = ("*", "@undef")
_READ = {"kind", "discrete", "chance", "states", "numstates", "levels", "parents", "probs", "functable", "title"}
_READ |= {"comment", "evidence", "value", "likelihood"}
# Cached results and the program's own settings say nothing about the model.
_SETTINGS = {"belief", "whenchanged", "inputs", "autoupdate", "AutoCompile", "ElimOrder", "EqnDirty"}


def parse(source: Source) -> Draft:
    return _Reader(tokens.text_of(source.data)).read()


def _entries(value: str) -> list[str]:
    """A list in which an entry may be left empty."""
    inside = value.removeprefix("(").removesuffix(")").strip().removesuffix(",")
    if "," not in inside:
        return tokens.words(inside)
    return ["".join(tokens.words(entry)) for entry in _ENTRY.findall(inside + ",")]


class _Reader:
    def __init__(self, text: str) -> None:
        self.scanner = Scanner(text, tokens.C_COMMENT)
        self.draft = Draft()

    def read(self) -> Draft:
        scanner, draft = self.scanner, self.draft
        nets = [block for block in tokens.blocks(scanner).blocks if block.header.split()[:1] == ["bnet"]]
        if not nets:
            raise FileError("It has no bnet block.")
        if len(nets) > 1:
            draft.notices.append(f"The file holds {len(nets)} networks, and only the first was opened.")
        net = nets[0]
        draft.name = net.text("title") or net.header.removeprefix("bnet").strip()
        draft.notes = net.text("comment")
        self._ignore_the_rest(net)
        blocks = self._node_blocks(net)
        parents = {parent for block in blocks.values() for parent in block.words("parents")}
        for name, block in blocks.items():
            with scanner.at(block.start):
                if block.text("kind") == "CONSTANT" and name not in parents:
                    self._text_note(name, block)
                else:
                    self._node(draft.add(name), block)
        draft.refuse_unsupported()
        for node in draft.nodes.values():
            block = blocks[node.name]
            with scanner.at(block.starts.get("probs") or block.starts.get("functable") or block.start):
                self._distribution(node, block)
            self._finding(node, block)
        self._colors(net)
        return draft

    def _node_blocks(self, net: Block) -> dict[str, Block]:
        """Each node's block, with the fields that it inherits from `define node` classes."""
        classes, blocks = dict[str, Block](), dict[str, Block]()
        for block in net.blocks:
            if not (header := _NODE_HEADER.fullmatch(block.header)):
                if any(key in block.values for key in ("states", "probs", "parents")):
                    raise self.scanner.error(f"expected a node, but found {tokens.excerpt(block.header)}.", block.start)
                continue
            if any(_NODE_HEADER.fullmatch(inner.header) for inner in block.blocks):
                raise self.scanner.error(f"'{header[2]}' lacks its closing }}.", block.start)
            for base in reversed(tokens.words(header[3] or "")):
                if base not in classes:
                    raise self.scanner.error(
                        f"'{header[2]}' inherits from '{base}', which is not defined.", block.start
                    )
                block.values, block.starts = classes[base].values | block.values, classes[base].starts | block.starts
            if (classes if header[1] else blocks).setdefault(header[2], block) is not block:
                raise self.scanner.error(f"two nodes are named '{header[2]}'.", block.start)
        return blocks

    def _ignore_the_rest(self, block: Block) -> None:
        self.draft.ignore(key for key in block.values if key not in _READ and key not in _SETTINGS)
        self.draft.ignore("user fields" for inner in block.blocks if inner.header.startswith("user"))

    def _center(self, block: Block) -> tuple[float, float] | None:
        for inner in block.blocks:
            if inner.header.startswith("visual") and len(center := self.scanner.value_numbers(inner, "center")) == 2:
                return float(center[0]), float(center[1])
        return None

    def _text_note(self, name: str, block: Block) -> None:
        center, text = self._center(block), "\n".join(filter(None, [block.text("title"), block.text("comment")]))
        if "value" in block.values or "evidence" in block.values or not (center and text):
            self.draft.remark("Constants were left out", name)
        else:
            self.draft.text_notes.append((0, TextNote(text, (center[0] - TextNote.width / 2, center[1] - 20))))

    def _node(self, node: DraftNode, block: Block) -> None:
        draft, kind = self.draft, block.text("kind") or "NATURE"
        if kind != "NATURE":
            return draft.unsupported(kind.lower(), node.name)
        if "persist" in block.values or set(re.findall(r"[^\s(),]+", block.values.get("delays", ""))) - {"0"}:
            return draft.unsupported("temporal", node.name)
        node.label, node.notes, node.position = block.text("title"), block.text("comment"), self._center(block)
        node.parents = block.words("parents")
        node.states = _entries(block.values.get("states", ""))
        self._ignore_the_rest(block)
        if not node.states and "statetitles" in block.values:
            node.states = _entries(block.values["statetitles"])
            draft.ignored.pop("statetitles", None)
        continuous = block.text("discrete") == "FALSE"
        if levels := self.scanner.value_numbers(block, "levels").tolist():
            draft.set_numbers(node, levels, edges=continuous)
        elif not node.states and continuous:
            draft.unsupported("continuous", node.name)
        elif re.fullmatch("[0-9]{1,18}", count := block.text("numstates")) and len(node.states) < int(count):
            node.states = [*node.states, *numbered_states(node.name, int(count), "state")[len(node.states) :]]
        return None

    def _distribution(self, node: DraftNode, block: Block) -> None:
        if block.values.get("probs", "").strip("() \n\t"):
            rows = self._probabilities(node, block)
            given = ~np.isnan(rows).all(axis=1)
            if "@imposs" in block.values["probs"]:
                given &= rows.any(axis=1)  # a whole row of it marks parents' states that cannot occur together
            if not given.all():
                self.draft.remark("Rows that the file leaves undefined are listed as problems, in", node.name)
                node.distribution = partial_table(rows, given)
            elif block.text("chance") == "DETERMIN" and np.isin(rows, (0, 1)).all() and (rows.sum(axis=1) == 1).all():
                node.distribution = Function(rows.argmax(axis=1))
            else:
                node.distribution = Table(rows)
        elif results := block.words("functable"):
            row_count, _ = self.draft.shape(node)
            if len(results) != row_count:
                found = counted(len(results), "result")
                raise FileError(f"the functable of '{node.name}' has {found}, but needs {row_count:,}.")
            index = {
                word: -1 if word in (*_UNDEFINED, "@imposs") else _state(node, word) for word in dict.fromkeys(results)
            }
            if -1 in index.values():
                self.draft.remark("Rows that the file leaves undefined are listed as problems, in", node.name)
            node.distribution = partial_function(np.array([index[word] for word in results]), len(node.states))

    def _probabilities(self, node: DraftNode, block: Block) -> np.ndarray:
        row_count, width = self.draft.shape(node)
        text = block.values["probs"].replace("@imposs", "0").replace("@undef", "nan").replace("*", "nan")
        if "#" in text:  # "#2" stands for a whole row that is certain of that state
            self.draft.reserve(node)
            if text.count("#") > row_count:
                raise FileError(f"the table of '{node.name}' has more rows than the {row_count:,} that it needs.")
            text = re.sub(r"#\d+", lambda word: _certain_row(_state(node, word[0]), width), text)
        cells = self.scanner.numbers(text, block.starts["probs"])
        # Early files nest their rows in brackets, and leave out the last number of each.
        if cells.size == row_count * (width - 1) and text.count("(") >= row_count:
            rows = cells.reshape(row_count, width - 1)
            with np.errstate(all="ignore"):
                return np.hstack([rows, (1 - rows.sum(axis=1, keepdims=True)).round(15).clip(min=0)])
        return self.draft.rows(node, cells)

    def _finding(self, node: DraftNode, block: Block) -> None:
        given = block.text("evidence") or block.text("likelihood") or block.text("value")
        try:
            if given.startswith("("):
                self.draft.evidence[node.name] = dict(zip(node.states, tokens.numbers(given).tolist(), strict=True))
            elif given:
                self.draft.evidence[node.name] = node.states[_state(node, given)]
        except (FileError, ValueError):
            self.draft.remark("Saved findings that fit no node or state were left out, on", node.name)

    def _colors(self, net: Block) -> None:
        """A node has the colour of the last of its node sets that has one."""
        members = {block.header: block.words("Nodes") for block in net.blocks if block.header.startswith("NodeSet")}
        for look in (inner for block in net.blocks if block.header.startswith("visual") for inner in block.blocks):
            color = re.fullmatch(r"0x([0-9a-fA-F]{1,8})", look.text("Color"))
            if color and look.header in members and "Disabled" not in look.values:
                for name in members.pop(look.header):
                    if name in self.draft.nodes:
                        self.draft.nodes[name].color = f"#{int(color[1], 16) & 0xFFFFFF:06x}"
        self.draft.ignore("node sets" for _ in members)


def _certain_row(state: int, width: int) -> str:
    return " 0" * state + " 1 " + "0 " * (width - state - 1)


def _state(node: DraftNode, word: str) -> int:
    """The index of a state that is given by name, as #index, or by a number that it stands for."""
    if word in node.states:
        return node.states.index(word)
    if node.intervals and tokens.is_number(word):
        named = Node.chance(node.name, numbered_states(node.name, len(node.states)), intervals=node.intervals)
        if (index := named.state_of_number(float(word))) is not None:
            return int(index)
    elif (match := re.fullmatch("#?([0-9]{1,9})", word)) and int(match[1]) < len(node.states):
        return int(match[1])
    raise FileError(unknown_state(node.name, node.states, word))
