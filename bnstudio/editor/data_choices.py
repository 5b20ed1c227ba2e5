"""What the user has said about a data file: how to read it, and what its columns and values stand for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from bnstudio.model.network import Network


@dataclass(frozen=True)
class Reading:
    """None leaves a matter to be worked out from the file."""

    path: Path
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Choices:
    """They may name nodes and states that are gone, so that an undo brings them back to life."""

    columns: Mapping[str, str | None] = field(default_factory=dict)  # column -> node, or None to ignore it
    values: Mapping[str, Mapping[str, str | None]] = field(default_factory=dict)  # node -> value -> state or blank

    def with_column(self, column: str, node: str | None) -> "Choices":
        others = {other: None if name == node else name for other, name in self.columns.items()}
        return replace(self, columns={**others, column: node})

    def with_values(self, node: str, texts: Iterable[str], state: str | None) -> "Choices":
        return replace(self, values={**self.values, node: {**self.values.get(node, {}), **dict.fromkeys(texts, state)}})

    def without_values(self, node: str, texts: Iterable[str]) -> "Choices":
        dropped = set(texts)
        kept = {text: state for text, state in self.values.get(node, {}).items() if text not in dropped}
        return replace(self, values={**self.values, node: kept})

    def in_force(self, net: Network, columns: Iterable[str]) -> "Choices":
        """Those that make sense for this network and these columns."""
        present, nodes = set(columns), net.nodes
        names = {None, *nodes}
        return Choices(
            {column: name for column, name in self.columns.items() if column in present and name in names},
            {
                name: {text: state for text, state in chosen.items() if state is None or state in nodes[name].states}
                for name, chosen in self.values.items()
                if name in nodes
            },
        )


@dataclass(frozen=True)
class Recipe:
    """How a column becomes a node, as typed."""

    method: str | None = None  # a `Cut`'s, or "categories"; None for whichever suits the column
    count: int = 5
    points: str = ""
    blanks: str = ""  # values that stand for a blank, with semicolons between them

    @property
    def settled(self) -> dict[str, None]:
        return dict.fromkeys(filter(None, map(str.strip, self.blanks.split(";"))))


def same_vocabulary(old: Network, new: Network) -> bool:
    """Whether any data would be matched to both alike."""

    def vocabulary(net: Network) -> list[tuple[object, ...]]:
        return [(node.name, node.label, node.states, node.intervals) for node in net.nodes.values()]

    return old.nodes is new.nodes or vocabulary(old) == vocabulary(new)
