import codecs
import gzip
import io
import zipfile

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import bnstudio as bn
from bnstudio import limits
from bnstudio.learning import delimited
from bnstudio.learning.numbers import read_numbers
from bnstudio.learning.reading import read_table
from bnstudio.learning.writing import save_table

CLEAN = "Name,Größe,Note\nJosé,1,a b\nNone,01,\nNA,TRUE,x\n"
ROWS = [("José", "1", "a b"), ("None", "01", None), ("NA", "TRUE", "x")]


def read(tmp_path, content, name="data.csv", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, **options)


def workbook(**sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("a b", ' "a b" '),
        CLEAN.replace("01,", "01"),
        CLEAN + ",,\n,,\n",
        CLEAN + "Total,2,\n",
        CLEAN.replace("NA,", "Name,Größe,Note\nNA,"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        'Study of 5" disks\n\n' + CLEAN,
        "Exported,today\nBy,me\n" + CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        codecs.BOM_UTF8 + CLEAN.encode(),
        gzip.compress(CLEAN.encode(), mtime=0),
        workbook(About=[["Notes"]], Data=[["A title"], [], *([None, *row.split(",")] for row in CLEAN.split("\n"))]),
    ],
    ids=range(22),
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, content):
    frame = read(tmp_path, content).frame()
    assert (frame.columns, frame.rows()) == (["Name", "Größe", "Note"], ROWS)


def test_rows_keep_the_files_own_numbers_and_skips_are_told(tmp_path):
    for content in (
        'Title\n\nA,B\n"x\ny",1\n\nz,2\n',
        workbook(S=[["Title"], [], ["A", "B"], ["x\ny", 1], [], ["z", 2]]),
    ):
        data = read(tmp_path, content)
        assert data.row_numbers.tolist() == [4, 6]
        assert data.frame().rows() == [("x\ny", "1"), ("z", "2")]
        assert "row 3 as the header" in data.notices[0] and "empty row 5" in data.notices[1]


@given(st.lists(st.tuples(*[st.text('ab,"\n;é', min_size=1).map("<{}>".format)] * 2), min_size=1), st.integers(1, 30))
def test_quoted_cells_survive_any_cut_into_pieces(rows, size):
    text = pl.DataFrame(rows, ["A", "B"], orient="row").write_csv()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_PIECE_BYTES", size)
        assert delimited.split_cells(text.encode(), "data", ",").cells.rows() == [("A", "B"), *rows]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("A,B\n", "no rows"),
        ("A,B\n1,2\n1,5,2\n", "Row 3 of data.csv: it has 3 cells, but the header has 2"),
        ('A,B\n1,2\n"x,2\n3,4\n', "Row 3 of data.csv has a quotation mark"),
        (b"PK\x03\x04 cut short", "as a workbook"),
        (b"PAR1 cut short PAR1", "as Parquet"),
        (workbook(Train=[["A", "B"], [1, 2]], Test=[["A", "B"], [3, 4]]), "Train, Test .* Say which sheet"),
    ],
    ids=range(7),
)
def test_bad_files_get_a_message_with_the_cause(tmp_path, content, message):
    with pytest.raises(bn.Error, match=message):
        read(tmp_path, content, names=["A", "B"]).require_sound()


def test_limits(tmp_path, monkeypatch):
    book = xlsxwriter.Workbook(tmp_path / "far.xlsx")
    sheet = book.add_worksheet()
    sheet.write("A1", "x")
    sheet.write("XFD1048576", "x")
    book.close()
    with pytest.raises(bn.TooLarge, match="cells"):
        read_table(tmp_path / "far.xlsx")
    with pytest.raises(bn.TooLarge, match=f"{limits.MAX_DATA_COLUMNS:,} columns"):
        read(tmp_path, "," * 30_000)
    monkeypatch.setattr(limits, "MAX_DATA_BYTES", 1000)
    with pytest.raises(bn.TooLarge):
        read(tmp_path, gzip.compress(b"A\n" * 1000))


def test_excel_numbers_keep_their_digits(tmp_path):
    data = read(tmp_path, workbook(S=[["A"], [1e-12], [0.12345678901234], [3], ["007"], [True]]))
    assert data.frame()["A"].to_list() == ["1e-12", "0.12345678901234", "3", "007", "true"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("A;B\n1,5;x\n1.234,5;x\n1 000;x\n1,250;x\n2.500;x", [1.5, 1234.5, 1000, 1.25, 2500]),
        ('A,B\n1.250,x\n"1,234.5",x\n"2,500",x\n−1e3,x\n１２,x', [1.25, 1234.5, 2500, -1000, 12]),
        ("A;B\n1,250;0,5", [1.25]),
        ("A\tB\n1.250\tx\n0,125\tx", [np.nan, 0.125]),
        ("A;B\n1,250;x\n1.250;x\ninf;x", [np.nan] * 3),
    ],
)
def test_numbers_follow_the_evident_decimal_mark_or_are_refused(tmp_path, content, expected):
    data = read(tmp_path, content)
    np.testing.assert_array_equal(read_numbers(data, data.column("A")).values, expected)


