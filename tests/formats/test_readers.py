"""Each quirk of the formats, on a small file of our own."""

import gzip
import re

import numpy as np
import pytest

import bnstudio as bn
from bnstudio import limits
from bnstudio.formats.io import AmbiguousOrder
from tests.formats.models import ROWS, farm
from tests.formats.texts import ALL, BIF, DNE, NET, UAI, UNBBAYES, XDSL, XMLBIF

CHILD_SLOWEST = "0.9 0.8 0.7 0.4 0.3 0.1 0.1 0.2 0.3 0.6 0.7 0.9"
FIRST_PARENT_FASTEST = "0.9 0.1 0.4 0.6 0.8 0.2 0.3 0.7 0.7 0.3 0.1 0.9"


def edited(text, pattern, new):
    result, count = re.subn(pattern, lambda _: new, text, count=1, flags=re.DOTALL)
    assert count
    return result


def bif_table(body):
    return edited(BIF, r"\(clay, low\).*0.9;", body)


def dne_table(body):
    return edited(DNE, r"probs = \(0.9.*?0.9\);", body)


def tables(net):
    return [node.rows.tolist() for node in net.nodes.values()]


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(f"\n\n{text}".rstrip().encode()),
    ],
)
def test_content_decides_the_format(read, name, saved):
    loaded = read(saved(ALL[name]))
    assert (loaded.format, loaded.notices, tables(loaded.network)) == (name, (), tables(farm()))


@pytest.mark.parametrize("text", [BIF, XMLBIF, NET, XDSL, DNE])
def test_the_picture_is_the_right_way_up(read, text):
    net = read(text).network
    soil, rain, crop = net.diagram.positions.values()
    assert (net.name, net.nodes) == ("Farm", farm().nodes)
    assert soil[0] < crop[0] < rain[0] and soil[1] == rain[1] < crop[1]


