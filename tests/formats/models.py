"""Models that the tests of several formats share."""

import numpy as np
from hypothesis import strategies as st

from bnstudio import Case, Diagram, Network, Node, do
from bnstudio.model.diagram import Group, TextNote

SUFFIXES = ("bif", "xmlbif", "net", "xdsl", "dne", "uai")
AWKWARD = ("<b>x</b>", "=1+1", 'a"b', "50%_$", "a\\", "x; } // y", "größe", "日本語", "table", "1", "≥5", "a,b", "&lt;")
texts = st.one_of(st.sampled_from(AWKWARD), st.text(st.characters(codec="utf-8"), min_size=1).filter(str.strip))

# P(Yield = poor | Soil, Rain), with Rain running fastest. No two rows are alike, and the state counts differ.
POOR = [0.9, 0.8, 0.7, 0.4, 0.3, 0.1]
ROWS = [[p, round(1 - p, 1)] for p in POOR]


def farm():
    return Network(
        [
            Node.chance("Soil", ["clay", "loam"], table=[0.25, 0.75]),
            Node.chance("Rain", ["low", "some", "high"], table=[0.2, 0.5, 0.3]),
            Node.chance("Yield", ["poor", "good"], ["Soil", "Rain"], ROWS),
        ]
    )


def furnished():
    """Has something in every field."""
    return Network(
        [
            Node.chance("Soil", ["clay", "loam"], table=[0.25, 0.75], label="Soil type", notes='Say "hi";\n100% {x}'),
            Node.chance(
                "Rain", ["low", "some", "high"], table=[0.2, 0.5, 0.3], intervals=[(0, 1), (1, 5), (5, np.inf)]
            ),
            Node.deterministic("Mud", ["yes", "no"], ["Soil", "Rain"], ["no", "yes", "yes", "no", "no", "yes"]),
            Node.noisy_max(
                "Rot",
                ["bad", "mild", "none"],
                ["Rain", "Mud"],
                [[[0, 0, 1], [0.1, 0.2, 0.7], [0.3, 0.3, 0.4]], [[0.5, 0.25, 0.25], [0, 0, 1]]],
                [0.01, 0.02, 0.97],
                locked=True,
            ),
            Node.deterministic("Dry", ["yes", "no"], ["Mud"], formula="not Mud"),
        ],
        name="The farm",
        notes="Made up.",
        diagram=Diagram(
            {"Soil": (100, 100), "Rain": (400, 100), "Mud": (250, 300), "Rot": (700, 500), "Dry": (700, 700)},
            {"Mud": "#aa5500"},
            (TextNote("Try Mud = yes", (900, 100), 220.0),),
            (Group("Outcomes", ("Rot", "Dry"), "#3b7ddd"),),
        ),
        evidence={"Mud": "yes", "Rain": {"some", "high"}, "Rot": {"bad": 2, "mild": 1, "none": 0.5}},
        muted={"Soil": do("clay")},
        cases=[Case("Wet year", {"Rain": "high"}, ["P(Mud = yes) > 0.9", "P(Soil = clay) > 0.5"], "As in spring")],
    )


@st.composite
def awkward_networks(draw):
    """Odd names, unequal state counts and tiny numbers."""
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    nodes = []
    for name in draw(st.lists(texts, min_size=1, max_size=4, unique=True)):
        states = draw(st.lists(texts, min_size=2, max_size=4, unique=True))
        parents = [nodes[index] for index in rng.permutation(len(nodes))[: rng.integers(3)]]
        rows = rng.random((int(np.prod([len(parent.states) for parent in parents])), len(states)))
        rows[:, 0] *= 10.0 ** -rng.integers(0, 320, len(rows))
        table = rows / rows.sum(axis=1, keepdims=True)
        nodes.append(Node.chance(name, states, [parent.name for parent in parents], table))
    return Network(nodes)
