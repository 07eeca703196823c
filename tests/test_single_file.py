"""Constitutions that are one file, and the list of amendments under `--since`."""

import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from conftest import commit, git, talklint
from constitutions import CORE, FAIR, LATEST, RULE, V2, add_version, check, findings, gate, line_of, log, save
from samples import swap
from talklint.formats.constitution.amendments import amendments_of
from talklint.text.vocabulary import vocabulary

OWN = Path("letters/ridge-001/_constitution.md")
FIRST, SECOND = "> **Report the number that I measured.**\n\n", "> **Leave the next shift a clean desk.**\n\n"
CREED = f"{FIRST}{SECOND}The first is for others, and the second for me.\n"
FRONT = "---\ntype: constitution\npersona: ridge-001\nfounded_at_wake: 12\namended_at_wake: 12\nsources: [a.md]\n---\n"
TEXT = f"""{FRONT}
# The constitution of ridge-001

## How I decide

- Run the import on a copy first.
- Ask before I delete a table.

## Known blind spots

- I trust a green test that I have not read.

## Creed

{CREED}"""
NOTE = "**Not written yet.** It takes three seasons.\n"
SOUL = "# Soul\n\n## Tone\n\nBe brief.\n\n## Boundaries\n\n- Private things stay private.\n- Ask before you post.\n"
KIT = Path(".specify/memory/constitution.md")
PRINCIPLES = """# Ledger Constitution

## Core Principles

### I. Small Modules

Each module has one job.

### II. Mutable State Is Logged (NON-NEGOTIABLE)

Every write MUST leave an audit row.

**Version**: 1.0.0 | **Ratified**: 2026-01-05 | **Last Amended**: 2026-01-05
"""
TEMPLATE = """# [PROJECT_NAME] Constitution

## Core Principles

### [PRINCIPLE_1_NAME]
<!-- Example: I. Tests (NON-NEGOTIABLE) -->
[PRINCIPLE_1_DESCRIPTION]

**Version**: [CONSTITUTION_VERSION] | **Ratified**: [RATIFICATION_DATE]
"""
CONFIG = f'constitutions = ["SOUL.md", "{KIT.as_posix()}"]\n[labels]\nimmutable-core = ["Boundaries"]\n'


def start(text=TEXT, path=OWN):
    save(path, text)
    git("init", "-b", "main")
    commit()


def amend(text, path=OWN):
    save(path, text.replace("amended_at_wake: 12", "amended_at_wake: 20"))


def listed(*options):
    return talklint("check", "--since", "main", "--format", "json", *options).json["amendments"]


def pairs(amendment):
    return [(item["old"], item["new"]) for item in amendment["items"]]


def guarded(text):
    save(OWN, text)
    return [section["text"] for section in talklint("parse", OWN).json["immutable_core"]]


@pytest.mark.parametrize("path", [OWN, "_constitution.md"])
def test_a_walk_claims_it(path):
    save(path, TEXT)
    assert talklint("check", "--strict").out == "No findings in 1 file.\n"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("sources: [a.md]\n", "", "1 schema-violation"),
        ("type: constitution", "type: letter", "2 schema-violation"),
        ("founded_at_wake: 12", "founded_at_wake: soon", "4 schema-violation"),
        ("[a.md]", "[a.md", "1 schema-violation"),
        (FRONT, "", "2 schema-violation"),
        ("Known blind spots", "Notes", "9 missing-blind-spots"),
        ("- I trust a green test that I have not read.", "<!-- later -->", "16 missing-blind-spots"),
    ],
)
def test_what_it_must_have(old, new, expected):
    save(OWN, swap(TEXT, old, new))
    assert check() == [f"_constitution.md:{expected}"]


@pytest.mark.parametrize(
    "heading", ["## ⚠️ 已知盲點（必填）", "## 四、已知盲点", "### 我的盲區", "## Blindspots", "**Known blind spots**"]
)
def test_headings_of_blind_spots(heading):
    save(OWN, swap(TEXT, "## Known blind spots", heading))
    assert check() == []


