"""A one-file HTML report: diagram, notes, findings, beliefs, cases and tables. It runs and fetches nothing."""

import base64
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

import numpy as np

from bnstudio import files, progress
from bnstudio.display import counted, from_log, percent
from bnstudio.errors import ImpossibleEvidence, TooLarge, UnfinishedModel
from bnstudio.formats.dot import to_svg
from bnstudio.formats.io import Written
from bnstudio.formats.tables import key_headers, row_keys
from bnstudio.inference.engine import Engine
from bnstudio.inference.results import Beliefs
from bnstudio.model.cases import Case
from bnstudio.model.distributions import Function, NoisyMax
from bnstudio.model.findings import Findings, describe
from bnstudio.model.network import Network
from bnstudio.model.node import Node
from bnstudio.model.problems import problems, require_finished

_MOST_ROWS = 500  # of one table
_OPEN_ROWS = 32  # a longer table starts folded
_MOST_PROBLEMS = 50
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def save_report(net: Network, path: files.PathLike, svg: str | bytes | None = None) -> tuple[str, ...]:
    """`svg` is the picture to show; by default, `to_svg(net)`. Returns notices of what the report leaves out."""
    written = write(net, svg)
    files.write_bytes(path, written.data)
    return written.notices


def write(net: Network, svg: str | bytes | None = None) -> Written:
    report = _Report(net)
    sections = {
        "Diagram": _picture(to_svg(net) if svg is None else svg) if net.nodes else "",
        "Problems": _problems(net),
        "Findings": _findings(net, net.evidence) + _findings(net, net.muted, "Switched off"),
        "Beliefs": report.beliefs() if net.nodes else "",
        "Cases": "".join(map(report.case, net.cases)),
        "Nodes": "".join(report.node(index, node) for index, node in enumerate(net.nodes.values())),
    }
    shown = {heading: body for heading, body in sections.items() if body}
    title = escape(net.name or "Bayesian network")
    page = f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title}</title>
