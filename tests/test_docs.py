"""Runs the examples of each page of the manual, in order, in one empty folder."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def run_examples(text, folder):
    script = ""
    for language, title, body in FENCE.findall(text):
        if title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(body, encoding="utf-8")
        elif language == "python":
            script += body
        elif language == "console":
            for command in re.findall(r"^\$ (workings .*)", body.replace("\\\n", ""), re.MULTILINE):
                run_python(["-m", *shlex.split(command, comments=True)], folder, statuses=(0, 1, 3))
    if script:
        (folder / "page_examples.py").write_text(script, encoding="utf-8")
        run_python(["page_examples.py"], folder, statuses=(0,))


def run_python(arguments, folder, statuses):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", *arguments], cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert done.returncode in statuses, f"{arguments}\n{done.stderr}"
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    run_examples(page.read_text(encoding="utf-8"), tmp_path)


@pytest.mark.parametrize(
    "example", ["```python\n1 / 0\n```", "```console\n$ workings prove missing.claims\n```"]
)
def test_a_broken_example_is_noticed(example, tmp_path):
    with pytest.raises(AssertionError):
        run_examples(example, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[^)]*\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
