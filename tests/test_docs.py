"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^bnstudio [a-z]+ .*", re.MULTILINE)


def pages(test):
    chosen = [page for page in PAGES if test(page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@pages(lambda text: "```python" in text or COMMAND.search(text))
def test_the_examples_run(page, tmp_path, monkeypatch, cli, qapp):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(code, str(page), "exec"), names)
            continue
        for line in COMMAND.findall(code):
            done = cli(*shlex.split(line, comments=True)[1:])
            assert done.returncode == 0, f"{line}\n{done.stderr}"


@pages(lambda text: "](" in text)
def test_the_links_lead_somewhere(page):
    for address, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)", BLOCK.sub("", page.read_text("utf-8"))
    ):
        target = page.parent / address if address else page
        assert target.exists(), address
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
