"""Pictures, the report and "Copy as Python"."""

import base64
import html
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given

import bnstudio as bn
from bnstudio.formats.python_code import query_code
from bnstudio.formats.tikz import to_tikz
from tests import brute_force
from tests.formats.models import AWKWARD, awkward_networks, farm, furnished
from tests.networks import random_evidence, random_network


def awkward():
    nodes = [
        bn.Node.chance(name, [name, "no"], AWKWARD[index - 1 : index], notes=name) for index, name in enumerate(AWKWARD)
    ]
    return bn.Network(nodes, name="<b>x</b>", notes="<b>x</b>", cases=[bn.Case("<b>x</b>", {"<b>x</b>": "<b>x</b>"})])


def svg_texts(svg):
    found = ElementTree.fromstring(svg).iterfind(".//{*}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in found}


def test_svg_keeps_names_as_text():
    assert set(svg_texts(bn.to_svg(awkward()))) == set(AWKWARD)


def test_svg_keeps_the_diagram():
    texts = svg_texts(furnished()._repr_svg_())
    assert texts["Soil type"][0] < texts["Mud"][0] < texts["Rain"][0] < texts["Rot"][0] == texts["Dry"][0]
    assert texts["Rain"][1] < texts["Mud"][1] < texts["Rot"][1] < texts["Dry"][1]
    assert {"Outcomes", "Try Mud = yes", "= yes"} <= texts.keys()


def test_tikz_keeps_names_as_text_and_parents_above():
    text = to_tikz(awkward())
    assert r"{50\%\_\$}" in text and r"{a\textbackslash{}}" in text and r"{x; \} // y}" in text
    assert text.count(r"\draw[arc]") == len(AWKWARD) - 1
    heights = [float(y) for y in re.findall(r"at \(\S+, (\S+)\)", text)]
    assert heights == sorted(set(heights), reverse=True)


def test_the_report_shows_beliefs_cases_and_tables(tmp_path):
    net = furnished()
    assert bn.save_report(net, tmp_path / "r.html", svg="<svg>mine</svg>") == ()
    page = (tmp_path / "r.html").read_text("utf-8")
    assert f"{brute_force.posterior(net, ['Soil'], net.evidence)[0]:.1%}" in page
    assert page.count("✓ holds") == page.count("✗ fails") == 1
    assert base64.b64encode(b"<svg>mine</svg>").decode() in page
    assert all(text in page for text in ("Made up.", "Wet year", "Mud = yes", "not Mud", ">0.97<", "do(Soil type"))


def test_the_report_keeps_names_as_text_and_fetches_nothing(tmp_path):
    bn.save(awkward(), tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "<b>x" not in page and all(html.escape(name) in page for name in AWKWARD)
    assert set(re.findall('(?:src|href)="(#|data:|.)', page)) == {"#", "data:"}


def test_the_report_explains_missing_beliefs(tmp_path):
    impossible = furnished().replace(evidence={"Mud": "yes", "Dry": "yes"})
    assert "impossible" in bn.save_report(impossible, tmp_path / "r.html")[0]
    assert "impossible" in (tmp_path / "r.html").read_text("utf-8")


def run(code):
    exec(code, names := {})
    return names


@pytest.mark.parametrize("seed", range(5))
def test_copied_code_builds_the_same_model_and_findings(seed):
    net = random_network(seed, zeros=0, deterministic=0.3, noisy=0.3)
    evidence = random_evidence(net, seed, 3, kinds=("do", "likelihood"))
    names = run(query_code(net, "joint", ["n0", "n3"], evidence, order="min-weight"))
    assert (names["net"], names["evidence"]) == (net, evidence)
    assert names["result"].table == pytest.approx(brute_force.posterior(net, ["n0", "n3"], evidence))


@given(awkward_networks())
def test_copied_code_keeps_names_as_text(net):
    name, node = next(iter(net.nodes.items()))
    names = run(query_code(net, "map", evidence={name: set(node.states)}))
    assert (names["net"], names["evidence"]) == (net, {name: set(node.states)})


def test_copied_code_loads_a_saved_file(tmp_path):
    bn.save(farm(), path := tmp_path / "it's.json")
    code = query_code(farm(), "beliefs", evidence={"Soil": "clay"}, path=path)
    assert "Node" not in code
    assert run(code)["result"]["Yield"]["poor"] == pytest.approx(0.2 * 0.9 + 0.5 * 0.8 + 0.3 * 0.7)


def test_tikz_spells_out_signs_that_pdflatex_lacks(tmp_path):
    notices = bn.save(bn.Network([bn.Node.chance("β ≥ 5--?`", ["a", "b"])]), tmp_path / "a.tex")
    assert r"{$\beta$ $\geq$ 5-{}-?\textasciigrave{}}" in (tmp_path / "a.tex").read_text() and len(notices) == 1
