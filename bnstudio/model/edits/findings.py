"""Edits to the findings that are saved with a network, and to its named cases."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from bnstudio.errors import ModelError, did_you_mean
from bnstudio.model.cases import Case, Expectation
from bnstudio.model.findings import Evidence, Findings
from bnstudio.model.network import Network


def set_finding(net: Network, name: str, finding: Any) -> Network:
    """Enter a finding of any kind, or retract it with None. Either way, a muted finding on the node is gone."""
    net.node(name)
    evidence = _without(net.evidence, name) if finding is None else {**net.evidence, name: finding}
    return _with_findings(net, evidence, _without(net.muted, name))


def mute_finding(net: Network, name: str, muted: bool = True) -> Network:
    """Switch a finding off without forgetting it, or on again."""
    net.node(name)
    if muted and name in net.evidence:
        return _with_findings(net, _without(net.evidence, name), {**net.muted, name: net.evidence[name]})
    return set_finding(net, name, net.muted[name]) if not muted and name in net.muted else net


def clear_findings(net: Network) -> Network:
    """Retract them all, muted ones too."""
    return _with_findings(net, {}, {})


def save_case(net: Network, name: str, evidence: Evidence | None = None) -> Network:
    """Keep findings, by default the present ones, under a name. A case of that name keeps its expectations."""
    findings = net.evidence if evidence is None else net.checked_findings(evidence)
    if any(case.name == name for case in net.cases):
        return _with_case(net, name, evidence=findings)
    return net.replace(cases=(*net.cases, Case(name, findings)))


def rename_case(net: Network, old: str, new: str) -> Network:
    return _with_case(net, old, name=new)


def remove_case(net: Network, name: str) -> Network:
    gone = _case(net, name)
    return net.replace(cases=tuple(case for case in net.cases if case is not gone))


def apply_case(net: Network, name: str) -> Network:
    """A case's findings take the place of all present ones."""
    return _with_findings(net, _case(net, name).evidence, {})


def set_expectations(net: Network, name: str, expectations: Iterable[Expectation | str]) -> Network:
    """Each may be text such as "P(Sepsis = yes) > 0.6"."""
    return _with_case(net, name, expectations=(expectations,) if isinstance(expectations, str) else tuple(expectations))


def set_case_notes(net: Network, name: str, notes: str) -> Network:
    return _with_case(net, name, notes=notes)


def _case(net: Network, name: str) -> Case:
    cases = {case.name: case for case in net.cases}
    if name not in cases:
        raise ModelError(f"The network has no case {name!r}.{did_you_mean(name, cases)}")
    return cases[name]


def _with_case(net: Network, name: str, /, **changes: Any) -> Network:
    old = _case(net, name)
    new = dataclasses.replace(old, **changes)
    return net if new == old else net.replace(cases=tuple(new if case is old else case for case in net.cases))


def _without(findings: Findings, name: str) -> Findings:
    return {key: finding for key, finding in findings.items() if key != name} if name in findings else findings


def _with_findings(net: Network, evidence: Evidence, muted: Evidence) -> Network:
    given = {"evidence": net.checked_findings(evidence), "muted": net.checked_findings(muted)}
    changes = {part: findings for part, findings in given.items() if findings != getattr(net, part)}
    return net.replace(**changes) if changes else net
