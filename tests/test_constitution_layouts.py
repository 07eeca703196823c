"""The core is found, guarded and open to fair amendments in the layouts that agents write."""

import pytest

from constitutions import CORE, LATEST, LOG, add_version, check, save

RULES = ["Never share a key.", "Never pose as another agent.", "Sign every commit."]
HABITS = ["Keep replies short.", "Stop at ten.", "Write tests first.", "Ask before deleting."]
# Each layout, and how it writes an item
LAYOUTS = {
    "bold": ("# Nova v{n}\n\n🔒 **Immutable Core** (for good)\n\n{rules}\n**Amendable**:\n\n{habits}", "- {}\n"),
    "bold over headings": ("**Immutable Core**\n\n## Duties\n\n{rules}\n**Amendable**\n\n{habits}", "- {}\n"),
    "bold in a section": ("## Rules\n\n**Immutable Core:**\n{rules}\n## Habits\n\n{habits}", "- {}\n"),
    "colon": ("不可改核心：\n\n{rules}\n可微調周邊：\n\n{habits}", "- {}\n"),
    "brackets": ("【永久不能改】\n\n{rules}\n【可調整】\n\n{habits}", "- {}\n"),
    "no space": ("##Immutable Core\n\n{rules}\n##Amendable\n\n{habits}", "- {}\n"),
    "html": ("<h2>Immutable Core</h2>\n\n{rules}\n<h2>Amendable</h2>\n\n{habits}", "- {}\n"),
    "list": ("- **Immutable Core**\n{rules}- **Amendable**\n{habits}", "  - {}\n"),
    "small title": ("## Nova v{n}\n\n### Immutable Core\n\n{rules}\n### Amendable\n\n{habits}", "- {}\n"),
    "periphery too deep": ("## Immutable Core\n\n{rules}\n### Amendable\n\n{habits}", "- {}\n"),
    "underlined": ("## Amendable\n\n{habits}\n## Immutable Core\n\n---\n\n{rules}", "{}\n\n"),
    "emoji lines": ("## Immutable Core\n\n{rules}\n## Amendable\n\n{habits}", "❌ {}\n"),
    "labelled lines": ("## Immutable Core\n\n{rules}\n## Amendable\n\n{habits}", "**Rule**: {}\n"),
}


def written(layout, number, rules=RULES, habits=HABITS):
    page, item = LAYOUTS[layout]
    return page.format(n=number, rules="".join(map(item.format, rules)), habits="".join(map(item.format, habits)))


def start(text):
    for path, content in ((CORE / "_v1.md", text), (LATEST, text), (LOG, "")):
        save(path, content)


def rules_fired():
    return {finding.split()[1] for finding in check()}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("rules", "habits", "expected"),
    [
        ([*RULES, "Never hide a failure."], [*HABITS[1:], "Ask twice."], set()),
        (RULES[::2], HABITS, {"changed-core"}),
        ([*RULES[:2], "Sign some commits."], HABITS, {"changed-core"}),
        (RULES, [habit.upper() for habit in HABITS], {"large-amendment"}),
    ],
    ids=["fair", "dropped", "reworded", "large"],
)
def test_an_amendment_in_each_layout(layout, rules, habits, expected):
    start(written(layout, 1))
    add_version(written(layout, 2, rules, habits), 2)
    assert rules_fired() == expected


@pytest.mark.parametrize("layout", ["emoji lines", "labelled lines"])
def test_joining_the_lines_of_a_paragraph_changes_nothing(layout):
    text = written(layout, 1)
    start(text)
    save(LATEST, text.replace("key.\n", "key. ").replace("agent.\n", "agent."))
    assert check() == []


def test_a_new_label_takes_no_item_out_of_the_core():
    text = written("bold", 1)
    start(text)
    add_version(text.replace("- Sign", "\n**Amendable**\n\n- Sign"), 2)
    assert rules_fired() == {"changed-core"}


def test_a_core_with_nothing_under_its_heading_is_reported():
    start("# Nova\n\n## Immutable Core\n\n## Duties\n\n- Sign every commit.\n")
    assert check() == ["_v1.md:3 missing-core"]


def test_front_matter_may_write_its_values_as_people_do():
    start("---\nversion: Diamond 1\ncreated_at: 2026年5月11日\n---\n" + written("bold", 1))
    assert check() == []


def test_no_break_spaces_change_nothing():
    text = written("small title", 1)
    start(text)
    save(LATEST, text.replace(" ", "\N{NO-BREAK SPACE}"))
    assert check() == []


@pytest.mark.parametrize(
    ("grounds", "expected"), [("It slows reviews.", set()), ("Except on Fridays.", {"changed-core"})]
)
def test_a_mark_in_a_sub_item_may_give_its_grounds(grounds, expected):
    text = written("bold", 1)
    start(text)
    add_version(text.replace("commit.\n", f"commit.\n  - [disputed by ridge-001 at 2026-03-09] {grounds}\n"), 2)
    assert rules_fired() == expected
