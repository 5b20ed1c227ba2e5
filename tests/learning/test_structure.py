import math

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.files import bundled
from bnstudio.learning.intervals import Cut
from bnstudio.learning.structure import new_network_report


def cut(how, numbers):
    return Cut.of(how).intervals(np.array(numbers, float), np.ones(len(numbers)))


def test_the_four_ways_to_cut():
    assert cut("width:3", [0, 1, 30]) == {
        "below 10": (-math.inf, 10),
        "10 to 20": (10, 20),
        "20 or more": (20, math.inf),
    }
    assert list(cut("frequency:3", [1, 2, 3, 4, 50, 60])) == ["below 3", "3 to 50", "50 or more"]
    assert list(cut("frequency:3", [0] * 20 + [1, 2, 3, 4])) == ["below 1", "1 to 3", "3 or more"]
    assert cut("whole", [-0.5, 1.9]) == {"-1": (-1, 0), "0": (0, 1), "1": (1, 2)}
    assert list(cut("18,65.5", [1])) == list(cut([18, 65.5], [1])) == ["below 18", "18 to 65.5", "65.5 or more"]
    assert list(cut("width:3", [2, 2])) == list(cut(3, [2, 2])) == ["any"]
    for bad in "65,18", "width:1", "equal", "nan":
        with pytest.raises(bn.DataError):
            Cut.of(bad)


def test_a_node_for_each_suitable_column(tmp_path):
    rng = np.random.default_rng(0)
    data = {
        "id": [f"P{row}" for row in range(100)],
        "weight": rng.normal(70, 10, 100),
        "stage": [10.0, 2.0, 1.0, None] * 25,
        "pain": ["Severe", "None", "mild", "severe", "severe"] * 20,
        "unused": ["NA"] * 100,
    }
    report = new_network_report(data)
    net = report.network
    assert (list(net.nodes), net.arcs) == (["weight", "stage", "pain"], ())
    assert net.nodes["weight"].table.tolist() == [0.2] * 5
    assert (net.nodes["stage"].states, net.nodes["pain"].states) == (("1", "2", "10"), ("None", "mild", "severe"))
    assert sum("Left out the column" in notice for notice in report.notices) == 2
    bn.save(net, tmp_path / "net.json")
    assert bn.load(tmp_path / "net.json").checked_findings({"weight": 1e6}) == {
        "weight": net.nodes["weight"].states[-1]
    }


def test_a_word_among_measurements_is_reported_or_settled():
    data = {"dose": [*np.linspace(0, 1, 30), "unknown"]}
    with pytest.raises(bn.DataError, match="Row 31 of the data, column 'dose': 'unknown' is not a number"):
        bn.network_from_data(data)
    assert bn.network_from_data(data, values={"dose": {"unknown": None}}).nodes["dose"].table.tolist() == [0.2] * 5


def test_letter_case_is_merged_aloud_except_in_genotypes_and_codes_can_be_named():
    data = {"gene": ["AA", "Aa", "aa"], "sex": ["F", "f", "F"], "ill": [1, 0, 1]}
    report = new_network_report(data, values={"ill": {1: "yes", 0: "no"}})
    assert [node.states for node in report.network.nodes.values()] == [("AA", "Aa", "aa"), ("F",), ("yes", "no")]
    assert report.notices == ("Taken as the same in the column 'sex': 'F' = 'f'.",)


def test_a_file_without_a_header_is_refused(tmp_path):
    (tmp_path / "bare.csv").write_text(bundled("samples/iris.csv").read_text().partition("\n")[2])
    with pytest.raises(bn.DataError, match="looks like data"):
        bn.network_from_data(tmp_path / "bare.csv")


def test_tree_augmented_naive_bayes_recovers_the_tree():
    follows = [[0.9, 0.1], [0.3, 0.7], [0.6, 0.4], [0.05, 0.95]]
    tree = {"B": "A", "C": "B", "D": "A", "E": "C"}
    truth = Network(
        [
            Node.chance("Class", ["yes", "no"], table=[0.4, 0.6]),
            Node.chance("A", ["yes", "no"], ["Class"], follows[:2]),
            *(Node.chance(name, ["yes", "no"], ["Class", parent], follows) for name, parent in tree.items()),
        ]
    )
    data = bn.sample(truth, 5000, blanks=0.1)
    assert set(bn.network_from_data(data, "Class", structure="tan").arcs) == set(truth.arcs)
    assert set(bn.network_from_data(data, "class").arcs) == {("Class", name) for name in "ABCDE"}


def test_the_iris_sample_is_the_fit_of_its_data():
    net = bn.load(bundled("samples/iris.json"))
    assert bn.fit(net, bundled("samples/iris.csv")) == net