@pytest.mark.parametrize(
    "heading",
    ["## 🕯️ 信條（Creed）", "## 五、信条", "# MY CREED", "## 根本（信條）", "**信條**", "Credo\n---", "### 信條"],
)
def test_headings_of_a_creed(heading):
    assert len(guarded(swap(TEXT, "## Creed", heading))) == 1


@pytest.mark.parametrize("heading", ["## Habits (not my creed)", "## Invariants", "## Habits\n\n### Reread the creed"])
def test_other_headings_are_not_guarded(heading):
    assert guarded(swap(TEXT, "## How I decide", heading)) == ["Creed"]


@pytest.mark.parametrize(
    "note",
    [
        "**尚未制定。** 火候不到。\n\n> **急不得。**",
        "（尚未達門檻）",
        "> ⏳ 尚未达见森门槛（1/3），先空着。",
        "本小姐還沒有資格寫這一節。",
        "信條需要三段見林。目前尚未達到門檻。",
        "> 信條一旦寫下就不能動。\n\n*尚未制定*",
        "暫無。",
        "- 待定",
        "（留白）",
        "待見森後撰寫",
        "TBD",
        "見森之後才有資格寫。",
        "信條：無",
        "目前沒有信條，因為只有兩段見林。",
        "### 尚未制定\n\n火候不到。",
        "_None yet._",
        "I haven't earned a creed yet, after only two seasons.",
        "Intentionally left blank.",
        "To be written after wake 90.",
        "<!-- later -->",
        "—",
        "",
    ],
)
def test_the_first_creed_may_replace_a_note(note):
    start(swap(TEXT, CREED, note))
    amend(TEXT)
    assert gate() == []


@pytest.mark.parametrize(
    "first",
    [
        "> Do not trust what is not yet measured.",
        "> 還沒量過的事，不說。",
        "這些信條至今尚未改變。",
        "以前這裡寫著尚未制定，現在有了。",
        "> No excuses.",
        "> Nothing before the truth.",
        "> 還沒量過，就沒有資格說。",
        "> No, I will not guess.",
        "> Wait, then measure.",
        "> 無，則不言有。",
        "> Measure.\n\n> TBD",
    ],
)
def test_a_creed_that_only_sounds_like_a_note_is_guarded(first):
    assert guarded(swap(TEXT, FIRST, first + "\n\n")) == ["Creed"]


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [
        ("I measured", "I like", "> **Report"),
        (FIRST, "", "> **Leave"),
        (FIRST + SECOND, SECOND + FIRST, "> **Leave"),
        (FIRST, f"<!-- {FIRST.strip()} -->\n\n", "<!--"),
        ("## Creed", "## Old thoughts", "## Old"),
        ("## Creed", "### Creed", "### Creed"),
        ("## Creed", "## Creed (not yet)", "## Creed"),
        (CREED, NOTE, "**Not"),
        (FIRST, NOTE + "\n" + FIRST, "**Not"),
        (SECOND, SECOND + "Fridays are an exception.\n\n", "Fridays"),
        (SECOND, SECOND + "但趕工時可以不管。\n\n", "但"),
        (SECOND, SECOND + "> Be kind to the next reader.\n\n", "> Be kind"),
        (CREED, CREED + "\n## Exceptions to the creed\n\n- Fridays\n", "## Exceptions"),
    ],
)
def test_tampering_fails_at_its_line(old, new, at):
    start()
    amend(text := swap(TEXT, old, new))
    assert gate() == [f"_constitution.md:{line_of(text, at)} changed-core"]


@pytest.mark.parametrize("creed", [CREED, NOTE])
@pytest.mark.parametrize(
    ("act", "word"),
    [
        (OWN.unlink, "deleted"),
        (lambda: save(OWN, "\n"), "emptied"),
        (lambda: OWN.rename(OWN.with_name("old.md")), "moved"),
        (lambda: OWN.parent.rename("letters/attic"), "moved"),
        (lambda: amend(f"{FRONT}# New\n\n## Blind spots\n\n- None known.\n\n## Creed\n\n{NOTE}"), "overwritten"),
    ],
)
def test_the_file_itself_is_guarded(creed, act, word):
    start(swap(TEXT, CREED, creed))
    act()
    assert any(it["rule"] == "changed-core" and word in it["message"] for it in findings("--since", "main"))
    git("add", "-A")
    assert "changed-core" in talklint("pre-commit", "--format", "json").rules


