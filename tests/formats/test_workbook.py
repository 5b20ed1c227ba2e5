import zipfile

import pytest
import xlsxwriter

import bnstudio as bn
from tests.formats.models import AWKWARD, ROWS, farm, furnished
from tests.networks import random_network

HEADER = ["Soil", "Rain", "P(poor)", "P(good)"]


@pytest.fixture
def filled(tmp_path):
    """Reads a workbook with these sheets into a network."""

    def run(net=None, **sheets):
        with xlsxwriter.Workbook(tmp_path / "filled.xlsx") as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for index, row in enumerate(rows):
                    sheet.write_row(index, 0, row)
        return bn.read_workbook(net or farm(), tmp_path / "filled.xlsx")

    return run


def awkward():
    nodes = [bn.Node.chance(name, [name, "no"], AWKWARD[index - 1 : index]) for index, name in enumerate(AWKWARD)]
    return bn.Network([*nodes, bn.Node.deterministic("Node", AWKWARD, ["=1+1"], ["=1+1", "1"])])


@pytest.mark.parametrize("net", [furnished(), awkward(), random_network(1), random_network(2)])
def test_an_untouched_workbook_changes_nothing(tmp_path, net):
    bn.save_workbook(net, tmp_path / "a.xlsx")
    result = bn.read_workbook(net, tmp_path / "a.xlsx")
    assert (result.network, result.changes, result.notices) == (net, (), ())


def test_names_stay_text(tmp_path):
    bn.save_workbook(awkward(), tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        sheets = b"".join(archive.read(name) for name in archive.namelist() if "worksheets/" in name)
        assert b"<t>=1+1</t>" in archive.read("xl/sharedStrings.xml")
    assert sheets.count(b"<f>") == sheets.count(b"<f>SUM(") > 0


def test_it_fills_a_network_whose_states_and_parents_are_in_another_order(tmp_path):
    bn.save_workbook(farm(), tmp_path / "a.xlsx")
    blank = bn.Network(
        [
            bn.Node.chance("Yield", ["good", "poor"], ["Rain", "Soil"]),
            bn.Node.chance("Rain", ["low", "some", "high"]),
            bn.Node.chance("Soil", ["loam", "clay"]),
        ]
    )
    net = bn.read_workbook(blank, tmp_path / "a.xlsx").network
    assert net.nodes["Yield"].table[:, :, 1].tolist() == [[0.4, 0.9], [0.3, 0.8], [0.1, 0.7]]
    assert not bn.problems(net)


def test_rows_as_people_type_them(filled):
    rows = [
        [],
        [None, "p(GOOD)", "Rain ", "Who said", "Soil", "P(poor)"],
        [None, "0,25", "High", "Ann", "loam", "75 %"],
        [None, 60, "low", None, " clay", 40],
        [],
        [None, None, "some", None, "clay", None],
        [None, 0.5, "low", None, "loam", 0.25],
        [None, 1e-200, "high", None, "clay", 1],
    ]
    result = filled(Yield=rows, Jottings=[["x"]])
    expected = [[0.4, 0.6], ROWS[1], [1, 1e-200], [0.25, 0.5], ROWS[4], [0.75, 0.25]]
    assert result.network.nodes["Yield"].rows.tolist() == expected
    assert result.grid().rows[:3] == [
        ("Yield", "Soil = loam, Rain = high", "0.1, 0.9", "0.75, 0.25", ""),
        ("Yield", "Soil = clay, Rain = low", "0.9, 0.1", "0.4, 0.6", "read as percentages"),
        ("Yield", "Soil = loam, Rain = low", "0.4, 0.6", "0.25, 0.5", "sums to 0.75: a problem to mend"),
    ]
    assert "Jottings" in result.notices[0] and "Soil, Rain" in result.notices[1]


def test_outcomes_and_noisy_parameters(filled):
    noisy = [["Cause", "In state", "P(bad)", "P(mild)", "P(none)"], ["Mud", "yes", 0.5, 0.5, 0]]
    result = filled(furnished(), Dry=[["Mud", "Outcome"], ["no", "NO"]], Rot=noisy)
    dry, rot = result.network.nodes["Dry"], result.network.nodes["Rot"]
    assert (dry.formula, dry.rows[:, 1].tolist(), result.changes[0].remark) == ("", [1, 1], "replaces the formula")
    assert rot.distribution.links[1].tolist() == [[0.5, 0.5, 0], [0, 0, 1]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[], HEADER, ["clay", "lots", 0.5, 0.5]], "row 3: 'clay', 'lots' is not a row"),
        ([HEADER, ["clay", "low", "half", 0.5]], "row 2: 'half' is not a number"),
        ([HEADER, ["clay", "low", 1, 0], ["clay", "low", 0, 1]], "row 3: it repeats row 2"),
        ([HEADER[:3]], r"no column 'P\(good\)'"),
        ([[*HEADER, "P(fair)"]], "no state 'fair'"),
    ],
)
def test_a_misfit_names_its_place(filled, rows, message):
    with pytest.raises(bn.DataError, match=message):
        filled(Yield=rows)


def test_what_is_no_workbook_or_too_large_is_refused(tmp_path):
    (tmp_path / "a.xlsx").write_text("Soil,Rain")
    with pytest.raises(bn.FileError, match=r"a\.xlsx as a workbook"):
        bn.read_workbook(farm(), tmp_path / "a.xlsx")
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_row(90_000, 16_000, [1])
    with pytest.raises(bn.TooLarge, match="stray"):
        bn.read_workbook(farm(), tmp_path / "a.xlsx")
