"""`--fix` and `--diff`."""

from pathlib import Path

from conftest import talklint
from samples import INBOX_PATH, ding, inbox, reply, write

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
