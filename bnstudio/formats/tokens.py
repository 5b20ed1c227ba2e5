"""The tokenizer of the text formats.

It cuts text into statements, which end at a semicolon or brace outside quotes. A statement is then split into words,
or into numbers in bulk, so that Python never loops over the cells of a table.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from bnstudio import files, limits, progress
from bnstudio.errors import FileError, TooLarge

ESCAPED_STRING = r'"(?:[^"\\]++|\\.)*+"?'  # one that is never closed runs to the end, which keeps scanning linear
C_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_SEPARATORS = str.maketrans("(),\n\r", "     ")
_ESCAPE = re.compile(r"\\(\n[ \t]*|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
_WORD = re.compile(rf'{ESCAPED_STRING}|[^\s(),"]++', re.DOTALL)
_STRING = re.compile(ESCAPED_STRING, re.DOTALL)
_SWALLOWED = re.compile(r"(?<!\w)(\w++)\s*+=(?!=)")
_CHUNK = 1 << 18  # characters to parse in one call, which holds the GIL for a few milliseconds
_SPACE = re.compile(r"\s")


def text_of(data: bytes) -> str:
    """A file's text, with any line end as a newline."""
    text = files.decode(data).lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Scanner:
    """A position in a text whose comments are gone, but whose lines are where they were."""

    def __init__(self, text: str, comment: str, string: str = ESCAPED_STRING) -> None:
        def blank(match: re.Match[str]) -> str:
            found = match[0]
            if found[0] == '"':
                return found
            if found.startswith("/*") and not found.endswith("*/"):
                line = text.count("\n", 0, match.start()) + 1
                raise FileError(f"Line {line}: this comment is never closed.")
            return "\n" * found.count("\n") or " "

        self.text = re.sub(f"{string}|{comment}", blank, text, flags=re.DOTALL) if comment[0] in text else text
        self.start = self.position = 0  # of the last statement, and of what follows it
        self._statement = re.compile(rf'\s*+((?:[^;{{}}"]++|{string})*+)([;{{}}]?)', re.DOTALL)

    def statement(self) -> tuple[str, str]:
        """The next statement and the sign that ends it, which is empty at the end of the text."""
        match = self._statement.match(self.text, self.position)
        assert match  # the pattern can be empty
        self.start, self.position = match.start(1), match.end()
        return match[1].rstrip(), match[2]

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over the pattern, if it comes next."""
        if match := pattern.match(self.text, self.position):
            self.start, self.position = match.start(match.lastindex or 0), match.end()
        return match

    def error(self, message: str, position: int | None = None) -> FileError:
        line = self.text.count("\n", 0, self.start if position is None else position) + 1
        return FileError(f"Line {line}: {message}")

    @contextmanager
    def at(self, position: int) -> Iterator[None]:
        """Gives the line to any error that has none yet."""
        try:
            yield
        except FileError as error:
            raise (error if str(error).startswith("Line ") else self.error(str(error), position)) from None

    def unexpected(self, wanted: str, statement: str, end: str) -> FileError:
        if not end and statement.count('"') % 2:
            return self.error("a quotation mark here or further down is never closed.")
        if not statement + end:
            return self.error(f"the file ends where {wanted} should follow. It may have been cut short.")
        return self.error(f"expected {wanted}, but found {excerpt(statement + end)}.")

    def numbers(self, text: str, position: int | None = None) -> np.ndarray:
        """The numbers in a piece of the text, which begins at `position` or else is the last statement."""
        try:
            return numbers(text)
        except NotANumber as error:
            position = self.start if position is None else position
            raise self.error(str(error), max(self.text.find(error.word, position), position)) from None

    def value_numbers(self, block: "Block", key: str) -> np.ndarray:
        return self.numbers(block.values[key], block.starts[key]) if key in block.values else np.empty(0)


class NotANumber(FileError):
    def __init__(self, word: str) -> None:
        super().__init__(f"expected a number, but found {excerpt(word)}.")
        self.word = word


def numbers(text: str) -> np.ndarray:
    """Numbers between spaces, commas and round brackets."""
    pieces, start = list[np.ndarray](), 0
    text = text.translate(_SEPARATORS)
    while start < len(text) or not pieces:
        progress.check()
        end = space.start() if (space := _SPACE.search(text, start + _CHUNK)) else len(text)
        piece = text[start:end].strip()
        try:
            # loadtxt is twice as fast, but slower to start.
            long = len(piece) > 500
            pieces.append(np.loadtxt([piece], comments=None, ndmin=1) if long else np.array(piece.split(), float))
        except ValueError:
            raise NotANumber(next((cell for cell in piece.split() if not is_number(cell)), piece)) from None
        start = end
    return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)


def is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True


def words(text: str) -> list[str]:
    """Bare words and quoted strings between spaces, commas and round brackets."""
    if '"' not in text:
        return text.translate(_SEPARATORS).split()
    return [unquote(word) for word in _WORD.findall(text)]


def unquote(word: str) -> str:
    """A string's text. A backslash before a line end continues the string; one before an ordinary letter stays."""
    if not word.startswith('"'):
        return word
    return _ESCAPE.sub(_unescaped, word[1:].removesuffix('"'))


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1][0] == "\n":
        return ""
    return chr(int(escape[1][1:], 16)) if len(escape[1]) == 5 else _ESCAPED.get(escape[1], escape[0])


def quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'


def excerpt(text: str) -> str:
    line = text.strip().partition("\n")[0]
    return repr(line if len(line) <= 40 else line[:40] + "…")


@dataclass(slots=True)
class Block:
    """`header { key = value; inner { ... } }`, the shape of both Hugin's and Netica's files."""

    header: str
    start: int
    values: dict[str, str] = field(default_factory=dict)
    starts: dict[str, int] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        return "".join(words(value)) if value.startswith('"') else value

    def words(self, key: str) -> list[str]:
        return words(self.values.get(key, ""))


def blocks(scanner: Scanner) -> Block:
    """The whole text as one block."""
    stack = [Block("", 0)]
    while True:
        statement, end = scanner.statement()
        block = stack[-1]
        if end == "{":
            progress.check()
            if len(stack) > limits.MAX_NESTING:
                raise too_deep()
            stack.append(Block(statement, scanner.start))
            block.blocks.append(stack[-1])
            continue
        key, equals, value = statement.partition("=")
        if equals and end:
            key = key.rstrip()
            if "=" in value and (swallowed := _SWALLOWED.search(_STRING.sub('""', value))):
                raise scanner.error(f"the value of {key} lacks its semicolon before {swallowed[1]}.")
            block.values[key], block.starts[key] = value.lstrip(), scanner.start
        elif statement:
            raise scanner.unexpected("name = value;", statement, end)
        if end == "}":
            if len(stack) == 1:
                raise scanner.error("this } closes nothing.", scanner.position - 1)
            stack.pop()
        elif not end:
            if len(stack) > 1:
                message = f"{excerpt(block.header)} is never closed. The file may have been cut short."
                raise scanner.error(message, block.start)
            return block


def too_deep() -> TooLarge:
    message = f"Its parts are nested more than {limits.MAX_NESTING} deep, which is the limit."
    return TooLarge(message, limits.MAX_NESTING + 1, limits.MAX_NESTING)
