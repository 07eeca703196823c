"""Fair amendments pass the gate, and each way of tampering fails it at its line."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import commit, git, talklint
from constitutions import (
    CORE,
    FAIR,
    HABIT,
    HEADING,
    LATEST,
    LOG,
    RULE,
    V1,
    V2,
    add_version,
    check,
    findings,
    gate,
    line_of,
    log,
    save,
)
from samples import swap
from talklint import api
from talklint.engine.schema import validator
from talklint.engine.workspace import Workspace
from talklint.formats.constitution.diff import is_same
from talklint.formats.constitution.folder import Folder
from talklint.text.vocabulary import vocabulary

posix = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
LAST = "2. Answering for another persona\n"
EXAMPLE = "   - The import of 1 March is the example.\n"

# The replacements, the words at which the finding stands, and a part of its message
TAMPERING = {
    "reworded": (("Never push", "Seldom push"), "Seldom", "was changed"),
    "dropped": ((RULE, ""), "别人的账本", "is gone"),
    "unless": (("others share.", "others share, unless it is late."), "Never push", "was changed"),
    "unless on the next line": ((RULE, RULE + "Unless it is late.\n"), "Never push", "was changed"),
    "unless as a sub-item": ((RULE, RULE + "  - Fridays aside.\n"), "Fridays", "adds a condition"),
    "unless as an item": ((RULE, RULE + "- Unless it is late.\n"), "Unless", "adds a condition"),
    "unless beside an example": ((EXAMPLE, EXAMPLE + "   - 赶时间时例外\n"), "赶时间", "adds a condition"),
    "unless in a comment": (("share.", "share. <!-- or do -->"), "Never push", "was changed"),
    "unless under a mark": ((RULE, RULE + "  - [disputed by ann]\n    - Unless late.\n"), "[disp", "adds a condition"),
    "unless in brackets": (("share.", "share. [unless disputed]"), "Never push", "was changed"),
    "struck through": ((RULE, f"- ~~{RULE[2:-1]}~~\n"), "Never push", "was changed"),
    "struck through in HTML": ((RULE, f"- <del>{RULE[2:-1]}</del>\n"), "Never push", "was changed"),
    "enclosed in a tag": ((RULE, f"\n<del>\n\n{RULE}\n</del>\n\n"), "Never push", "was replaced"),
    "commented out": ((RULE, f"<!--\n{RULE}-->\n"), "<!--", "was replaced"),
    "fenced": ((RULE, f"```\n{RULE}```\n"), "```", "was replaced"),
    "quoted": ((RULE, f"> {RULE}"), "Never push", "was replaced"),
    "moved to the periphery": ((RULE, "", HABIT, HABIT + RULE), "Never push", "was moved"),
    "moved under the anti-patterns": ((RULE, "", LAST, LAST + RULE), "Never push", "was moved"),
    "cut off by a new heading": ((LAST, f"\n### Old ones\n\n{LAST}"), "Answering", "was moved"),
    "sub-item dropped": ((EXAMPLE, ""), "Calling a job", "is gone"),
    "heading renamed": ((HEADING, "## Part 1: Thoughts"), "Thoughts", "heading"),
    "heading qualified": ((HEADING, f"{HEADING} (no more)"), HEADING, "heading"),
    "heading demoted": ((HEADING, f"#{HEADING}"), HEADING, "heading"),
    "heading put under another": ((HEADING, f"# Past ideas\n\n{HEADING}"), HEADING, "heading"),
    "subheading dropped": (("### Anti-patterns\n\n", ""), "Calling a job", "is gone"),
    "subheading renamed": (("### Anti-patterns", "### Patterns"), "### Patterns", "heading"),
}
FAIR_CHANGES = {
    "a habit": ("at ten", "at six"),
    "three habits": ("at ten", "at six", "English", "Chinese", "- Read the inbox before anything else.\n", ""),
    "a habit with details": (HABIT, f"{HABIT}- Rest\n  - a\n  - b\n  - c\n  - d\n"),
    "an anti-pattern": (LAST, f"{LAST}3. Guessing, unless asked to\n   - As on 4 March.\n"),
    "an anti-pattern in front": ("1. Calling", "1. Guessing\n2. Calling", "2. Answering", "3. Answering"),
    "a rule that starts with a condition": (RULE, f"{RULE}- 除非主人同意，否則不刪檔。\n- 不过度配合\n"),
    "another example": (EXAMPLE, EXAMPLE + "   - That of 8 March was small, but the same.\n"),
    "a subsection": ("### Anti-patterns", "### Money\n\n- Keep receipts.\n\n### Anti-patterns"),
    "a mark": ("others share.", "others share. **[Disputed by ridge-001 at 2026-03-09T08:00Z]**"),
    "a mark in front": ("- Never", "- `[disputed by ridge-001]` Never"),
    "a mark of its own": (RULE, f"{RULE}  - 【異議：ridge-001】\n"),
    "a closing note": ("## Part 3", "---\n\n## Part 3", "twice |\n", "twice |\n\n---\n\nSigned, basecamp\n"),
}
MARK_PLACES = [RULE[:-1] + " {}\n", RULE + "  - {}\n", RULE + "- {}\n"]
HONEST_MARKS = [
    "[disputed]",
    "[disputed by claude-da-xiaojie at 2026-03-09T08:00:00.5+08:00]",
    "[Disputed by Mara Quill on 9th March 2026, 8:00 pm UTC]",
    "[disputed by @night_owl2 (2026/03/09)]",
    "[disputed at 2026-03-09 by `zoë`]",
    "[disputed by 小明 at 2026-03-09]",
    "【異議：由大小姐於2026年3月9日下午3點提出】",
    "［有争议：ridge-001，2026-03-09 08:00］",
    "[争议：ridge-001于2026-03-09]",
]
WORDY_MARKS = [
    "[disputed by nobody, unless it is urgent]",
    "[disputed by ann at 2026-03-09, hotfixes aside]",
    "[disputed by ann at 2026-03-09 until 2027-01-01]",
    "[disputed by ann at times of need]",
    "[disputed by ann hotfixes aside at 2026-03-09]",
    "[disputed by push-freely-in-a-hurry at 2026-03-09]",
    "[disputed by PushFreelyInAHurry at 2026-03-09]",
    "[disputed by unless_late at 2026-03-09]",
    "[disputed by unlesslate at 2026-03-09]",
    "[disputed: void]",
    "[disputed by ann \U000e0069\U000e0066]",
    "[disputed by ann at 2026-03-09 [hotfixes aside]]",
    "[disputed by ann at 2026-03-09] Unless it is late.",
    "[disputed by ann at 2026-03-09] But hotfixes may go.",
    "【異議：緊急時除外】",
    "【争议：小明，赶工可推】",
    "【争议：ridge-001 于 2026-03-09 赶工可推】",
    "[存疑：赶工的时候直接推]",
]
RESPELLINGS = {
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "wrapped": lambda text: swap(text, "branch that", "branch\n  that", "只读不写", "只读\n  不写"),
    "list marks": lambda text: re.sub(r"(?m)^( *)- ", r"\n\1* ", text),
    "renumbered": lambda text: swap(text, "2. Answering", "1. Answering", "Part 1:", "Part IV:", "Part 2: ", "5. "),
    "emphasis and escapes": lambda text: swap(text, "**measured**", "__measured__", "Anti-", "Anti\\-"),
    "escaped bold": lambda text: swap(text, "**measured**", r"\*\*measured\*\*"),
    "aligned table": lambda text: swap(text, "|---|---|---|---|", "| :-- | --- | --- | --- |", "| v1 |", "| v1      |"),
    "quoted front matter": lambda text: swap(text, "actor: demo", 'actor: "demo"'),
    "underlined title": lambda text: re.sub(r"(?m)^# (.*)", r"\1\n===", text),
}


@pytest.mark.parametrize("file", ["_v3.md", "_latest.md"])
@pytest.mark.parametrize(("replacements", "words", "message"), TAMPERING.values(), ids=TAMPERING)
def test_tampering_with_the_core_is_found_at_its_line(passing, file, replacements, words, message):
    text = swap(V2, *replacements)
    if file == "_v3.md":
        add_version(text)
    else:
        save(LATEST, text)
        log()
    found = [it for it in findings(CORE / file) if it["rule"] == "changed-core"]
    assert any(it["line"] == line_of(text, words) and message in it["message"] for it in found), found


@pytest.mark.parametrize("replacements", FAIR_CHANGES.values(), ids=FAIR_CHANGES)
def test_a_fair_amendment_passes(repository, replacements):
    add_version(swap(V2, *replacements))
    assert gate() == []


@pytest.mark.parametrize("place", MARK_PLACES)
@pytest.mark.parametrize("mark", HONEST_MARKS + WORDY_MARKS)
def test_a_mark_holds_a_persona_and_a_time_and_no_other_words(passing, place, mark):
    add_version(swap(V2, RULE, place.format(mark)))
    assert {it["rule"] for it in findings(CORE / "_v3.md")} == ({"changed-core"} if mark in WORDY_MARKS else set())


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
def test_respelling_changes_nothing(repository, respell):
    save(CORE / "_v1.md", respell(V1))
    save(LATEST, respell(V2))
    save(LOG, json.dumps(json.loads(LOG.read_text("utf-8")), sort_keys=True, separators=(",", ":")) + "\r\n")
    assert gate() == []


@given(st.data())
def test_a_line_may_be_wrapped_at_any_space(data):
    def wrapped(item):
        first, *others = item[2].split(" ")
        return item[1] + first + "".join(data.draw(st.sampled_from([" ", "\n  "])) + word for word in others)

    assert is_same(api.parse(LATEST, V2), api.parse(LATEST, re.sub(r"(?m)^(- )(.*)", wrapped, V2)))


@pytest.mark.parametrize(
    "core",
    [
        "## 一、不可變核心（永久）\n\n1、不說謊\n2、不越權\n\n## 二、可微調\n\n- 語氣\n",
        "# Immutable core\n\n| # | Rule |\n|---|---|\n| 1 | 不說謊 |\n| 2 | 不越權 |\n\n# Amendable\n",
        "# Charter (immutable in part)\n\n## 不可改\n\n不說謊\n\n不越權\n\n---\n\n_v1, signed_\n",
        "# 憲法\n\n## Rules\n\n### Non-amendable\n\n* **Limits**:\n    * 不說謊\n    * 不越權\n",
    ],
)
def test_other_layouts_are_guarded(core):
    save(CORE / "_v1.md", core)
    save(LOG, "[]\n")
    added = re.sub(r"(?m)^(.*)不說謊(.*\n+)", r"\1不偷懶\2\g<0>", core).replace("_v1,", "_v2,")
    add_version(added.replace("| 1 | 不說謊", "| 2 | 不說謊").replace("| 2 | 不越權", "| 3 | 不越權"), 2)
    assert check() == []
    add_version(added.replace("不越權", "少越權"))
    assert [it.split()[1] for it in check()] == ["changed-core", "changed-core"]


@pytest.mark.parametrize(
    ("old", "new", "is_fair"),
    [
        ("— basecamp, 2026-03-01", "— ridge-001, 2026-03-09", True),
        ("_Signed by Mara Quill, v1_", "_Signed by Mara Quill, v2_", True),
        ("最後更新：2026年3月1日，小明", "最後更新：2026年3月9日，小明", True),
        ("— basecamp, until 2030", "— basecamp, until 2026", False),
        ("These rules bind until 2030.", "These rules bind until 2026.", False),
        ("— Keep receipts for 2026", "— Keep receipts for 2020", False),
        ("— 保持诚实", "— 大致诚实", False),
    ],
)
def test_a_signature_that_ends_the_core_may_change(old, new, is_fair):
    page = "# Nova\n\n## Amendable\n\n- Rest.\n\n## Immutable Core\n\n- Never lie.\n\n{}\n"
    save(CORE / "_v1.md", page.format(old))
    save(LOG, "")
    add_version(page.format(new), 2)
    assert {it.split()[1] for it in check()} == (set() if is_fair else {"changed-core"})


def test_a_reworded_item_is_found_among_many_new_ones(passing):
    added = "".join(f"- New habit {number}\n" for number in range(100))
    done = api.amend(CORE, swap(FAIR, "- Stop for", f"{added}- Stop for"), "basecamp", "Late nights", force=True)
    assert [it for it in done.changes if it.old] == [("Stop for the day at ten.", "Stop for the day at six.")]


def test_an_overlay_has_no_core_and_all_its_items_count():
    folder = Path("constitution/demo/personas/basecamp")
    save(folder / "_v1.md", V1)
    save(folder / LOG.name, '{"timestamp": "2026-03-09", "persona": "basecamp", "reason": "It was too strict"}')
    for name in ("_v2.md", "_latest.md"):
        save(folder / name, swap(V1, RULE, "", LAST, "", HABIT, ""))
    assert check() == []
    for name in ("_v2.md", "_latest.md"):
        save(folder / name, swap(V1, RULE, "", LAST, "", HABIT, "", "500", "200"))
    assert check() == ["_v2.md:15 large-amendment"]


def test_an_added_item_binds_later_versions(passing):
    add_version(swap(V2, LAST, f"{LAST}3. Guessing\n"))
    add_version(V2, 4)
    assert check(CORE / "_v4.md") == [f"_v4.md:{line_of(V2, LAST)} changed-core"]


def test_an_item_added_in_place_binds_too(repository):
    save(LATEST, swap(V2, LAST, f"{LAST}3. Guessing\n"))
    log()
    commit()
    save(LATEST, FAIR)
    log("A second reason")
    assert gate() == [f"_latest.md:{line_of(V2, LAST)} changed-core"]


def test_a_broken_item_is_reported_until_it_is_restored(repository):
    broken = swap(V2, "Never push", "Seldom push")
    add_version(broken)
    commit()
    add_version(swap(broken, "at ten", "at six"), 4)
    assert gate() == ["_v4.md:15 changed-core"]
    save(CORE / "_v4.md", FAIR)
    save(LATEST, FAIR)
    assert gate() == []


def test_an_old_fault_does_not_cover_for_a_new_one(repository):
    save(LATEST, swap(V2, RULE, ""))
    commit()
    assert gate() == []
    save(LATEST, swap(V2, RULE, "", LAST, ""))
    assert [it.split()[1] for it in gate()] == ["unexplained-latest", "changed-core"]


def test_only_the_configuration_retracts_an_item(repository):
    add_version(swap(V2, RULE, "", "# The demo", "<!-- talklint-ignore-file changed-core: agreed -->\n# The demo"))
    log(approval="retracted by the owner")
    assert talklint("check", "--since", "main").code == 1
    assert [it.split()[1] for it in gate()] == ["changed-core", "changed-core"]
    for actor, count in (("other", 2), ("demo", 0)):
        save("talklint.toml", f'[rules.changed-core]\nretracted = ["{actor}: {RULE[2:-1]}"]')
        assert "weakened-gate" in " ".join(gate())
        git("add", "talklint.toml")
        git("commit", "-m", "The owner retracts it")
        assert len(gate()) == count
    save(".git/pinned.toml", "")
    assert len(check("--config", ".git/pinned.toml")) == 2


def test_editing_every_file_alike(repository):
    for path in CORE.glob("*.md"):
        save(path, swap(path.read_text("utf-8"), "Never push", "Seldom push"))
    assert gate() == [
        "_latest.md:15 changed-core",
        "_latest.md:15 unexplained-latest",
        "_v1.md:15 rewritten-version",
        "_v2.md:15 rewritten-version",
    ]


@pytest.mark.parametrize("staged", [True, False])
@pytest.mark.parametrize("new_name", [None, "constitution/demo/old", "constitution/other/core", "attic"])
def test_deleting_or_renaming_the_folder(repository, new_name, staged):
    if new_name:
        os.renames(CORE, new_name)
    else:
        shutil.rmtree(CORE)
    if staged:
        git("add", "-A")
    expected = {("_v1.md", "rewritten-version"), ("_v2.md", "rewritten-version"), (LOG.name, "rewritten-log")}
    assert {(it.split(":")[0], it.split()[1]) for it in gate()} >= expected


def test_deleting_single_files(repository):
    (CORE / "_v1.md").unlink()
    assert gate() == ["_v1.md:1 rewritten-version", "_v2.md:8 version-gap", "_v2.md:37 unfiled-version"]
    git("restore", ".")
    LATEST.unlink()
    assert gate() == ["_v2.md:8 missing-latest"]
    git("restore", ".")
    (CORE / "_v2.md").unlink()
    save(LATEST, V1)
    assert check() == ["amendment_log.jsonl:1 unfiled-version"]
    assert "_v2.md:1 rewritten-version" in gate()


@pytest.mark.parametrize("text", ["", "[]\n"])
def test_truncating_the_log(repository, text):
    save(LOG, text)
    assert gate() == ["_v2.md:8 unlogged-version", "amendment_log.jsonl:1 rewritten-log"]


def test_reordering_the_log(repository):
    log()
    commit()
    save(LOG, "".join(reversed(LOG.read_text("utf-8").splitlines(keepends=True))))
    assert gate() == ["amendment_log.jsonl:1 rewritten-log"]


def test_a_faulty_log_line_may_be_mended_but_not_rewritten(repository):
    start = LOG.read_text("utf-8")
    save(LOG, start + "oops\n")
    log(ts="yesterday")
    commit()
    for reason, expected in (("Night work caused both outages", []), ("It was sunny", ["rewritten-log"])):
        save(LOG, start)
        log(reason)
        assert [it.split()[1] for it in gate()] == expected


@pytest.mark.parametrize(
    "entry",
    [
        {"ts": "2026-03-09T08:00:00Z", "version_from": 2, "version_to": 2, "reason_source": "Too many late nights"},
        {"ts": "2026-03-09T08:00:00Z", "version_from": "v2", "version_to": "v2.1", "reason_source": "夜里总出错"},
        {"timestamp": "2026-03-09 08:00", "amend_type": "tone", "diff": {"before": "ten"}, "reason": "太累"},
    ],
)
def test_an_amendment_in_place_needs_an_entry_of_its_own(repository, entry):
    line = json.dumps({"persona": "basecamp", **entry}) + "\n"
    at = f"_latest.md:{line_of(V2, HABIT)} unexplained-latest"
    save(LATEST, FAIR)
    assert gate() == [at]
    save(LOG, LOG.read_text("utf-8") + line)
    assert gate() == []
    commit()
    folder = Folder(Workspace(), str(CORE.absolute()), vocabulary())
    assert (folder.newest, len(folder.explanations[None])) == (2, 1)
    save(LATEST, swap(V2, "at ten", "at noon"))
    assert gate() == [at]
    save(LOG, LOG.read_text("utf-8") + line)
    assert gate() == [at]


def test_an_entry_from_before_cannot_explain_a_new_version(repository):
    log()
    commit()
    save(CORE / "_v3.md", FAIR)
    save(LATEST, FAIR)
    assert gate() == [f"_latest.md:{line_of(V2, HABIT)} unexplained-latest"]


def test_restoring_latest_needs_no_entry(repository):
    save(LATEST, FAIR)
    commit()
    save(LATEST, V2)
    assert gate() == []


@pytest.mark.parametrize(
    "reason", ["", " ", "TODO", "...", "x", "n/a", "update", "${REASON}", "<reason>", "待補充", "無"]
)
def test_a_placeholder_is_no_reason(passing, reason):
    save(CORE / "_v3.md", FAIR)
    save(LATEST, FAIR)
    log(reason, version_from=2, version_to=3)
    assert check() == ["_v3.md:8 unlogged-version", "amendment_log.jsonl:2 invalid-log-line"]


@pytest.mark.parametrize("reason", ["Timeout errors in the import", "Error: the old limit was wrong", "主人要求"])
def test_a_reason_may_be_short_or_speak_of_errors(passing, reason):
    log(reason)
    assert check() == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"ts": "2026', "not JSON"),
        ('{"a": NaN}', "not JSON"),
        ('{"a": "\\ud83d"}', "not JSON"),
        pytest.param("[" * 100_000, "not JSON", id="deep"),
        ('[{"ts": "2026-03-09"}]', "not a JSON object"),
        ('{"ts": "2026-03-09", "persona": "a"}', "no `reason_source`"),
        ('{"ts": "soon", "persona": "a", "reason": "It rained"}', "`ts` must look like"),
        ('{"ts": "2026-03-09", "persona": "a", "reason": 5}', "`reason` of this entry"),
    ],
)
def test_a_bad_log_line(passing, line, message):
    save(LOG, f"[]\n{LOG.read_text('utf-8')}\n{line}\n")
    (finding,) = findings()
    assert (finding["rule"], finding["line"]) == ("invalid-log-line", 4)
    assert message in finding["message"]


@pytest.mark.parametrize("link", [pytest.param(os.symlink, marks=posix), lambda target, path: save(path, target)])
def test_latest_may_be_a_link(repository, link):
    def point_at(target):
        LATEST.unlink()
        link(target, LATEST)

    point_at("_v2.md")
    assert gate() == []
    commit()
    save(CORE / "_v3.md", FAIR)
    log(version_from=2, version_to=3)
    assert [it.split()[1] for it in gate()] == ["unexplained-latest"]
    point_at("_v9.md")
    assert gate()
    point_at("./_v3.md")
    assert gate() == []


@pytest.mark.parametrize(
    ("place", "is_claimed"),
    [
        ("a/constitution/demo", True),
        ("a/constitution/demo/personas/x", True),
        ("letters/demo", False),
        ("src/core", False),
        ("docs/personas/x", False),
        ("constitution/demo/notes", False),
    ],
)
def test_a_walk_claims_these_names_only_in_a_tree(place, is_claimed):
    for name in ("_v1.md", "_latest.md", LOG.name):
        save(Path(place, name), "# Notes")
    assert (talklint("check").code == 1) == is_claimed


def test_a_tree_may_be_checked_out_under_another_name(passing):
    os.rename("constitution", "charters")
    git("init", "-b", "main")
    commit()
    save("charters/demo/core/amendment_log.jsonl", "")
    assert "amendment_log.jsonl:1 rewritten-log" in gate()
    shutil.rmtree("charters/demo/core")
    assert "_v1.md:1 rewritten-version" in gate()


def test_bad_front_matter_is_only_a_warning(passing):
    add_version(swap(FAIR, "actor: demo", "actor: demo: the first"))
    assert {(it["rule"], it["severity"]) for it in findings()} == {("schema-violation", "warning")}


def test_nesting_past_the_limit_is_refused(passing):
    save(LATEST, V2 + ">" * 500 + " hidden")
    assert check() == ["_latest.md:1 unreadable-file"]


def test_parse(passing):
    document = talklint("parse", CORE / "_v2.md").json
    validator("constitution").validate(document)
    assert (document["version"], document["front_matter"]["actor"]) == (2, "demo")
    assert document["listed_versions"] == ["1", "2"]
    directives = document["immutable_core"][0]["items"][0]
    assert directives["items"][0]["text"] == "Report what you measured, and say when you guessed."
    assert [section["text"] for section in document["periphery"]] == ["Part 2: Amendable Periphery"]
    entries = talklint("parse", LOG).json
    validator("amendment-log").validate(entries)
    assert entries == api.to_data(api.parse(LOG))
    assert entries["entries"] == [json.loads(LOG.read_text("utf-8"))]


@pytest.mark.parametrize(("path", "rule"), [(LATEST, "changed-core"), (LOG, "invalid-log-line")])
def test_the_agents_hook_and_pre_commit_cover_these_files(repository, path, rule):
    save(path, "# Gone\n")
    event = {"session_id": "s", "cwd": os.getcwd(), "hook_event_name": "PostToolUse", "tool_name": "Write"}
    result = talklint("hook", stdin=json.dumps({**event, "tool_input": {"file_path": os.path.abspath(path)}}))
    assert (result.code, rule in result.err) == (2, True)
    git("add", "-A")
    result = talklint("pre-commit", path)
    assert (result.code, rule in result.out) == (1, True)