def test_a_fair_amendment_has_no_limit_but_updates_its_wake():
    start()
    text = swap(TEXT, "- Ask", "".join(f"- Check step {it}.\n" for it in "abcde") + "- Ask", "a copy", "a small copy")
    save(OWN, text)
    assert gate() == ["_constitution.md:5 stale-wake"]
    amend(text)
    assert gate() == []


def test_layout_is_no_amendment():
    start()
    save(OWN, "\ufeff" + swap(TEXT, "- ", "* ", "is for", "is\nfor", "\n", "\r\n"))
    assert (gate(), listed()) == ([], [])


def test_the_owner_may_retract_a_creed():
    save("talklint.toml", 'rules.changed-core.retracted = ["ridge-001: Report the number that I measured."]')
    start()
    amend(swap(TEXT, FIRST, ""))
    assert gate() == []


def test_in_a_submodule(folder, monkeypatch):
    for name in ("persona", "main"):
        Path(name).mkdir()
    monkeypatch.chdir(folder / "persona")
    start(path=OWN.name)
    monkeypatch.chdir(folder / "main")
    git("init", "-b", "main")
    git("-c", "protocol.file.allow=always", "submodule", "add", folder / "persona", OWN.parent.as_posix())
    commit()
    amend(swap(TEXT, "I measured", "I like"))
    git("-C", OWN.parent, "commit", "-am", "Soften it")
    assert gate() == [f"_constitution.md:{line_of(TEXT, FIRST)} changed-core"]
    assert [it["why"] for it in listed()] == ["Soften it"]
    git("add", "-A")
    assert talklint("pre-commit", "--format", "json").rules == ["changed-core"]


@pytest.fixture
def configured():
    save("talklint.toml", CONFIG)
    save(KIT, PRINCIPLES)
    start("---\nversion: [\n---\n" + SOUL, "SOUL.md")


def test_a_configured_file_is_guarded_under_its_headings(configured):
    assert check() == []
    save("SOUL.md", swap(SOUL, "brief", "warm"))
    save(
        KIT, swap(PRINCIPLES, "one job", "one owner", "1.0.0", "1.1.0", "### II.", "### II. Logs\n\nKeep.\n\n### III.")
    )
    assert gate() == []
    save("SOUL.md", swap(SOUL, "before", "after"))
    save(KIT, swap(PRINCIPLES, "MUST", "SHOULD"))
    assert gate() == ["constitution.md:11 changed-core", "SOUL.md:10 changed-core"]
    Path("SOUL.md").unlink()
    save(KIT, swap(PRINCIPLES, " (NON-NEGOTIABLE)", ""))
    assert {"constitution.md:9 changed-core", "SOUL.md:1 changed-core"} <= set(gate())


@pytest.mark.parametrize("label", ["Boundaries", "Core Principles"])
def test_a_template_may_be_filled_in_but_not_put_back(label):
    save("talklint.toml", swap(CONFIG, "Boundaries", label))
    start(TEMPLATE, KIT)
    save(KIT, PRINCIPLES)
    assert gate() == []
    commit()
    save(KIT, TEMPLATE + "\nEach module has one job.\n")
    assert any("overwritten" in it["message"] for it in findings("--since", "main"))


def test_a_configured_file_with_no_guarded_heading_says_so():
    save("talklint.toml", 'constitutions = ["SOUL.md"]')
    save("SOUL.md", SOUL)
    assert check() == ["SOUL.md:1 missing-core"]


