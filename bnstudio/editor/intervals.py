"""The intervals of a node's states, as the user types them."""

import itertools
import math
import re
from collections.abc import Sequence

from bnstudio.errors import ModelError
from bnstudio.model import edits
from bnstudio.model.network import Network
from bnstudio.model.node import Node

_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def edge_text(edge: float) -> str:
    return repr(float(edge)).removesuffix(".0")


def parse_edge(text: str) -> float:
    text = text.strip().replace("−", "-").replace("∞", "inf")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ModelError(f"'{text}' could be {text.replace(',', '')} or {text.replace(',', '.')}: write one of those.")
    try:
        edge = float(text.replace(",", "."))
    except ValueError:
        edge = math.nan
    if math.isnan(edge):
        raise ModelError(f"An interval's edge is a number, inf or -inf, not '{text}'.")
    return edge


def between(texts: Sequence[str], node: Node) -> tuple[tuple[float, float], ...]:
    """An interval for each state in turn, from their edges in rising order."""
    if len(texts) != len(node.states) + 1:
        raise ModelError(f"{len(node.states):,} states need {len(node.states) + 1:,} edges, not {len(texts):,}.")
    intervals = tuple(itertools.pairwise(map(parse_edge, texts)))
    for low, high in intervals:
        if low >= high:
            raise ModelError(f"The edges must rise, but {edge_text(high)} follows {edge_text(low)}.")
    return intervals


def with_edge(net: Network, name: str, state: str, upper: bool, text: str) -> Network:
    """Move one edge of a state's interval. The neighbour that shared the edge follows, so that no gap opens."""
    node, edge = net.node(name), parse_edge(text)
    index, intervals = node.index(state), [list(interval) for interval in node.intervals]
    old, side = intervals[index][upper], 1 if upper else -1
    sharing = [other for other, interval in enumerate(intervals) if other != index and interval[not upper] == old]
    intervals[index][upper] = edge
    if sharing:
        intervals[min(sharing, key=lambda other: abs(other - index - side))][not upper] = edge
    for other, (low, high) in zip(node.states, intervals, strict=True):
        if low > high:
            raise ModelError(f"'{other}' would run from {edge_text(low)} down to {edge_text(high)}.")
    start, end = intervals[index]
    for other, (low, high) in zip(node.states, intervals, strict=True):
        if other != state and max(start, low) < min(end, high):
            raise ModelError(f"The intervals of '{state}' and '{other}' would overlap.")
    return edits.set_details(net, name, intervals=intervals)
