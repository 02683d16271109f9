"""Runs the examples in the manual.

On each page, in order: a block with `title="NAME"` is saved as that file, and `sh` and `python`
blocks are run. `console` blocks, which install or take long, are not.
"""

import glob
import io
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from kineme.pipeline import convert, synth
from kineme.scripts.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if block[0] in ("sh", "python") or block[1]]


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """What the pages take the reader to have."""
    folder = tmp_path_factory.mktemp("reader")
    first, second = synth("exercise", tmp_path_factory.mktemp("made"), seconds=100, people=2)
    convert(first.path, folder / "take.c3d")
    convert(second.path, folder / "tuesday.c3d")
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder


def run_line(line, monkeypatch):
    words = shlex.split(line, comments=True)
    if not words:
        return
    if "<" in words:
        *words, _, source = words
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(source).read_bytes())))
    assert words[0] == "kineme"
    expanded = [match for word in words[1:] for match in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    assert main(expanded) == 0, line


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, readers_files, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(readers_files, tmp_path / "reader"))
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "datasets"))
    names = {}
    for language, title, text in examples(page):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        else:
            for line in text.replace("\\\n", " ").splitlines():
                run_line(line, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
