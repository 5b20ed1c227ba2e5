import base64
import re
import threading
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

import bnstudio as bn
from bnstudio.files import bundled
from bnstudio.formats.io import FORMATS
from bnstudio.gui import pictures
from bnstudio.gui.widgets.grid_view import GridView
from tests.gui.file_dialogs import answer, choose_file, file_name_box, showing


def rain(name="Rain", chance=0.2):
    """P(rain | wet) = .2 × .9 / (.2 × .9 + .8 × .1) = 69.2%."""
    cause = bn.Node.chance(name, ["yes", "no"], table=[chance, 1 - chance])
    return bn.Network([cause, bn.Node.chance("Wet", ["yes", "no"], [name], table=[[0.9, 0.1], [0.1, 0.9]])])


def export(ui, kind, path):
    ui.act(f"export_{kind}")
    choose_file(ui, path)
    return path


def svg_texts(data):
    return [element.text for element in ElementTree.fromstring(data).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("kind", [name for name, each in FORMATS.items() if each.readable and name != "json"])
def test_an_export_holds_the_tables_and_is_no_save(ui, tmp_path, kind):
    ui.open(rain())
    ui.click("Wet", "yes")
    export(ui, kind, tmp_path / "out")
    read = bn.load(tmp_path / f"out{FORMATS[kind].suffixes[0]}")
    assert [node.table.tolist() for node in read.nodes.values()] == [[0.2, 0.8], [[0.9, 0.1], [0.1, 0.9]]]
    assert ui.document.modified and ui.document.path is None


def test_an_export_tells_what_the_format_cannot_hold_and_suggests_no_original(ui, tmp_path):
    bn.save(rain(), tmp_path / "rain.bif")
    ui.window.storage.open(tmp_path / "rain.bif")
    ui.settle()
    ui.act("export_bif")
    assert file_name_box().text() == "rain-copy.bif"
    choose_file(ui, file_name_box().text())
    ui.open(bn.load(bundled("samples/asia.json")))
    export(ui, "uai", tmp_path / "asia.uai")
    assert bn.save(ui.net, tmp_path / "again.uai")[0][:100] in ui.text()


def test_a_picture_has_the_bars_marks_and_legend_and_names_stay_text(ui, tmp_path):
    ui.open(rain('<b>x</b> & "y"').replace(name="</title><script>"))
    ui.click("Wet", "yes")
    ui.session.set_targets(['<b>x</b> & "y"'])
    ui.panel("ball")
    texts = svg_texts(export(ui, "svg", tmp_path / "out.svg").read_bytes())
    assert {'<b>x</b> & "y"', "69.2%", "30.8%", "◎ target", "requisite observation"} <= set(texts)


def test_the_svg_renders_as_the_bitmap_does(ui, tmp_path):
    ui.open(bn.load(bundled("samples/asia.json")).replace(evidence={"XRay": "yes"}))
    bitmap = QImage(str(export(ui, "png", tmp_path / "a.png")))
    drawn = bitmap.copy()
    drawn.fill(0)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(export(ui, "svg", tmp_path / "a.svg"))).render(painter)
    first, second = (np.frombuffer(each.constBits(), np.uint8).astype(int) for each in (bitmap, drawn))
    assert (abs(first - second) > 128).mean() < 0.01


def test_a_picture_waits_for_the_beliefs_and_never_has_stale_ones(ui, tmp_path):
    ui.open(rain())
    gate = threading.Event()
    ui.session.live.worker.submit(gate, lambda: gate.wait(20), lambda _: None)
    ui.document.apply("Observe", ui.net.replace(evidence={"Wet": "yes"}))
    ui.window.workspace.actions["export_svg"].trigger()
    ui.qtbot.wait(1)
    file_name_box().setText(str(tmp_path / "late.svg"))
    file_name_box().window().accept()
    gate.set()
    ui.settle()
    assert "69.2%" in svg_texts((tmp_path / "late.svg").read_bytes())
    ui.document.apply("Spoil", ui.net.with_nodes(bn.Node.chance("Rain", ["yes", "no"], table=[0.5, 0.9])))
    ui.settle()
    assert "69.2%" not in svg_texts(export(ui, "svg", tmp_path / "spoilt.svg").read_bytes())


def test_the_png_the_pdf_and_the_clipboard_show_the_same_area(ui, tmp_path):
    ui.open(rain())
    image = QImage(str(export(ui, "png", tmp_path / "out.png")))
    ui.act("copy_picture")
    assert QGuiApplication.clipboard().image() == image
    assert (np.frombuffer(image.constBits(), np.uint32) == 0xFF2F74D8).sum() > 1000  # the bars
    pdf = export(ui, "pdf", tmp_path / "out.pdf").read_bytes()
    width, height = map(float, re.search(rb"MediaBox \[0 0 ([\d.]+) ([\d.]+)", pdf).groups())
    assert (width / 72, height / 72) == pytest.approx((image.width() / 192, image.height() / 192), abs=0.02)
    QGuiApplication.clipboard().clear()


def test_a_huge_diagram_makes_a_bounded_bitmap_and_says_so(ui, tmp_path):
    ui.open(rain().replace(diagram=bn.Diagram(positions={"Rain": (0, 0), "Wet": (900_000, 4_000)})))
    assert QImage(str(export(ui, "png", tmp_path / "out.png"))).width() <= pictures.MAX_PIXELS_ACROSS
    assert "shrunk to 2%" in ui.text()


def test_the_report_has_the_canvas_picture(ui, tmp_path):
    ui.open(rain())
    ui.click("Wet", "yes")
    page = export(ui, "html", tmp_path / "out.html").read_text("utf-8")
    assert "69.2%" in svg_texts(base64.b64decode(re.search(r"svg\+xml;base64,([^\"]+)", page)[1]))


def test_a_workbook_comes_back_after_a_preview_as_one_undo_step(ui, tmp_path):
    ui.open(rain(chance=0.35))
    path = export(ui, "xlsx", tmp_path / "tables.xlsx")
    ui.open(rain())
    before = ui.net
    for choice in ("Cancel", "Apply"):
        assert ui.net is before
        ui.act("import_xlsx")
        choose_file(ui, path)
        (row,) = showing()[0].findChild(GridView).grid.rows
        assert row[0] == "Rain" and "0.2" in row[2] and "0.35" in row[3]
        answer(ui, choice)
    assert ui.shown("Rain")["yes"] == "35.0%"
    ui.act("undo")
    assert ui.net is before


def test_the_copied_python_gives_the_beliefs_on_screen(ui, tmp_path):
    def result():
        ui.act("copy_python")
        code, names = QGuiApplication.clipboard().text(), {}
        exec(code, names)
        return "bn.load" in code, names["result"]["Rain"]["yes"]

    bn.save(rain(), tmp_path / "it's.json")
    ui.window.storage.open(tmp_path / "it's.json")
    ui.settle()
    ui.click("Wet", "yes")
    ui.session.set_targets(["Rain"])
    assert result() == (True, pytest.approx(0.18 / 0.26))
    ui.document.apply("Edit", ui.net.with_nodes(rain(chance=0.5).nodes["Rain"]))
    assert result() == (False, pytest.approx(0.9))
