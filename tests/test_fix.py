"""`--fix` and `--diff`."""

import re
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from conftest import git, spawn, talklint
from samples import INBOX_PATH, ding, inbox, reply, write
from talklint.model.span import Edit
from talklint.text.source import Source
from talklint.writing.patch import patch

FAULTY = inbox(
    ding(replied="true"),
    ding(ding_id="aaaaa1", replies=reply(), session_context='"a "b" C:\\x"'),
    ding(ding_id="aaaaa2").partition("\n")[2],
).replace("\n", "\r\n")


def test_diff_shows_what_fix_does_and_a_second_run_changes_nothing(repository):
    write(FAULTY)
    patch = talklint("check", "--diff")
    assert (patch.code, Path(INBOX_PATH).read_bytes()) == (1, FAULTY.encode())
    assert talklint("check", "--fix", "--format", "json").json["fixed"] == 4
    fixed = Path(INBOX_PATH).read_bytes()
    assert {line for line in patch.out.splitlines()[2:] if line.startswith("+")} == {
        "+replied: false",
        '+session_context: "a \\"b\\" C:\\\\x"',
        "+replied: true",
        "+<!-- ding-aaaaa2 -->",
    }
    assert fixed.count(b"\n") == fixed.count(b"\r\n")
    assert talklint("check", "--fix", "--strict").code == talklint("check", "--diff").code == 0
    assert Path(INBOX_PATH).read_bytes() == fixed


def test_an_ignored_rule_fixes_nothing_and_standard_input_is_fixed_to_standard_output(passing):
    write(text := inbox(ding(replied="true")))
    talklint("check", "--fix", "--ignore", "fake-reply")
    assert Path(INBOX_PATH).read_text("utf-8") == text
    assert talklint("check", "--fix", "-", stdin=text).out == inbox(ding())


def test_git_applies_the_diff_and_it_holds_no_control_code_from_the_context(repository):
    write(FAULTY + ding("\x1b[2JCleared?", ding_id="aaaaa3", replied="true").replace("\n", "\r\n").rstrip())
    diff = spawn("check", "--diff", line_end="\n").out
    assert "\x1b" not in diff
    write(diff, "fixes.patch")
    git("apply", "fixes.patch")
    assert talklint("check", "--diff") == (0, "", "")


def test_a_name_with_a_space_ends_in_a_tab_as_patch_expects(folder):
    write(FAULTY, "old inbox.md")
    assert talklint("check", "--diff").out.startswith("--- a/old inbox.md\t\n+++ b/old inbox.md\t\n")


def applied(diff, old):
    lines, new, done = old.splitlines(keepends=True), [], 0
    hunks = re.split(r"(?m)^@@ -(\d+),(\d+) .*\n", diff.replace("\n\\ No newline at end of file\n", "$\n"))[1:]
    for start, count, rows in zip(hunks[::3], hunks[1::3], hunks[2::3], strict=True):
        first = int(start) - bool(int(count))
        rows = [row.replace("$\n", "") for row in rows.splitlines(keepends=True)]
        assert [row[1:] for row in rows if row[0] != "+"] == lines[first : first + int(count)]
        new += lines[done:first] + [row[1:] for row in rows if row[0] != "-"]
        done = first + int(count)
    return "".join(new + lines[done:])


@given(st.text("ab\n", max_size=40), st.data())
def test_a_patch_gives_what_its_edits_give(old, data):
    new, passes = old.encode(), []
    for _ in range(2):
        places = sorted(data.draw(st.sets(st.integers(0, len(new)), max_size=6)))
        spans = zip(places[::2], places[1::2], strict=False)
        passes.append([Edit(start, end - 1, data.draw(st.text("ab\n", max_size=4))) for start, end in spans])
        new = Source(new).edited(passes[-1])
    assert applied(patch("a.md", old.encode(), passes).decode(), old) == new.decode()