@pytest.mark.parametrize(
    "text",
    [
        bif_table(f"table {CHILD_SLOWEST};"),
        bif_table("table " + " ".join(str(p) for row in ROWS for p in row) + ";"),
        edited(BIF, r"\(clay, low\)", "default"),
        edited(BIF, r"Yield \| Soil, Rain", '"Yield" "Soil" "Rain"'),
        edited(BIF, r"\(10, 20\);", '(10, 20)\n property size = 5" pot\n'),
        BIF.replace("some", "a few drops"),
        BIF.replace("some", "(1, 5]"),
        BIF[BIF.index("probability") :] + BIF[: BIF.index("probability")],
        edited(XMLBIF, r"0.9 0.1 0.8.*0.9", CHILD_SLOWEST).replace("DEFINITION", "PROBABILITY").replace('"0.3"', '""'),
        edited(XMLBIF, r"<\?xml.*?<BIF", '<?XML?><!DOCTYPE BIF [<!ELEMENT BIF ANY>]><BIF xmlns="urn:x"'),
        edited(NET, r"net \{", "class Farm { inputs = ();").replace('"Farm"; }', '"Farm";') + "}",
        edited(
            edited(NET, r"\(\(\(0.9.*\)\)\)", f"( % Soil=clay Rain=low\n{FIRST_PARENT_FASTEST})"),
            r"name = .*?;",
            'software = "aGrUM 0.17";',
        ).replace("(Yield | Soil Rain)", "( Yield | Soil Rain )"),
        dne_table("probs = (((0.9), (0.8), (0.7)), ((0.4), (0.3), (0.1)));"),
        edited(
            DNE,
            r"node Yield \{\s*states = \(poor, good\);",
            "define node C { states = (poor, good); }; node Yield (C) {",
        ),
        edited(DNE, r"states = \(poor, good\)", 'statetitles = ("Poor, alas", )').replace(
            "parents", "numstates = 2; parents"
        ),
        edited(UAI, "3 0 1 2", "3 2 0 1").split("12 ")[0] + f"12 {CHILD_SLOWEST}",
    ],
)
def test_other_ways_to_write_the_same_table(read, text):
    np.testing.assert_allclose(list(read(text).network.nodes.values())[2].rows, ROWS, rtol=1e-15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BIF.replace("0.8, 0.2", "0.8, O.2"), "Line 10: expected a number, but found 'O.2'"),
        (BIF.replace("0.8, 0.2", "0,8, 0,2"), "Line 10: this row of 'Yield' has 4 numbers"),
        (BIF.replace("(clay, some)", "(clay, Some)"), "Line 10: 'Rain' has no state 'Some'"),
        (BIF.replace("(clay, some)", "(clay, low)"), "Line 10: 'Yield' has two different rows"),
        (BIF.replace("( Rain )", "( Rian )"), "Line 7: 'Rian' is used, but never declared.*'Rain'"),
        (BIF.replace("*/", ""), "Line 9: this comment is never closed"),
        (BIF[:-20], "Line 11: "),
        (bif_table("property function max; (clay, low) 0.9, 0.1;"), "noisy-MAX"),
        (BIF.replace("discrete [ 3 ] { low, some, high }", "continuous"), r"continuous nodes \(Rain\)"),
        (XMLBIF.replace('"nature"', '"decision"'), r"decision nodes \(Soil\)"),
        (XMLBIF.replace("</FOR><TABLE>0.2 ", "<TABLE>0.2 "), "Line 10: the XML is damaged"),
        (XMLBIF.replace("0.2 0.5 0.3", "0.2 0.5 x"), "Line 10, in 'Rain': expected a number"),
        (XMLBIF.replace("<BIF", '<!DOCTYPE BIF [<!ENTITY a SYSTEM "other.txt">]><BIF'), "entities"),
        (XMLBIF.replace("<BIF", '<!DOCTYPE BIF SYSTEM "other.dtd"><BIF').replace("Farm", "&a;"), "undefined entity"),
        (NET.replace("discrete node", "continuous node"), r"continuous nodes \(Rain\)"),
        (NET.replace("node Yield", "utility Yield"), r"utility nodes \(Yield\)"),
        (NET.replace('"loam");', '"loam")'), "Line 2: the value of states lacks its semicolon"),
        (NET.replace("(0.2 0.5 0.3)", "(0.2 0.8)"), "Line 6: The table of 'Rain' has 2 numbers, but needs 3"),
        (NET.replace("data = (0.25 0.75)", "model_data = (Distribution(1, 3))"), "Line 5: .*expressions"),
        (NET.replace("(Soil) { data = (0.25 0.75)", "(Soil | Yield) { data = (1 0 1 0)"), "cycle"),
        (NET + "instance A : B (x = Soil; y = z) { }", "Line 11: 'A' is an instance"),
        (XDSL.replace('id="Rain">', 'id="Rain" dynamic="plate">', 1), r"temporal\) nodes \(Rain\)"),
        (XDSL.replace("</nodes>", '<equation id="E"/></nodes>'), r"continuous\) nodes \(E\)"),
        (DNE.replace("NATURE", "DECISION"), r"decision nodes \(Soil\)"),
        (DNE.replace("NATURE", "DISCONNECTED"), r"disconnected nodes \(Soil\)"),
        (DNE.replace("parents =", "delays = (0, 1); parents ="), r"temporal nodes \(Yield\)"),
        (DNE.replace("states = (clay, loam)", "discrete = FALSE"), r"continuous nodes \(Soil\)"),
        (DNE[:-4], "Line 2: 'bnet Farm' is never closed"),
        (UAI.replace("BAYES", "MARKOV"), "Markov network"),
        (UAI.replace("0.8 0.2", "0 0"), "1 row of all zeros"),
        (UAI.replace("3 0 1 2", "3 0 1 3"), "Line 7: 3 cannot be a variable's index"),
        (UAI[:-5], "Line 11: the file ends"),
        ("", "empty"),
        ("<html></html>", "starts with <html>"),
        ("a,b\n1,2\n", "none of the formats"),
    ],
)
def test_a_refusal_names_its_cause(read, text, message):
    with pytest.raises(bn.FileError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("row", "normalised"),
    [
        (".33 .33 .33", True),
        (".167 .167 .667", True),
        (".3 .3 .3", False),
        (".989 .001 .001", False),
        ("1.2 -.2 0", False),
    ],
)
def test_only_rounding_is_normalised(read, row, normalised):
    loaded = read(NET.replace("0.2 0.5 0.3", row))
    numbers = np.array(row.split(), float)
    assert loaded.network.nodes["Rain"].rows[0] == pytest.approx(numbers / numbers.sum() if normalised else numbers)
    assert bool(bn.problems(loaded.network)) != normalised
    assert ("normalised in: Rain" if normalised else "problems to mend, in: Rain") in loaded.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        bif_table(""),
        bif_table("(loam, high) 0.1, 0.9;"),
        edited(NET, r"data = \(\(\(.*\)\)\);", ""),
        dne_table("probs = (@undef, @undef, *, *, 0.7, 0.3, 0.4, 0.6, 0.3, 0.7, 0.1, 0.9);"),
        dne_table("functable = (@undef, poor, good, poor, poor, good);"),
    ],
)
def test_what_is_missing_is_uniform_and_a_problem(read, text):
    loaded = read(text)
    assert loaded.network.nodes["Yield"].rows[0].tolist() == [0.5, 0.5]
    assert [problem.node for problem in bn.problems(loaded.network)] == ["Yield"]
    assert "Yield" in loaded.notices[0]


