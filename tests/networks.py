"""Networks and findings that many tests share."""

import numpy as np

from bnstudio import Network, Node, do


def restaurant():
    low_cost, few_people = [0.95, 0.4, 0.4, 0.9, 0.4, 0.2], [0.4, 0.9, 0.2, 0.4]
    return Network(
        [
            Node.chance("L", ["bad", "good"], table=[0.4, 0.6]),
            Node.chance("Q", ["bad", "normal", "good"], table=[0.2, 0.5, 0.3]),
            Node.chance("C", ["low", "high"], ["L", "Q"], [[p, round(1 - p, 2)] for p in low_cost]),
            Node.chance("N", ["low", "high"], ["L", "C"], [[p, round(1 - p, 2)] for p in few_people]),
        ]
    )


def bare(arcs, deterministic=(), lone=()):
    """A network of two-state nodes with unfilled tables, from arcs written as "A>B C>B"."""
    pairs = [arc.split(">") for arc in arcs.split()]
    names = sorted({name for pair in pairs for name in pair} | set(lone))
    make = {name: Node.deterministic if name in deterministic else Node.chance for name in names}
    return Network(make[name](name, ["s0", "s1"], [a for a, b in pairs if b == name]) for name in names)


def random_network(seed, size=7, zeros=0.2, deterministic=0.2, noisy=0.15, max_parents=3):
    """Has unequal state counts, often several components, and nodes in no particular order."""
    rng = np.random.default_rng(seed)

    def rows(count, width):
        numbers = (rng.random((count, width)) + 0.02) * (rng.random((count, width)) >= zeros)
        numbers[np.arange(count), rng.integers(width, size=count)] += 0.1
        return numbers / numbers.sum(axis=1, keepdims=True)

    sizes = rng.choice([1, 2, 3, 4], size, p=[0.05, 0.5, 0.35, 0.1])
    nodes = []
    for index, width in enumerate(sizes):
        chosen = rng.permutation(index)[: rng.integers(max_parents + 1)]
        name, states, parents = f"n{index}", [f"s{s}" for s in range(width)], [f"n{p}" for p in chosen]
        count, kind = int(np.prod(sizes[chosen])), rng.random()
        if kind < deterministic:
            nodes.append(Node.deterministic(name, states, parents, rng.choice(states, count).tolist()))
        elif kind < deterministic + noisy:
            links = [rows(sizes[p], width) for p in chosen]
            nodes.append(
                Node.noisy_max(name, states, parents, links, rows(1, width)[0], rng.permutation(states).tolist())
            )
        else:
            nodes.append(Node.chance(name, states, parents, rows(count, width)))
    return Network(nodes[index] for index in rng.permutation(size))


def random_evidence(net, seed, count=2, kinds=("state", "state", "set", "likelihood", "do")):
    """Findings of every kind. They may be impossible."""
    rng = np.random.default_rng(seed)
    evidence = {}
    for name in rng.permutation(list(net.nodes))[:count].tolist():
        states = net.nodes[name].states
        shuffled = rng.permutation(states).tolist()
        evidence[name] = {
            "state": shuffled[0],
            "set": set(shuffled[:2]),
            "likelihood": dict(zip(states, (3 * rng.random(len(states)) + 0.01).tolist(), strict=True)),
            "do": do(shuffled[0]),
        }[rng.choice(kinds)]
    return evidence
