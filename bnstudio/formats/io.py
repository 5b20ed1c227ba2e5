"""Opening and saving: the table of formats, and which one a file is in.

A file is read by its content and written by its suffix. Each format's module is imported on first use. It has
`parse(source) -> Draft` if it can be read, and `write(net) -> Written` if it can be written.
"""

import importlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bnstudio import files
from bnstudio.errors import Cancelled, Error, EvidenceError, FileError, ModelError
from bnstudio.files import PathLike
from bnstudio.model.network import Network

UaiOrder = Literal["standard", "agrum"]


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffixes: tuple[str, ...]  # the usual one first
    module: str
    readable: bool = True
    holds_positions: bool = True


FORMATS = {
    each.name: each
    for each in (
        Format("json", "bnstudio model", (".json",), "native"),
        Format("bif", "BIF", (".bif",), "bif"),
        Format("xmlbif", "XMLBIF", (".xmlbif", ".xml", ".bifxml"), "xmlbif"),
        Format("net", "Hugin NET", (".net", ".hugin"), "hugin"),
        Format("xdsl", "GeNIe XDSL", (".xdsl",), "xdsl"),
        Format("dne", "Netica DNE", (".dne", ".dnet"), "netica"),
        Format("uai", "UAI", (".uai",), "uai", holds_positions=False),
        Format("dot", "Graphviz DOT", (".dot", ".gv"), "dot", readable=False),
        Format("tikz", "TikZ", (".tex", ".tikz"), "tikz", readable=False),
        Format("html", "HTML report", (".html", ".htm"), "report", readable=False),
        Format("xlsx", "Excel workbook of tables", (".xlsx",), "workbook", readable=False, holds_positions=False),
    )
}


@dataclass(frozen=True)
class Loaded:
    network: Network
    notices: tuple[str, ...]  # what the import changed or left out
    format: str  # a key of FORMATS


@dataclass(frozen=True)
class Source:
    """What a reader is given."""

    data: bytes
    path: Path
    uai_order: UaiOrder | None = None


@dataclass(frozen=True)
class Written:
    """What a writer returns."""

    data: bytes
    notices: tuple[str, ...] = ()
    evidence: bytes | None = None  # for the .evid file beside a UAI model


class AmbiguousOrder(FileError):
    """A UAI file's tables can be read in two orders. Read it again with `uai_order` set to a key of `choices`."""

    choices = (
        ("agrum", "As aGrUM and pyAgrum write them: the first parent runs fastest"),
        ("standard", "As the UAI format defines them: the last parent runs fastest"),
    )


def load(path: PathLike, *, uai_order: UaiOrder | None = None) -> Network:
    """The network in a file of any readable format, gzipped or not. `read` also says what an import left out."""
    return read(path, uai_order=uai_order).network


def read(path: PathLike, *, uai_order: UaiOrder | None = None) -> Loaded:
    if uai_order not in (None, "standard", "agrum"):
        raise FileError(f"uai_order is 'standard' or 'agrum', not {uai_order!r}.")
    data = files.read_bytes(path)
    try:
        name = detect(data)
        module = importlib.import_module(f"{__package__}.{FORMATS[name].module}")
        if name == "json":
            return Loaded(module.loads(data), (), name)
        network, notices = module.parse(Source(data, Path(path), uai_order)).finish()
        return Loaded(network, notices, name)
    except (ModelError, EvidenceError) as error:
        raise FileError(f"Cannot open {path}. {error}") from None
    except Error as error:
        if not isinstance(error, Cancelled):
            error.args = (f"Cannot open {path}. {error}",)
        raise


def save(net: Network, path: PathLike) -> tuple[str, ...]:
    """Write in the format that the suffix names, and return notices of what it could not hold."""
    target = format_of(path)
    module = importlib.import_module(f"{__package__}.{target.module}")
    written = Written(module.dumps(net)) if target.name == "json" else module.write(net)
    files.write_bytes(path, written.data)
    # Even no findings are written beside an existing file, which would otherwise be read as this model's.
    if written.evidence is not None and (written.evidence != b"0\n" or found_evidence(Path(path))):
        beside = Path(f"{path}.evid")
        files.write_bytes(beside, written.evidence)
        return (*written.notices, f"The findings were written to {beside.name}.")
    return written.notices


def found_evidence(model: Path) -> Path | None:
    """For a.uai.gz, the first that exists of a.uai.gz.evid, a.uai.evid and a.evid."""
    unzipped = model.with_suffix("") if model.suffix.lower() == ".gz" else model
    return next(
        filter(Path.is_file, (Path(f"{model}.evid"), Path(f"{unzipped}.evid"), unzipped.with_suffix(".evid"))), None
    )


def format_of(path: PathLike) -> Format:
    """The format that a file's name asks for."""
    suffix = files.suffix_of(path)
    for each in FORMATS.values():
        if suffix in each.suffixes:
            return each
    known = ", ".join(each.suffixes[0] for each in FORMATS.values())
    raise FileError(f"Cannot tell from its name which format {path} should have. End it in one of {known}.")


_OPENING_COMMENTS = re.compile(rb"(?:[\s\xef\xbb\xbf\xff\xfe]++|(?://|[%#])[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_XML_ROOT = re.compile(rb"(?:[^<]++|<!--.*?-->|<[?!](?!--))*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
_XML_ROOTS = {"bif": "xmlbif", "xmlbif": "xmlbif", "network": "xmlbif", "smile": "xdsl"}
_OPENINGS = (
    ("json", rb"\{"),
    ("uai", rb"(?i:BAYES|MARKOV)\b"),
    ("bif", rb"(?i:network|variable|probability)\b"),
    ("dne", rb"bnet\b"),
    ("net", rb"(?:net\s*[{%]|(?:class|node|discrete|continuous|decision|utility|potential)\b)"),
)
_FOREIGN = (
    (rb"net\s+\w+\s*\{", "It is in GeNIe's old DSL format. Save it from GeNIe as .xdsl."),
    (rb"belief\s+network", "It is in Microsoft's DSC format. Save it as BIF, NET or XDSL."),
    (rb"PK\x03\x04", "It is a zip archive or a workbook. A workbook's tables are read into a model that is open."),
    (rb"version https://git-lfs", "It is a Git LFS pointer, not the file itself. Run git lfs pull."),
    (rb"\Z", "It is empty, or holds only comments."),
)


def detect(data: bytes) -> str:
    """The name of the format that some content is in."""
    if b"\0" in data[:4]:  # UTF-16, whose keywords are ASCII between zeros
        data = data.replace(b"\0", b"")
    start = _OPENING_COMMENTS.match(data).end()  # type: ignore[union-attr]
    if data.startswith(b"<", start):
        root = match[1].decode() if (match := _XML_ROOT.match(data, start)) else ""
        if name := _XML_ROOTS.get(root.lower()):
            return name
        raise FileError(f"It is XML or HTML that starts with <{root}>, where XMLBIF has <BIF> and XDSL has <smile>.")
    opening = data[start : start + 200]
    for name, pattern in _OPENINGS:
        if re.match(pattern, opening):
            return name
    for pattern, cause in _FOREIGN:
        if re.match(pattern, opening):
            raise FileError(cause)
    if b"~->[DNET-1]->~" in data[:1000]:
        return "dne"
    known = ", ".join(each.title for each in FORMATS.values() if each.readable)
    advice = " Save a binary Netica or Hugin file as .dne or .net first." if b"\0" in data[:1000] else ""
    raise FileError(f"It is in none of the formats that can be read: {known}.{advice}")