def test_the_user_can_settle_the_decimal_mark(tmp_path):
    data = read(tmp_path, "A;B\n1,250;x\n1.250;x", decimal=",")
    assert read_numbers(data, data.column("A")).values.tolist() == [1.25, 1250]


def test_frames_and_dicts_become_text(tmp_path):
    given = {"A": [1.5, float("nan"), None], "B": np.array([1, 2, 3]), "C": ["None", " x ", ""]}
    pl.DataFrame(given).write_parquet(tmp_path / "data.parquet")
    for data in given, pl.DataFrame(given), pl.LazyFrame(given), tmp_path / "data.parquet":
        assert read_table(data).frame().rows() == [("1.5", "1", "None"), (None, "2", "x"), (None, "3", None)]
    with pytest.raises(bn.DataError, match="'B' has 1 values, but 'A' has 2"):
        read_table({"A": [1, 2], "B": [1]})
    with pytest.raises(bn.DataError, match="list of values"):
        read_table({"A": "yes"})


def test_pandas_frames_of_every_type():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "A": [1.0, np.nan],
            "B": pd.array([None, 2], "Int64"),
            "C": pd.Categorical(["x", None]),
            "D": pd.array([True, None], "boolean"),
            0: ["None", None],
        }
    )
    assert read_table(frame).frame().rows() == [("1.0", None, "x", "True", "None"), (None, "2", None, None, None)]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet", ".csv.gz"])
def test_written_text_stays_text(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    save_table(pl.DataFrame({"=A": ["=1+1", "-1", "007", "é", None], "P": [0.5, 1, 0, 0.25, 0.125]}), path)
    guard = "" if suffix in (".xlsx", ".parquet") else "'"
    frame = read_table(path).frame()
    assert frame[f"{guard}=A"].to_list() == [f"{guard}=1+1", "-1", "007", "é", None]
    assert frame["P"].cast(float).to_list() == [0.5, 1, 0, 0.25, 0.125]
    if suffix == ".xlsx":
        assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_a_merged_cell_counts_in_each_of_its_rows_and_mere_formats_take_no_room(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "merged.xlsx") as book:
        book.add_worksheet("Notes").merge_range("C1:C9", "n")
        sheet = book.add_worksheet("Wards & beds")
        sheet.merge_range("B1:C1", "Survey")
        sheet.write_column("B2", ["Bed", 1, 2, 3, 4, 5])
        sheet.write("C2", "Ward")
        sheet.merge_range("C3:C4", "east")
        sheet.merge_range("C6:C8", 7)
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    frame = read_table(tmp_path / "merged.xlsx", names=["Bed", "Ward"]).frame()
    assert frame["Ward"].to_list() == ["east", "east", None, "7", "7"]


def test_plain_numbers_go_to_a_workbook_as_numbers_and_codes_as_text(tmp_path):
    columns = {"age": ["41", None], "mass": ["-2.5", "3.0"], "zip": ["007", "12"], "id": ["1" * 16, "2"]}
    save_table(pl.DataFrame(columns), tmp_path / "out.xlsx")
    found = pl.read_excel(tmp_path / "out.xlsx").to_dict(as_series=False)
    assert found == columns | {"age": [41, None], "mass": [-2.5, 3]}


def test_only_numbers_are_written_without_a_guard(tmp_path):
    save_table(pl.DataFrame({"A": ["-1,5", "+2e3", "-inf", "-1_0", "-"]}), tmp_path / "out.tsv")
    assert (tmp_path / "out.tsv").read_text().split() == ["A", "-1,5", "+2e3", "'-inf", "'-1_0", "'-"]


def test_spaces_part_cells_only_where_they_part_expected_names(tmp_path):
    assert read(tmp_path, 'A B\nx "y z"\n', names=["A", "B"]).frame().rows() == [("x", "y z")]
    assert read(tmp_path, "A B\nx y\n", names=["A", "B", "A B"]).frame().rows() == [("x y",)]


def test_a_value_may_first_occur_far_down():
    column = read_table({"A": ["x", None] * 20_000 + [" y", "x "]}).columns["A"]
    assert (column.values.to_list(), column.counts.tolist()) == (["x", "y"], [20_001, 1])