<style>{Path(__file__).with_suffix(".css").read_text("utf-8")}</style></head>
<body><header><h1>{title}</h1>
<p class="quiet">{counted(len(net.nodes), "node")} · {counted(len(net.arcs), "arc")}</p>{_notes(net.notes)}
<nav>{"".join(f'<a href="#{heading}">{heading}</a>' for heading in shown)}</nav></header>
{"".join(f'<section id="{heading}"><h2>{heading}</h2>{body}</section>' for heading, body in shown.items())}
</body></html>
"""
    return Written(page.encode(errors="replace"), tuple(dict.fromkeys(report.notices)))


class _Report:
    def __init__(self, net: Network) -> None:
        self.net = net
        self.anchors = {name: f"node-{index}" for index, name in enumerate(net.nodes)}
        self.notices: list[str] = []
        self._engine: Engine | None = None

    def _ask(self, evidence: Findings, targets: Sequence[str] | None = None) -> Beliefs | str:
        """The beliefs, or why there are none."""
        try:
            require_finished(self.net)
            self._engine = self._engine or Engine(self.net)
            return self._engine.beliefs(evidence, targets)
        except (UnfinishedModel, ImpossibleEvidence, TooLarge) as error:
            self.notices.append(f"The report lacks some beliefs. {error}")
            return f'<p class="warning">{escape(str(error))}</p>'

    def _link(self, name: str) -> str:
        return f'<a href="#{self.anchors[name]}">{escape(self.net.nodes[name].title)}</a>'

    def beliefs(self) -> str:
        evidence = self.net.evidence
        if isinstance(beliefs := self._ask(evidence), str):
            return beliefs
        given = f"Given the findings. P(e) = {from_log(beliefs.log_evidence, 4)}." if evidence else "With no findings."
        cards = (
            f'<div class="card{" observed" * (name in evidence)}">'
            f"<h3>{self._link(name)}</h3>{_bars(beliefs[name])}</div>"
            for name in self.net.nodes
        )
        return f'<p class="quiet">{given}</p><div class="cards">{"".join(cards)}</div>'

    def case(self, case: Case) -> str:
        body = _notes(case.notes) + (_findings(self.net, case.evidence) or '<p class="quiet">No findings.</p>')
        if case.expectations:
            beliefs = self._ask(case.evidence, list(dict.fromkeys(each.node for each in case.expectations)))
            body += (
                beliefs if isinstance(beliefs, str) else _table(["Expected", "Found", ""], _verdicts(case, beliefs), 1)
            )
        return f"<article><h3>{escape(case.name)}</h3>{body}</article>"

    def node(self, index: int, node: Node) -> str:
        progress.report("Writing the report", index / len(self.net.nodes))
        given = node.distribution
        facts = [node.kind.replace("max", "MAX")]
        if node.label:
            facts.append(f"<code>{escape(node.name)}</code>")
        if node.parents:
            facts.append("given " + ", ".join(map(self._link, node.parents)))
        if isinstance(given, NoisyMax):
            facts.append("strongest first: " + escape(", ".join(node.states[state] for state in given.ranking)))
        if node.intervals:
            spans = (f"{s}: {low:g} to {high:g}" for s, (low, high) in zip(node.states, node.intervals, strict=True))
            facts.append(escape(", ".join(spans)))
        formula = f"<p><code>{escape(node.formula)}</code></p>" if node.formula else ""
        head = f'<h3>{escape(node.title)}</h3><p class="quiet">{" · ".join(facts)}</p>{_notes(node.notes)}{formula}'
        return f'<article id="{self.anchors[node.name]}">{head}{self._node_table(node)}</article>'

    def _node_table(self, node: Node) -> str:
        given = node.distribution
        if isinstance(given, Function):
            count, headers = len(given.outcomes), [node.title]
            values = [
                f'<td class="t">{escape(node.states[state])}</td>' for state in given.outcomes[:_MOST_ROWS].tolist()
            ]
        else:
            count, headers = len(numbers := node.parameters), list(node.states)
            values = _number_cells(numbers[:_MOST_ROWS])
        keys = key_headers(node) if isinstance(given, NoisyMax) else [self.net.nodes[p].title for p in node.parents]
        rows = (_cells("th", key) + cells for cells, key in zip(values, row_keys(node), strict=False))
        table = _table([*keys, *headers], rows, len(keys) + isinstance(given, Function))
        if count > _MOST_ROWS:
            self.notices.append(f"The report shows the first {_MOST_ROWS} rows of a table. A workbook holds them all.")
            table += f'<p class="quiet">The first {_MOST_ROWS} of {count:,} rows.</p>'
        return table if count <= _OPEN_ROWS else f"<details><summary>{count:,} rows</summary>{table}</details>"


def _picture(svg: str | bytes) -> str:
    # As an image, an SVG can run nothing and restyle nothing.
    encoded = base64.b64encode(svg.encode() if isinstance(svg, str) else svg).decode()
    return f'<figure><img alt="The network\'s diagram" src="data:image/svg+xml;base64,{encoded}"></figure>'


def _notes(text: str) -> str:
    return f'<p class="notes">{escape(text)}</p>' if text else ""


def _problems(net: Network) -> str:
    found = problems(net)
    items = "".join(f"<li>{escape(str(problem))}</li>" for problem in found[:_MOST_PROBLEMS])
    more = f"<li>And {len(found) - _MOST_PROBLEMS:,} more.</li>" if len(found) > _MOST_PROBLEMS else ""
    return items and f'<ul class="warning">{items}{more}</ul>'


def _findings(net: Network, findings: Findings, heading: str = "") -> str:
    items = "".join(f"<li>{escape(describe(net.nodes[name], finding))}</li>" for name, finding in findings.items())
    return items and (heading and f'<p class="quiet">{heading}</p>') + f'<ul class="chips">{items}</ul>'


def _bars(belief: Mapping[str, float]) -> str:
    bar = '<div class="state"><span>{}</span><i><b style="width:{:.1%}"></b></i><span>{}</span></div>'
    return "".join(bar.format(escape(state), p, escape(percent(p))) for state, p in belief.items())


def _verdicts(case: Case, beliefs: Beliefs) -> Iterator[str]:
    for expectation in case.expectations:
        found = beliefs[expectation.node][expectation.state]
        verdict = '<td class="t holds">✓ holds</td>' if expectation.holds(found) else '<td class="t fails">✗ fails</td>'
        yield f"{_cells('th', [str(expectation)])}<td>{found:.4g}</td>{verdict}"


def _number_cells(rows: np.ndarray) -> list[str]:
    """Shaded by size. Six digits, unless that would show an uncertain number as 1."""
    texts = {p: repr(p) if 0.999999 < p < 1 else f"{p:.6g}" for p in np.unique(rows).tolist()}
    shades = {p: f" class=s{round(4 * p)}" if 0.125 < p <= 1 else "" for p in texts}
    cells = {p: f"<td{shades[p]}>{text}</td>" for p, text in texts.items()}
    return ["".join(map(cells.get, row, itertools.repeat('<td class="fails">?</td>'))) for row in rows.tolist()]


def _cells(tag: str, texts: Iterable[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{escape(text)}</{tag}>" for text in texts)


def _table(headers: Sequence[str], rows: Iterable[str], text_columns: int) -> str:
    head = _cells("th", headers[:text_columns]) + _cells("th", headers[text_columns:], ' class="n"')
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    return f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
