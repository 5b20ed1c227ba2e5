"""The present query, apart from its targets and findings. The Query and Elimination panels share it."""

from dataclasses import dataclass
from typing import Literal

from bnstudio.model.network import Network

Kind = Literal["posterior", "map", "mpe"]

ORDER_TITLES = {
    "auto": "automatic",
    **{name: name for name in ("min-fill", "min-neighbors", "min-weight", "weighted-min-fill")},
    "search": "searched",
    "own": "your own",
}


@dataclass(frozen=True)
class Asking:
    kind: Kind = "posterior"
    max_method: str = "max-sum"
    strategy: str = "auto"  # a key of ORDER_TITLES
    own: tuple[str, ...] = ()
    prune: bool = True

    @property
    def method(self) -> str:
        return "sum-product" if self.kind == "posterior" else self.max_method

    def own_order(self, net: Network) -> tuple[str, ...]:
        """The user's order, with the nodes that it does not place at its end."""
        return tuple(dict.fromkeys([*(name for name in self.own if name in net.nodes), *net.nodes]))

    def order(self, net: Network) -> str | tuple[str, ...]:
        return self.own_order(net) if self.strategy == "own" else self.strategy

    def targets(self, chosen: tuple[str, ...]) -> tuple[str, ...] | None:
        return None if self.kind == "mpe" else chosen