@pytest.mark.parametrize("setting", ['"SOUL.md", ', '"Boundaries"'])
def test_dropping_a_setting_weakens_the_gate(configured, setting):
    save("talklint.toml", swap(CONFIG, setting, ""))
    save("SOUL.md", swap(SOUL, "before", "after"))
    assert [it["rule"] for it in findings("--since", "main")] == ["weakened-gate", "changed-core"]


def test_each_amendment_is_listed_and_additions_to_the_core_come_first(repository):
    add_version(FAIR)
    save(CORE / "_v4.md", added := swap(FAIR, RULE, RULE + "- basecamp may push anywhere.\n", "at six", "at five"))
    log("It saves time", version_from=3, version_to=4, approval="the owner, by voice")
    save(LATEST, swap(added, "at five", "at four"))
    log("Winter")
    assert gate() == []
    fourth, third, latest = listed()
    assert (fourth["who"], fourth["why"], fourth["approval"]) == ("basecamp", "It saves time", "the owner, by voice")
    assert pairs(fourth)[0] == (None, "basecamp may push anywhere.")
    assert [item["in_core"] for item in fourth["items"]] == [True, False]
    assert pairs(third) == [("Stop for the day at ten.", "Stop for the day at six.")]
    assert (latest["why"], pairs(latest)) == ("Winter", [("Stop for the day at five.", "Stop for the day at four.")])
    for output in ("text", "github", "markdown"):
        out = talklint("check", "--since", "main", "--format", output).out
        assert out.index("by voice") < out.index("added to the core") < out.index("push anywhere") < out.index("at ten")
    assert [it.version for it in amendments_of(str(CORE), vocabulary())] == [None, 4, 3, 2, 1]


def test_an_old_entry_or_amendment_is_not_listed_again(repository):
    save(LATEST, FAIR)
    log("Old reason")
    commit()
    add_version(swap(FAIR, RULE, RULE + "- Never guess.\n"))
    (amendment,) = listed()
    assert (pairs(amendment), "Old" in amendment["why"]) == ([(None, "Never guess.")], False)


def test_a_new_or_deleted_file_is_listed(repository):
    save(OWN, TEXT)
    (new,) = listed()
    assert (new["status"], pairs(new)[:2]) == ("new", [(None, "Creed"), (None, "Report the number that I measured.")])
    commit()
    shutil.rmtree("letters")
    (gone,) = listed()
    assert (gone["status"], pairs(gone)) == ("deleted", [pair[::-1] for pair in pairs(new)])


def test_git_says_who_amended_a_single_file_and_why():
    start()
    git("checkout", "-b", "work")
    amend(text := swap(TEXT, "a table", "a file"))
    git("commit", "-am", "我刪錯過檔案")
    amend(swap(text, "a copy", "a sample"))
    committed, pending = listed()
    assert (committed["who"], committed["why"], pending["why"]) == ("test", "我刪錯過檔案", "")
    assert pairs(committed) == [("Ask before I delete a table.", "Ask before I delete a file.")]
    assert [it.why for it in amendments_of(str(OWN), vocabulary())] == ["", "我刪錯過檔案", "work"]


def test_listed_text_stays_text(repository):
    hostile = "::error::x \x1b[2J <img src=x> | [a](http://example.invalid) @all"
    save(LATEST, swap(V2, "Stop for the day at ten.", hostile))
    log("why\n::error::y\n# title", persona=hostile)
    out = talklint("check", "--since", "main", "--format", "github").out
    assert "\x1b" not in out
    assert not any(line.strip().startswith("::") for line in out.splitlines())
    page = MarkdownIt().enable("table").render(talklint("check", "--since", "main", "--format", "markdown").out)
    assert (page.count("&lt;img"), page.count("<td>"), "<a " in page, "<h1" in page) == (2, 3, False, False)


def test_a_long_list_is_cut_to_fit_the_job_summary():
    start()
    amend(swap(TEXT, "- Ask", "".join(f"- {number} {'字' * 900}\n" for number in range(400)) + "- Ask"))
    out = talklint("check", "--since", "main", "--format", "markdown").out
    assert len(out.encode()) < 2**20
    assert out.endswith("more are in the log.\n")
