import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from bnstudio.files import bundled

ASIA = bundled("samples/asia.json")


def texts(path):
    return {element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")}


def test_it_draws_beliefs_and_marks_with_no_display(tmp_path):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "bnstudio", "render", ASIA, tmp_path / "a.svg", "-e", "Smoker=yes"]
    run = subprocess.run([*command, "--target", "Cancer"], env=bare, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    # Smokers have cancer with .1 and bronchitis with .6, by the tables.
    assert {"10.0%", "60.0%", "◎ target", "requisite node", "irrelevant node"} <= texts(tmp_path / "a.svg")


def test_dark_ovals_have_no_numbers(cli, tmp_path):
    assert cli("render", ASIA, tmp_path / "a.svg", "--ovals", "--dark").returncode == 0
    assert "Smoker" in texts(tmp_path / "a.svg") and "50.0%" not in texts(tmp_path / "a.svg")
    assert 'fill="#1b1f25"' in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "sign"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.dot", b"digraph"), ("a.tex", b"tikzpicture")]
)
def test_the_suffix_picks_the_format(cli, tmp_path, name, sign):
    assert cli("render", ASIA, tmp_path / name).returncode == 0
    assert sign in (tmp_path / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.json", [], "must end in"),
        ("a.dot", ["--dark"], "--dark"),
        ("a.svg", ["--target", "Cancr"], "Did you mean 'Cancer'"),
        ("a.svg", ["-e", "Cancer=yes", "-e", "Either=no"], "impossible"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(cli, tmp_path, name, options, cause):
    run = cli("render", ASIA, tmp_path / name, *options)
    assert run.returncode and cause in run.stderr and run.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())
