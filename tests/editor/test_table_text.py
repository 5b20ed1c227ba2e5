import itertools

import numpy as np
import pytest

from bnstudio import DataError, ModelError, Network, Node, do
from bnstudio.editor import table_tools
from bnstudio.editor.table_text import copy, parse_number, paste
from bnstudio.model import edits
from tests.networks import random_network, restaurant

WANTED = [[0.1, 0.9], [0.2, 0.8], [0.25, 0.75], [1, 0]]


@pytest.mark.parametrize("text", ["0.125", ",125", "0,125", "12.5%", "12,5\u202f%", "%12,5", "1/8", "⅛", "1,25E-01"])
def test_a_number_as_people_write_it(text):
    assert parse_number(text) == 0.125


@pytest.mark.parametrize("text", ["", "nan", "inf", "1/0", "01-Mar", "1/2/3", "1,250", "1e9999", "0.1.2", "1_0"])
def test_what_is_no_number_or_is_ambiguous_is_refused(text):
    with pytest.raises(DataError):
        parse_number(text)


@pytest.mark.parametrize(
    "text",
    [
        "0.1|0.9\r\n0.2|0.8\r\n0.25|0.75\r\n1|0\r\n",
        "0,100|0,900\n0,200|0,800\n0,250|0,750\n1,000|0,000",
        "\ufeff10%|90%|\n20 %|80 %|\n1/4|3/4|\n100%|0%|\n||\n",
        "0,1;0,9\n0,2;0,8\n0,25;0,75\n1;0",
        "0.1 0.9\n0.2 0.8\n0.25  0.75\n1 0",
        ".1|.2|.25|1\n.9|.8|.75|0",
        "High|Low\n.9|.1\n.8|.2\n.75|.25\n0|1",
        "C|L|high|low\nhigh|good|0|1\nlow|bad|.9|.1\nhigh|bad|.8|.2\nlow|good|.75|.25",
        "Title\nhigh|Source|C|low|L\n.9|Ann|low|.1|bad\n.8||high|.2|bad\n.75||low|.25|good\n0||high|1|good",
        "low|bad|.1|.9\nhigh|bad|.2|.8\nlow|good|.25|.75\nhigh|good|1|0",
        "L|bad||good|\nC|low|high|low|high\nlow|.1|.2|.25|1\nhigh|.9|.8|.75|0",
        "|P(low)\nL = good, C = high|1\nL=bad,C=low|.1\nbad, high|.2\ngood, low|.25",
    ],
)
def test_blocks_as_spreadsheets_copy_them(text):
    for percent, selection in itertools.product([False, "P(" not in text], [(), ([0], [0])]):
        assert (
            paste(restaurant(), "N", text.replace("|", "\t"), *selection, percent=percent).nodes["N"].rows.tolist()
            == WANTED
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".1|.9\n.2|.8\n.3|.7", "has 3 rows of 2 cells, but 'N' needs 4 rows of 2 cells"),
        ("low|hihg\n.1|.9\n.1|.9\n.1|.9\n.1|.9", "no state 'hihg'"),
        ("lwo|high\n.1|.9\n.1|.9\n.1|.9\n.1|.9", "no state 'lwo'"),
        ("L|C|low|high\nbda|low|.1|.9", "no state 'bda'"),
        ("L|C|low|high\nbad|low|.1|.9\nbad|low|.2|.8", "more than once"),
        (".1|.9\n.2|\n.1|.9\n.1|.9", "empty"),
        ("1,250|3\n1|2\n1|2\n1|2", "could mean 1.250 or 1250"),
        (" \n", "nothing"),
    ],
)
def test_a_block_that_does_not_fit_gets_a_message(text, message):
    with pytest.raises(DataError, match=message):
        paste(restaurant(), "N", text.replace("|", "\t"))


def test_a_block_goes_to_the_selection():
    net = restaurant()
    assert paste(net, "N", "70%", [0, 3], [0]).nodes["N"].rows[[0, 3]].tolist() == [[0.7, 0.3]] * 2
    assert paste(net, "C", "1\n0", [1], [0], shown=[1, 4, 5]).nodes["C"].rows[:, 0].tolist() == [
        0.95,
        1,
        0.4,
        0.9,
        0,
        0.2,
    ]
    with pytest.raises(DataError, match="room for 1 row"):
        paste(net, "C", "1\n0", [5], [0])


def test_equal_headers_both_ways_are_read_the_way_that_sums_to_one():
    net = Network([Node.chance("A", ["yes", "no"]), Node.chance("B", ["yes", "no"], ["A"])])
    for text in ("A\tyes\tno\nyes\t.8\t.2\nno\t.3\t.7", "A\tyes\tno\nyes\t.8\t.3\nno\t.2\t.7"):
        assert paste(net, "B", text).nodes["B"].rows.tolist() == [[0.8, 0.2], [0.3, 0.7]]


@pytest.mark.parametrize("states", [["s0", "s1", "s2", "s3"], ["0", "1", "2", "3"], ["=a", "-b", 'c "d"', "e; f"]])
@pytest.mark.parametrize("seed", range(4))
def test_what_is_copied_pastes_back_exactly(seed, states):
    net = random_network(seed, deterministic=0.3, noisy=0.3)
    for name in net.nodes:
        net = edits.set_states(net, [name], states[: len(net.nodes[name].states)])
    for (name, node), headers, turned, percent in itertools.product(net.nodes.items(), *[[False, True]] * 3):
        blank = (
            edits.set_outcomes(net, name, states[0]) if node.kind == "deterministic" else table_tools.uniform(net, name)
        )
        text = copy(node, headers=headers, transposed=turned, percent=percent, decimal_mark=",."[seed % 2])
        assert "\t=" not in text and not text.startswith("=")
        assert paste(blank, name, text, transposed=turned, percent=percent) == net, text


def test_normalise_complement_and_fill():
    net = edits.set_rows(restaurant(), "Q", [1, 1, 2])
    assert table_tools.normalise(net, "Q").nodes["Q"].rows.tolist() == [[0.25, 0.25, 0.5]]
    with pytest.raises(ModelError, match="more than 1"):
        table_tools.complement(net, "Q", None, 0)
    with pytest.raises(ModelError, match=r"Row 2 \(L = bad, C = high\)"):
        table_tools.normalise(edits.set_rows(net, "N", [0, 0], [1]), "N")
    net = table_tools.set_cells(restaurant(), "Q", [0], [0], 0.1)
    assert table_tools.complement(net, "Q", [0], 2).nodes["Q"].rows.tolist() == [[0.1, 0.5, 0.4]]
    np.testing.assert_array_equal(
        table_tools.fill_down(net, "N", [1, 2, 3]).nodes["N"].rows[:, 0], [0.4, 0.9, 0.9, 0.9]
    )


def test_rows_by_filter_and_by_findings():
    node = restaurant().nodes["C"]
    assert table_tools.filter_rows(node, {"Q": ["bad", "good"]}).tolist() == [0, 2, 3, 5]
    assert table_tools.rows_in_force(node, {"L": do("good"), "Q": "normal"}).tolist() == [4]
    assert table_tools.rows_in_force(node, {"N": "low"}).tolist() == []
