"""Reads the text of a formula into a Python syntax tree.

Python's parser never sees the user's text: it gets a line of fixed symbols, one for each token.
"""

import ast
import bisect
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from bnstudio import limits
from bnstudio.errors import FormulaError

MAX_LENGTH = 20_000
KEYWORDS = frozenset({"and", "or", "not", "xor", "if", "then", "else", "in", "is"})
WORD = re.compile(r"""[^\s()\[\]{},<>=!+\-*/%&|^~`"'“”‘’.:;@#\\≤≥≠×−]+""")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w)")
_QUOTED = re.compile(r"""`(?:[^`]|``)*+`|"(?:[^"]|"")*+"|'(?:[^']|'')*+'|“[^”]*”|‘[^’]*’""")
_SYMBOLS = {
    **{symbol: symbol for symbol in ("==", "!=", "<=", ">=", "//", "**", *"()<>+-*/%,")},
    **{"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "−": "-", ";": ","},
    **{"&&": "and", "&": "and", "||": "or", "|": "or", "!": "not", "[": "(", "]": ")", "{": "(", "}": ")"},
}


@dataclass(frozen=True)
class Token:
    kind: Literal["word", "parent", "text", "number", "function", "symbol"]  # a parent is a name in backticks
    value: str
    start: int
    end: int


class Syntax:
    """A formula's tokens and tree. `names` are those that may stand bare even with spaces or signs in them."""

    def __init__(self, text: str, names: Iterable[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"it has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
        self.text, self._names = text, frozenset(names)
        self._by_first_word: dict[str, list[str]] = {}
        for name in sorted(self._names, key=len, reverse=True):
            if (first := WORD.match(name)) and first[0] != name and not _NUMBER.fullmatch(name):
                self._by_first_word.setdefault(first[0], []).append(name)
        # Spreadsheet users begin with "=".
        self.tokens = list(self._scan(text.index("=") + 1 if text.lstrip().startswith("=") else 0))
        if not self.tokens:
            raise FormulaError("it is empty.")
        pieces = [piece + " " for piece in self._python()]
        self._offsets = [0, *itertools.accumulate(map(len, pieces))]
        self.tree = self._parse("".join(pieces))

    def token(self, node: ast.expr) -> Token:
        """The first token of a part of the tree."""
        return self.tokens[self._index(node.col_offset)]

    def follows_xor(self, node: ast.expr) -> bool:
        """Python has no xor that binds loosely, so it is parsed as `or` and told apart here."""
        index = self._index(node.col_offset) - 1
        while self.tokens[index].value == "(":
            index -= 1
        return self.tokens[index].value == "xor"

    def error(self, place: Token | ast.expr | int, message: str) -> FormulaError:
        token = self.token(place) if isinstance(place, ast.expr) else place
        return FormulaError(f"at character {(token if isinstance(token, int) else token.start) + 1}, {message}")

    def _index(self, offset: int) -> int:
        return min(bisect.bisect_right(self._offsets, offset), len(self.tokens)) - 1

    def _scan(self, at: int) -> Iterator[Token]:
        while at < len(self.text):
            if self.text[at].isspace():
                at += 1
            else:
                yield (token := self._long_name(at) or self._plain(at))
                at = token.end

    def _plain(self, at: int) -> Token:
        text = self.text
        if match := _QUOTED.match(text, at):
            mark = text[at]
            return Token("parent" if mark == "`" else "text", match[0][1:-1].replace(2 * mark, mark), at, match.end())
        if match := _NUMBER.match(text, at):
            return Token("number", match[0], at, match.end())
        if match := WORD.match(text, at):
            word = match[0]
            if word in KEYWORDS or (word.lower() in KEYWORDS and word not in self._names):
                return Token("symbol", word.lower(), at, match.end())
            return Token("word", word, at, match.end())
        for symbol in (text[at : at + 2], text[at]):
            if symbol in _SYMBOLS:
                return Token("symbol", _SYMBOLS[symbol], at, at + len(symbol))
        if text[at] in "`\"'“‘":
            raise self.error(at, f"the quote {text[at]} is never closed.")
        raise self.error(at, f"{text[at]!r} has no meaning here. A parent's name that holds it goes in `backticks`.")

    def _long_name(self, at: int) -> Token | None:
        """A bare name of several words or with signs in it, such as Blood pressure or X-ray."""
        first = WORD.match(self.text, at)
        for name in self._by_first_word.get(first[0], ()) if first else ():
            end = at + len(name)
            if not self.text.startswith(name, at) or (WORD.match(name[-1]) and WORD.match(self.text, end)):
                continue
            words = WORD.findall(name)
            has_operator = any(word in KEYWORDS for word in words) or re.search(r"[-+*/<>=,&|]\s*\w", name)
            if has_operator and all(w in self._names or w in KEYWORDS or _NUMBER.fullmatch(w) for w in words):
                advice = f'Write `{name}` for a parent, "{name}" for a state, or brackets round one part.'
                raise self.error(at, f"'{name}' could be one name or a calculation. {advice}")
            return Token("word", name, at, end)
        return None

    def _python(self) -> Iterator[str]:
        """One piece for each token. `if c then a else b` becomes `(c) @ (a) if ... else b`."""
        symbols = [token.value if token.kind == "symbol" else "" for token in self.tokens]
        has_then = "then" in symbols
        open_ifs: list[str] = []
        after_operand = False
        for index, (token, symbol, following) in enumerate(zip(self.tokens, symbols, [*symbols[1:], ""], strict=True)):
            callable_keyword = symbol in ("and", "or", "xor") or (symbol == "if" and not has_then)
            if following == "(" and (token.kind == "word" or (callable_keyword and not after_operand)):
                self.tokens[index] = Token("function", token.value.lower(), token.start, token.end)
                symbol = ""
            if symbol == "if":
                open_ifs.append("else" if after_operand else ") if ... else")
                yield "if" if after_operand else "("
            elif symbol == "else" and open_ifs:
                yield open_ifs.pop()
            else:
                yield {"": "_", "xor": "or", "then": ") @ ("}.get(symbol, symbol)
            after_operand = symbol in ("", ")")
        if open_ifs:
            raise self.error(len(self.text), "an 'if' still needs its 'else'.")

    def _parse(self, source: str) -> ast.expr:
        too_deep = FormulaError(f"it is nested more than {limits.MAX_NESTING} deep.")
        brackets: list[Token] = []
        before = None
        for token in self.tokens:
            if token.kind != "symbol" and before and before.kind != "symbol":
                both = self.text[before.start : token.end]
                raise self.error(before, f"'{both}' is not a parent or a state, or else it lacks an operator.")
            if token.kind == "symbol" and token.value == "(":
                brackets.append(token)
            elif token.kind == "symbol" and token.value == ")":
                if not brackets:
                    raise self.error(token, "this bracket was never opened.")
                brackets.pop()
            if len(brackets) > limits.MAX_NESTING:
                raise too_deep
            before = token
        if brackets:
            raise self.error(brackets[-1], "this bracket is never closed.")
        try:
            tree = ast.parse(source, mode="eval").body
        except (RecursionError, MemoryError):
            raise too_deep from None
        except SyntaxError as error:
            if not error.offset or error.offset >= len(source):
                raise self.error(len(self.text), "the formula ends too early.") from None
            token = self.tokens[self._index(error.offset - 1)]
            raise self.error(token, f"'{self.text[token.start : token.end]}' is out of place.") from None
        level: list[ast.AST] = [tree]
        for _ in range(limits.MAX_NESTING + 2):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise too_deep
        return tree