def test_what_is_left_out_is_named(read):
    assert "experience" in read(NET.replace("data = (0.25", "experience = (4); data = (0.25")).notices[0]
    assert "property cost" in read(BIF.replace("property position", "property cost = 3; property position")).notices[0]
    assert "diagtype" in read(XDSL.replace('<cpt id="Soil"', '<cpt id="Soil" diagtype="target"')).notices[0]


def test_declared_and_western_encodings(read):
    assert (
        read(NET.replace("loam", "lö\xdf und lehm").encode("cp1252")).network.nodes["Soil"].states[1] == "löß und lehm"
    )
    assert (
        read(XDSL.replace("loam", "壤土").replace("UTF-8", "GBK").encode("gbk")).network.nodes["Soil"].states[1]
        == "壤土"
    )


def test_wekas_apostrophes_are_unwrapped(read):
    assert read(XMLBIF.replace(">low<", r">'\'(-inf-1]\''<")).network.nodes["Rain"].states[0] == "(-inf-1]"


def test_netica_levels_indices_and_findings(read):
    text = edited(DNE, r"states = \(low, some, high\);", "discrete = FALSE; levels = (0, 1, 5, INFINITY); value = 7;")
    text = edited(text, r"probs = \(0.9.*?0.9\);", "probs = ((#1), (@imposs, 1), #0, #0, #0, (.5, .5)); evidence = #1;")
    net = read(text.replace("kind = NATURE;", 'comment = "Dug \\\n\t\\"deep\\"";')).network
    assert net.nodes["Rain"].intervals == ((0, 1), (1, 5), (5, np.inf))
    assert net.nodes["Yield"].rows[:, 1].tolist() == [1, 1, 0, 0, 0, 0.5]
    assert net.evidence == {"Rain": "5 to inf", "Yield": "good"}
    assert net.nodes["Soil"].notes == 'Dug "deep"'


def test_genie_lists_noisy_rows_in_the_order_of_the_strengths(read):
    noisy = (
        '<noisymax id="Yield"><state id="poor"/><state id="good"/><parents>Rain</parents>'
        "<strengths>2 0 1</strengths><parameters>0.8 0.2 0.5 0.5 0 1 0.1 0.9</parameters></noisymax>"
    )
    node = read(edited(XDSL, '<cpt id="Yield">.*</cpt>', noisy)).network.nodes["Yield"]
    assert node.rows[:, 1] == pytest.approx([0.5 * 0.9, 0.9, 0.2 * 0.9])


def test_a_submodel_becomes_a_group_with_room_of_its_own(read):
    inner = '<submodel id="S"><name>Crop</name><node id="Yield"><position>0 10 20 30</position></node></submodel>'
    diagram = read(edited(XDSL, '<node id="Yield">.*?</node>', inner)).network.diagram
    assert [(group.label, group.members) for group in diagram.groups] == [("Crop", ("Yield",))]
    assert len(set(diagram.positions.values())) == 3


def test_an_agrum_uai_file_needs_a_choice(read):
    text = UAI.replace("3 0 1 2", "3 0 1 2 # Yield").split("12 ")[0] + f"12 {FIRST_PARENT_FASTEST}"
    with pytest.raises(AmbiguousOrder, match="--uai-order"):
        read(text)
    assert read(text, uai_order="agrum").network.nodes["2"].rows.tolist() == ROWS
    assert read(text, uai_order="standard").network.nodes["2"].rows[1].tolist() == [0.4, 0.6]


