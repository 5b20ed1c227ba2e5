import pytest

import bnstudio as bn
from tests.formats.models import ROWS, farm, furnished
from tests.formats.texts import BIF, UAI


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bn.save(farm(), "farm.json")


@pytest.mark.parametrize("target", ["a.json", "a.XDSL", "a.net.gz"])
def test_a_model_gets_positions(cli, target):
    result = cli("convert", "farm.json", target)
    net = bn.load(target)
    assert (result.returncode, result.stderr, net.nodes) == (0, "", farm().nodes)
    assert net.diagram.positions["Soil"][1] < net.diagram.positions["Yield"][1]


@pytest.mark.parametrize(("target", "start"), [("a.dot", "digraph"), ("a.tex", r"\document"), ("a.html", "<!DOCTYPE")])
def test_other_outputs(cli, tmp_path, target, start):
    assert cli("convert", "farm.json", target).returncode == 0
    assert (tmp_path / target).read_text("utf-8").startswith(start)


def test_it_tells_what_is_lost(cli):
    bn.save(furnished(), "all.json")
    assert "note: BIF could not hold: intervals" in cli("convert", "all.json", "a.bif").stderr


def test_tables_go_to_a_workbook_and_back(cli):
    bn.save(farm().with_nodes(bn.Node.chance("Soil", ["clay", "loam"])), "blank.json")
    cli("convert", "farm.json", "a.xlsx")
    assert "0.25, 0.75" in cli("convert", "blank.json", "filled.json", "--tables", "a.xlsx").stdout
    assert bn.load("filled.json").nodes == farm().nodes


def test_the_order_of_an_ambiguous_uai_file_is_a_flag(cli, tmp_path):
    (tmp_path / "a.uai").write_text(UAI.replace("3 0 1 2", "3 0 1 2 # Yield"))
    assert "--uai-order" in cli("convert", "a.uai", "a.json").stderr
    cli("convert", "a.uai", "a.json", "--uai-order", "standard")
    assert bn.load("a.json").nodes["2"].rows.tolist() == ROWS


def test_refusals_leave_files_alone(cli, tmp_path):
    (tmp_path / "a.bif").write_text(BIF)
    assert "another name" in cli("convert", "a.bif", "a.bif").stderr
    cli("convert", "farm.json", "a.xlsx")
    assert "another name" in cli("convert", "farm.json", "a.xlsx", "--tables", "a.xlsx").stderr
    assert ".xdsl" in cli("convert", "a.bif", "a.docx").stderr
    assert (tmp_path / "a.bif").read_text() == BIF and not (tmp_path / "a.docx").exists()
