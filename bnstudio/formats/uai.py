"""The format of the UAI inference competitions, and the .evid file beside it. It has numbers only, and no names."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bnstudio import files
from bnstudio.display import counted
from bnstudio.errors import FileError
from bnstudio.formats import tokens
from bnstudio.formats.draft import NEVER_ROUNDING, Draft, DraftNode, numbered_states
from bnstudio.formats.export import Export, row_texts
from bnstudio.formats.io import AmbiguousOrder, Source, Written, found_evidence
from bnstudio.model.cases import Case
from bnstudio.model.distributions import Table
from bnstudio.model.network import Network

_COMMENT = r"#[^\n]*+"
_PREAMBLE = re.compile(r"\s*(BAYES|MARKOV)\b", re.IGNORECASE)
_COMMENTED_SCOPE = re.compile(r"^[ \t]*+\d++(?:[ \t]++\d++)++[ \t]*+#", re.MULTILINE)


class _Numbers:
    """A cursor over all the numbers that are left in a scanner's text."""

    def __init__(self, scanner: tokens.Scanner) -> None:
        self.scanner, self.at = scanner, 0
        self.all = scanner.numbers(scanner.text[scanner.position :], scanner.position)

    def take(self, count: int, what: str) -> np.ndarray:
        if self.at + count > len(self.all):
            self.at = len(self.all)
            raise self.error(f"the file ends in {what}. It may have been cut short.")
        self.at += count
        return self.all[self.at - count : self.at]

    def whole(self, what: str, low: int = 0, high: float = 1e15) -> int:
        number = float(self.take(1, what)[0])
        if not (low <= number < high and number.is_integer()):
            raise self.error(f"{number:g} cannot be {what}.")
        return int(number)

    def error(self, message: str) -> FileError:
        """At the last number that was taken."""
        words = re.compile(r"[^\s(),]+").finditer(self.scanner.text, self.scanner.position)
        word = next(itertools.islice(words, max(self.at - 1, 0), None), None)
        return self.scanner.error(message, word.start() if word else self.scanner.position)


def parse(source: Source) -> Draft:
    text = tokens.text_of(source.data)
    scanner, draft = tokens.Scanner(text, _COMMENT), Draft()
    if not (preamble := scanner.take(_PREAMBLE)):
        raise scanner.error("expected the word BAYES.")
    if preamble[1].upper() == "MARKOV":
        raise FileError("It is a Markov network (MARKOV), which is undirected. Only Bayesian networks can be opened.")
    numbers = _Numbers(scanner)
    count = numbers.whole("the number of variables")
    draft.check_node_count(count)
    sizes = [numbers.whole("a number of states", 1) for _ in range(count)]
    states = {size: numbered_states(str(sizes.index(size)), size) for size in dict.fromkeys(sizes)}
    for index, size in enumerate(sizes):
        draft.add(str(index)).states = states[size]
    if (functions := numbers.whole("the number of tables")) != count:
        raise numbers.error(f"there are {counted(functions, 'table')} for {counted(count, 'variable')}.")
    scopes = [
        [numbers.whole("a variable's index", 0, count) for _ in range(numbers.whole("a scope's size", 1, count + 1))]
        for _ in range(count)
    ]
    _tables(draft, numbers, scopes)
    if numbers.at < len(numbers.all):
        numbers.at += 1
        raise numbers.error("there are more numbers after the last table.")
    if source.uai_order == "agrum" or (source.uai_order is None and "#" in text and _COMMENTED_SCOPE.search(text)):
        _agrum_order(draft, chosen=source.uai_order == "agrum")
    if "#" in text:
        draft.ignore(["comments"])
    if beside := found_evidence(source.path):
        _evidence(draft, beside, sizes)
    return draft


