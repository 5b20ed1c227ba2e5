import math

import pytest

import bnstudio as bn
from bnstudio import Network, Node
from bnstudio.learning.mapping import map_data

NET = Network(
    [
        Node.chance("Smoker", ["yes", "no"]),
        Node.chance("BP", ["very_low", "None", "NA", "=high"], label="Blood pressure"),
        Node.chance("Stage", ["1", "2"]),
        Node.chance("Age", ["young", "old"], intervals=[(0, 65), (65, 120)]),
    ]
)


def states(node, values, net=NET, **options):
    mapping = map_data(net, {node: values}, **options)
    mapping.require_settled()
    return [mapping.findings(row).get(node) for row in range(len(values))]


def test_plain_spellings_find_their_states():
    assert states("Smoker", ["YES", " no ", True, "N", "yes.", "NA", "?"]) == [
        "yes",
        "no",
        "yes",
        "no",
        "yes",
        None,
        None,
    ]
    assert states("BP", ["Very low", "None", "NA", "na", "'=high", "n/a"]) == [
        "very_low",
        "None",
        "NA",
        "NA",
        "=high",
        None,
    ]
    assert states("Stage", [1.0, "2,0", "01", math.nan, "None"]) == ["1", "2", "1", None, None]
    assert states("Age", [0, "64,9", 65, 120, "Old"]) == ["young", "young", "old", "old", "old"]


@pytest.mark.parametrize(
    ("node", "value", "message"),
    [
        ("Stage", 0, "'0' is not a state of 'Stage'"),
        ("Smoker", 1, "'1' is not a state"),
        ("Smoker", "None", "'None' is not a state"),
        ("Smoker", "yess", "Did you mean 'yes'"),
        ("Age", 121, "none of the intervals"),
        ("Age", "1,250", "decimal mark"),
        ("Age", "about 3", "neither a number nor a state"),
    ],
)
def test_nothing_is_guessed(node, value, message):
    with pytest.raises(bn.DataError, match=f"Row 2 of the data, column '{node}': .*{message}"):
        states(node, [None, value])


def test_states_that_differ_only_in_case_need_exact_values():
    net = Network([Node.chance("Gene", ["AA", "Aa", "aa"])])
    assert states("Gene", ["aa", "Aa"], net) == ["aa", "Aa"]
    with pytest.raises(bn.DataError, match="'aA'"):
        states("Gene", ["aA"], net)


def test_the_mapping_can_be_inspected_and_edited(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("Registry\nid;SMOKER;blood_pressure;Grade\n7;1;None;1\n\n8;0;?;2\n9;1;NA;2\n")
    mapping = map_data(NET, path)
    assert mapping.column_of == {"Smoker": "SMOKER", "BP": "blood_pressure"}
    assert (mapping.hidden, mapping.ignored) == (("Stage", "Age"), ("id", "Grade"))
    assert [(v.text, v.count, v.first_row, v.state) for v in mapping.values("Smoker")] == [
        ("1", 2, 3, None),
        ("0", 1, 5, None),
    ]
    assert "Read as blank: '?'." in mapping.notices
    assert "'1' is not a state" in repr(mapping)
    with pytest.raises(bn.DataError, match=r"Row 3 of cases.csv, column 'SMOKER'.* 2 more cells"):
        mapping.require_settled()

    settled = mapping.with_value("Smoker", "1", "yes").with_value("Smoker", "0", None).with_column("Grade", "Stage")
    assert settled.codes.tolist() == [[0, 1, 0, -1], [-1, -1, 1, -1], [0, 2, 1, -1]]
    assert bn.fit(NET, settled).nodes["Stage"].table.tolist() == [1 / 3, 2 / 3]
    assert settled.with_column("id", "Stage").column_of["Stage"] == "id"


def test_doubtful_columns_must_be_settled():
    with pytest.raises(bn.DataError, match="'Smokr' matches no node, but is close to 'Smoker'"):
        bn.fit(NET, {"Smokr": ["yes"], "Stage": [1]})
    assert map_data(NET, {"Smokr": ["yes"], "Stage": [1]}, columns={"Smokr": None}).doubts == {}
    with pytest.raises(bn.DataError, match="'smoker', 'SMOKER' all match"):
        bn.fit(NET, {"smoker": ["yes"], "SMOKER": ["no"]})
    with pytest.raises(bn.DataError, match="No column"):
        bn.fit(NET, {"Colour": ["red"]})


def test_a_table_of_counts_is_not_fitted_as_if_each_row_were_one_case():
    net, data = bn.Network([bn.Node.chance("A", ["yes", "no"])]), {"A": ["yes", "no"], "Freq": [30, 1]}
    with pytest.raises(bn.DataError, match=r"'Freq'.*how many cases"):
        bn.fit(net, data)
    assert bn.fit(net, data, columns={"Freq": None}).nodes["A"].table.tolist() == [0.5, 0.5]
