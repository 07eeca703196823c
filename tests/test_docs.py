"""The manual's examples, run as they are written."""

import os
import re
import shutil
import subprocess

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    text = re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_both_readmes_give_the_same_commands():
    assert blocks("README.md", "sh") == blocks("README.zh.md", "sh")


@pytest.mark.parametrize(("page", "lang"), [("README.md", "en"), ("README.zh.md", "zh-Hans")])
def test_the_readme_opens_with_a_real_finding(failing, page, lang):
    printed = talklint("check", "--lang", lang).out
    assert [line for line in blocks(page, "text")[0].splitlines() if line not in printed] == []
