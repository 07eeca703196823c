"""The manual's examples, run as they are written."""

import json
import os
import re
import shutil
import subprocess
import tomllib

import pytest

from conftest import FIXTURES, ROOT, talklint

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
# A command, with any continued lines or here-document, and then some of the lines that it prints
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*<<'EOF'\n(?s:.*?)\nEOF|(?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text("utf-8"))


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("page", ["docs/discussions.md", "docs/dings.md", "docs/constitution.md"])
def test_a_walk_through_prints_what_it_shows(page):
    shutil.copytree(FIXTURES / "passing/constitution", "constitution")
    steps = STEP.findall("".join(blocks(page, "console")))
    script = "".join(f"{command}\nprintf '\\0'\n" for command, _ in steps)
    done = subprocess.run(["bash", "-c", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
    assert len(steps) > 3
    for (command, shown), printed in zip(steps, done.stdout.split("\0")[:-1], strict=True):
        assert all(part in printed for part in re.split(r"\n|…", shown)), (command, printed)
        assert ("talklint: " in printed) == ("talklint: " in shown), (command, printed)


def test_the_api_page_runs(passing):
    names = {}
    for code in blocks("docs/api.md", "python"):
        exec(code, names)
    assert names["report"].passed()
    assert names["saved"].record.draft


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in re.findall(r"(?m)^#+ (.*)", prose(page))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), (name, anchor)


def test_the_manifests_have_the_version_of_the_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    for name in ("editors/vscode/package.json", "plugin/.claude-plugin/plugin.json"):
        assert json.loads((ROOT / name).read_bytes())["version"] == version


def test_both_readmes_give_the_same_commands():
    assert blocks("README.md", "sh") == blocks("README.zh.md", "sh")


@pytest.mark.parametrize(("page", "lang"), [("README.md", "en"), ("README.zh.md", "zh-Hans")])
def test_the_readme_opens_with_a_real_finding(failing, page, lang):
    printed = talklint("check", "--lang", lang).out
    assert [line for line in blocks(page, "text")[0].splitlines() if line not in printed] == []
