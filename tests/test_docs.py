"""The manual's examples run, and print what it says they print."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```$", re.DOTALL | re.MULTILINE)
    return [(page.name, block) for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


def commands():
    """Each `derive` command, with the output shown for it. Building the course has tests of its own."""
    found = []
    for page, block in blocks("console"):
        found += [(page, *(part + "\n").split("\n", 1)) for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
    for page, block in blocks("sh"):
        found += [(page, line, "") for line in block.replace("\\\n", "").splitlines()]
    return [each for each in found if each[1].startswith("derive ") and not each[1].startswith("derive build")]


def run(folder, *arguments):
    shutil.copytree(ROOT / "examples", folder / "examples")
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(("page", "code"), [each for each in blocks("python") if re.match(r"\w+ derive", each[1])])
def test_a_python_example_runs(page, code, tmp_path):
    (tmp_path / "example.py").write_text(code, "utf-8")
    result = run(tmp_path, "example.py")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(("page", "command", "shown"), commands())
def test_a_command_prints_what_is_shown(page, command, shown, tmp_path):
    result = run(tmp_path, "-m", *shlex.split(command), "--timeout", "20")
    assert result.returncode in (0, 1) and result.stdout, result.stderr
    assert shown.strip() in result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