def _tables(draft: Draft, numbers: _Numbers, scopes: list[list[int]]) -> None:
    child_first = len({scope[-1] for scope in scopes}) < len(scopes)
    if child_first:
        if len({scope[0] for scope in scopes}) < len(scopes):
            raise FileError("Its scopes do not give each variable exactly one table, so it is no Bayesian network.")
        draft.notices.append("The file lists the child first in each scope, and was read that way.")
    tables = []
    for scope in scopes:
        node = draft.nodes[str(scope[0 if child_first else -1])]
        node.parents = [str(index) for index in (scope[1:] if child_first else scope[:-1])]
        row_count, width = draft.shape(node)
        if (size := numbers.whole(f"the size of the table of '{node.name}'")) != row_count * width:
            raise numbers.error(f"the table of '{node.name}' has {size:,} numbers, but needs {row_count * width:,}.")
        tables.append((node, draft.rows(node, numbers.take(size, f"the table of '{node.name}'"), child_first)))
    if not _sum_to_one(tables) and _sum_to_one(turned := [(n, _pgmpy_order(draft, n, rows)) for n, rows in tables]):
        tables = turned
        draft.notices.append("The tables were read as pgmpy writes them, against the format: only then they sum to 1.")
    for node, rows in tables:
        node.distribution = Table(rows)
    if empty_rows := sum(len(rows) - int(rows.any(axis=1).sum()) for _, rows in tables):
        raise FileError(
            f"It says BAYES, but has {counted(empty_rows, 'row')} of all zeros, so its tables are not conditional "
            "distributions. Such files have findings multiplied in, and are Markov networks in effect."
        )


def _sum_to_one(tables: list[tuple[DraftNode, np.ndarray]]) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.abs(np.concatenate([[1], *(rows.sum(axis=1) for _, rows in tables)]) - 1).max() < NEVER_ROUNDING)


def _pgmpy_order(draft: Draft, node: DraftNode, rows: np.ndarray) -> np.ndarray:
    """pgmpy has the whole scope in reverse: its first variable fastest, and the child slowest."""
    return draft.from_first_parent_fastest(node, rows.reshape(rows.shape[::-1]).T)


def _agrum_order(draft: Draft, chosen: bool) -> None:
    for node in draft.nodes.values():
        assert isinstance(node.distribution, Table)
        rows = node.distribution.rows
        other = draft.from_first_parent_fastest(node, rows)
        if chosen:
            node.distribution = Table(other)
        elif not np.array_equal(rows, other, equal_nan=True):
            raise AmbiguousOrder(
                "Its table order is ambiguous: its comments suggest aGrUM, which writes the first parent fastest, "
                "while UAI has the last parent fastest. Choose with `bnstudio convert --uai-order agrum` "
                "(or standard), or with uai_order= in Python."
            )


def _evidence(draft: Draft, path: Path, sizes: list[int]) -> None:
    def findings() -> Iterator[tuple[str, str]]:
        for _ in range(numbers.whole("the number of findings")):
            index = numbers.whole("a variable's index", 0, len(sizes))
            yield str(index), str(numbers.whole(f"a state of variable {index}", 0, sizes[index]))

    try:
        data = files.read_bytes(path)
        numbers = _Numbers(tokens.Scanner(tokens.text_of(data) if data.strip() else "0", _COMMENT))
        counts_cases = not len(numbers.all) or len(numbers.all) != 2 * numbers.all[0] + 1
        cases = [dict(findings()) for _ in range(numbers.whole("the number of cases") if counts_cases else 1)]
        if numbers.at < len(numbers.all):
            raise numbers.error("more numbers follow the last finding.")
    except FileError as error:
        draft.notices.append(f"The findings in {path.name} were left out. {error}")
        return
    if len(cases) == 1:
        draft.evidence = cases[0]
    else:
        draft.cases = [Case(f"Case {index + 1}", case) for index, case in enumerate(cases)]


def write(net: Network) -> Written:
    export = Export(net, "UAI", {"findings"}, nodes=None)
    index = {name: position for position, name in enumerate(net.nodes)}
    nodes = net.nodes.values()
    if any(
        name != str(index[name]) or list(node.states) != numbered_states(name, len(node.states))
        for name, node in net.nodes.items()
    ):
        export.notices.append("UAI has no names: nodes and states are numbered from 0, in their order here.")
    lines = ["BAYES", str(len(nodes)), " ".join(str(len(node.states)) for node in nodes), str(len(nodes))]
    for node in nodes:
        lines.append(" ".join(map(str, [len(node.parents) + 1, *map(index.get, (*node.parents, node.name))])))
    for node in export.nodes():
        lines += ("", str(node.rows.size), *row_texts(node.rows))
    observed = [
        f"{index[n]} {net.nodes[n].index(state)}" for n, state in net.evidence.items() if isinstance(state, str)
    ]
    return export.written(lines, " ".join([str(len(observed)), *observed]).encode() + b"\n")