def test_both_layouts_of_uai_evidence(read, tmp_path):
    def with_evidence(text):
        (tmp_path / "model.evid").write_text(text)
        return read(UAI)

    assert with_evidence("2 1 2 0 1").network.evidence == {"1": "2", "0": "1"}
    assert with_evidence("1\n2 1 2 0 1").network.evidence == {"1": "2", "0": "1"}
    assert [case.evidence for case in with_evidence("2\n1 1 2\n1 0 1").network.cases] == [{"1": "2"}, {"0": "1"}]
    assert "9 cannot be a state of variable 1" in with_evidence("1 1 9").notices[0]


def many_parents(count):
    roots = "".join(f"node r{index} {{ states = (a b); }}" for index in range(count))
    return roots + "node c { states = (a b); } potential (c | " + " ".join(f"r{i}" for i in range(count)) + ") { }"


@pytest.mark.parametrize(
    "text",
    [
        many_parents(70),
        "bnet a {" + "b {" * 200,
        "<BIF>" + "<a>" * 200 + "</a>" * 200 + "</BIF>",
        f"BAYES {limits.MAX_NODES + 1}",
        "BAYES 1 999999999999",
        "bnet a { node b { numstates = 999999999999; }; };",
    ],
    ids=lambda text: text[:20],
)
def test_limits(read, text):
    with pytest.raises(bn.TooLarge, match="limit"):
        read(text)


def test_the_xml_of_unbbayes(read):
    net = read(UNBBAYES).network
    assert (net.name, net.nodes["Soil"].label, net.nodes["Yield"]) == ("Farm", "Kind of soil", farm().nodes["Yield"])
    assert net.diagram.positions["Soil"][1] < net.diagram.positions["Yield"][1]
    with pytest.raises(bn.FileError, match=r"decision nodes \(Soil\)"):
        read(edited(UNBBAYES, "DiscreteProbabilistic", "Decision"))


def test_an_unknown_dialect_does_not_open_as_an_empty_network(read):
    with pytest.raises(bn.FileError, match=r"dialect.*<variables>"):
        read('<BIF VERSION="0.5"><NETWORK><VARIABLES><VAR NAME="Soil"/></VARIABLES></NETWORK></BIF>')


def test_a_row_that_netica_marks_as_impossible_does_not_stop_inference(read):
    loaded = read(dne_table("probs = (1, @imposs, @imposs, @imposs, 0.7, 0.3, 0.4, 0.6, 0.3, 0.7, 0.1, 0.9);"))
    assert bn.query(loaded.network, ["Yield"], {"Soil": "clay", "Rain": "low"}).table.tolist() == [1, 0]
    assert "undefined" in loaded.notices[0]


def test_uai_findings_are_found_under_the_short_name_and_left_alone(tmp_path):
    (tmp_path / "a.uai").write_text(UAI)
    (tmp_path / "a.evid").write_text("1 1 2")
    net = bn.load(tmp_path / "a.uai")
    assert net.evidence == {"1": "2"}
    bn.save(net.replace(evidence={}), tmp_path / "a.uai.gz")
    assert not bn.load(tmp_path / "a.uai.gz").evidence and bn.load(tmp_path / "a.uai").evidence == {"1": "2"}


def test_agrum_s_xdsl_has_its_parents_in_reverse_and_escapes_nothing(read):
    text = XDSL.replace("Soil Rain", "Rain Soil").replace("<genie>", '<genie app="aGrUM 3.3.1">')
    loaded = read(text.replace('"low"', '"<5"').replace('"some"', '"a&b"'))
    assert (tables(loaded.network), loaded.network.nodes["Yield"].parents) == (tables(farm()), ("Soil", "Rain"))
    assert loaded.network.nodes["Rain"].states == ("<5", "a&b", "high") and "aGrUM" in loaded.notices[0]


def test_agrum_s_net_quotes_no_states(read):
    text = NET.replace('name = "Farm"', 'software = "aGrUM 3.3.1"').replace('("clay" "loam");', "([1;2[ 5% );\n")
    assert read(text).network.nodes["Soil"].states == ("[1;2[", "5%")


def test_pgmpy_s_uai_has_the_whole_scope_in_reverse(read):
    loaded = read(edited(UAI, r"12 0.9.*", f"12 {CHILD_SLOWEST}").replace("3 0 1 2", "3 1 0 2"))
    assert loaded.network.nodes["2"].table.swapaxes(0, 1).reshape(6, 2).tolist() == ROWS
    assert "pgmpy" in loaded.notices[0]
