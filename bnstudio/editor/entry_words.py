"""One entry of a table in words, under the nodes' titles."""

from bnstudio.model.distributions import NoisyMax
from bnstudio.model.network import Network


def entry_words(net: Network, name: str, row: int, column: int) -> tuple[str, str]:
    """The event and its condition, such as "Cancer = yes" and "given Smoker = no". A root has no condition."""
    node = net.nodes[name]
    event, parents = f"{node.title} = {node.states[column]}", [net.nodes[parent] for parent in node.parents]
    if isinstance(node.distribution, NoisyMax):
        causes = [f"caused by {parent.title} = {state}" for parent in parents for state in parent.states]
        return event, [*causes, "with no listed cause (the leak)"][row]
    given = ", ".join(f"{parent.title} = {state}" for parent, state in zip(parents, node.row_states(row), strict=True))
    return event, given and f"given {given}"
