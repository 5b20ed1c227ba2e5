"""XML in and out, for XMLBIF and XDSL."""

import re
from xml.etree.ElementTree import Element, ParseError, XMLParser
from xml.parsers.expat import ErrorString

import numpy as np

from bnstudio import limits, progress
from bnstudio.errors import FileError
from bnstudio.formats import tokens

_DECLARED = re.compile(rb"\s*<\?xml[^>]*?encoding\s*=\s*[\"']([\w.:-]+)", re.IGNORECASE)
_PROLOG = re.compile(r"(?:[^<]++|<!--.*?-->|<[?!](?!--))*+", re.DOTALL)
_ILLEGAL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STRAY_SIGN = re.compile(r"<(?![^\W\d]|[/!?])|&(?!#?\w+;)")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;"})
_CHUNK = 1 << 18


class Document:
    """A parsed file whose tags are in lower case and have no namespace."""

    def __init__(self, data: bytes) -> None:
        text = _decode(data)
        start = _PROLOG.match(text).end()  # type: ignore[union-attr]
        if "<!ENTITY" in text[:start]:
            raise FileError("It defines XML entities, which are refused: they can reach other files or fill memory.")
        # The parser never sees a DTD, so it has nothing to expand or fetch.
        self.text = "\n" * text.count("\n", 0, start) + text[start:]
        try:
            self.root = self._parse()
        except FileError:
            if "agrum" not in text[:5000].lower():
                raise
            self.text = _STRAY_SIGN.sub(lambda sign: escape(sign[0]), self.text)  # aGrUM writes <5 as it is
            self.root = self._parse()
        level = [self.root]
        for _ in range(limits.MAX_NESTING):
            plain = {tag: tag.rpartition("}")[2].lower() for tag in {element.tag for element in level}}
            if any(tag != name for tag, name in plain.items()):
                for element in level:
                    element.tag = plain[element.tag]
            if not (level := [child for element in filter(len, level) for child in element[:]]):
                return
        raise tokens.too_deep()

    def _parse(self) -> Element:
        parser = XMLParser()
        try:
            for start in range(0, len(self.text), _CHUNK):
                progress.check()
                parser.feed(self.text[start : start + _CHUNK])
            return parser.close()
        except ParseError as error:
            cause = ErrorString(error.code)
            if cause in ("no element found", "unclosed token"):
                cause = "it ends too early, and may have been cut short"
            raise FileError(f"Line {error.position[0]}: the XML is damaged ({cause}).") from None

    def numbers(self, element: Element, owner: str) -> np.ndarray:
        text = " ".join(element.itertext())
        try:
            return tokens.numbers(text)
        except tokens.NotANumber as error:
            start = max(self.text.find(text[:200]), 0)
            line = self.text.count("\n", 0, max(self.text.find(error.word, start), 0)) + 1
            raise FileError(f"Line {line}, in '{owner}': {error}") from None


def _decode(data: bytes) -> str:
    encoding = match[1].decode().lower() if (match := _DECLARED.match(data)) else "ascii"
    # Java programs declare ASCII or nothing, and then write the computer's own encoding.
    if encoding.endswith("ascii") or encoding.startswith("utf-16"):
        return tokens.text_of(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"Line {line}: the text is not in the encoding that line 1 declares, {encoding}.") from None
    except (LookupError, ValueError):
        raise FileError(f"Line 1: the encoding '{encoding}' is unknown.") from None


def child_text(element: Element, tag: str) -> str:
    return element.findtext(tag, "").strip()


def legal(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return _ILLEGAL.sub("\ufffd", text)


def escape(text: str) -> str:
    """For an element's content or a quoted attribute."""
    return legal(text).translate(_ESCAPES)
