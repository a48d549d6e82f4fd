"""The examples in the READMEs and docs/ run, and their relative links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
MANUAL = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
PAGES = sorted({*MANUAL, *ROOT.glob("*.md")})
SET_UP = re.compile(r"^(?:make|pip) .*\n", re.MULTILINE)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def examples(page):
    return [token for token in tokens(page) if token.type == "fence" and token.info in ("sh", "python")]


def as_python(page, block):
    """A statement that runs a block. A page's Python blocks share their variables; a failure names the page's line."""
    line = block.map[0] + 1
    if block.info == "python":
        return f"exec(compile({chr(10) * line + block.content!r}, {str(page)!r}, 'exec'))"
    command = ["bash", "-exo", "pipefail", "-c", SET_UP.sub("", block.content)]
    return f"assert __import__('subprocess').call({command!r}) == 0, {f'{page.name}:{line}'!r}"


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples need bash")
@pytest.mark.parametrize("page", [page for page in MANUAL if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    # The READMEs start from the checkout, and the other pages from inside examples/.
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    result = subprocess.run(
        [sys.executable, "-c", "\n".join(as_python(page, block) for block in examples(page))],
        cwd=tmp_path if page.parent == ROOT else tmp_path / "examples",
        env={**os.environ, "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
    )
    assert result.returncode == 0, result.stderr


def links(page):
    children = (child for token in tokens(page) for child in token.children or ())
    return [target for child in children if (target := child.attrGet("href") or child.attrGet("src"))]


def anchors(page):
    """As GitHub makes them from headings."""
    found = tokens(page)
    headings = (found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    address = urlsplit(link)
    target = page.parent / unquote(address.path) if address.path else page
    return address.scheme or (
        target.exists() and (not address.fragment or unquote(address.fragment) in anchors(target))
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    assert [link for link in links(page) if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("readme", ["README.md", "README.ja.md"])
def test_each_readme_lists_every_page(readme):
    assert {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")} <= set(links(ROOT / readme))


def test_the_readmes_give_the_same_commands_and_figures():
    def facts(name):
        code = [re.sub(r" *#.*", "", block.content) for block in examples(ROOT / name)]
        return code, re.findall(r"\b0\.\d+", (ROOT / name).read_text("utf-8"))

    assert facts("README.ja.md") == facts("README.md")
