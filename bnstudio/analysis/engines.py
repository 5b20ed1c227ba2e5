"""An analysis takes a network, or an engine that was compiled for it before."""

from typing import TYPE_CHECKING, TypeAlias

from bnstudio.model.findings import Do, Findings
from bnstudio.model.network import Network

if TYPE_CHECKING:
    from bnstudio.inference.engine import Engine

Model: TypeAlias = "Network | Engine"


def network_of(model: Model) -> Network:
    return model if isinstance(model, Network) else model.net


def engine_of(model: Model) -> "Engine":
    if not isinstance(model, Network):
        return model
    from bnstudio.inference.engine import Engine  # only now, since it loads numba

    return Engine(model)


def split_interventions(findings: Findings) -> tuple[Findings, Findings]:
    """The interventions, which define the situation, and the other findings, which are news about it."""
    interventions = {name: finding for name, finding in findings.items() if isinstance(finding, Do)}
    return interventions, {name: finding for name, finding in findings.items() if name not in interventions}
