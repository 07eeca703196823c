"""Fuzz a reader, and every rule behind it, with atheris.

python tests/fuzz/fuzz_reader.py inbox|record [CORPUS_FOLDER] [-max_total_time=600]
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["talklint"]):
    from talklint.api import to_data
    from talklint.engine.linter import Linter
    from talklint.formats import FORMATS
    from talklint.formats.discussion import DISCUSSION
    from talklint.formats.inbox import INBOX
    from talklint.text.source import Source
    from talklint.text.vocabulary import built_in_words

    ROOT = Path(__file__).parents[2]
    FIXTURES = ROOT / "fixtures"
    LINTER = Linter(
        FORMATS,
    )
    SEEDS = {
        INBOX: sorted(FIXTURES.glob("*ing/**/inbox.md")),
        DISCUSSION: sorted([*FIXTURES.glob("*ing/output/discussions/*.md"), *ROOT.glob("tests/layouts/*.md")]),
    }
    # Readers and checks are imported on first use, which has to happen here for them to be instrumented.
    for seed in (*SEEDS[INBOX], *SEEDS[DISCUSSION]):
        LINTER.lint(str(seed))

MARKS = ["\n---\n", "\n```\n", "\n### ", "\n- ", "\n1. ", "**", "：", "|", "【", "】", "「", "」", "<!--", "-->", "\\"]
MARKS += ["<!-- talklint-ignore long-turn: why -->", "<!-- talklint-ignore-file fake-reply: why -->", "&a ", "*a"]


def lint(kind, data):
    outcome = LINTER.lint("fuzzed.md", data, format=kind)
    if outcome.parsed is None:
        return
    json.dumps(to_data(outcome.parsed.document))
    lines = outcome.parsed.source.text.split("\n")
    for finding in outcome.findings:
        assert 1 <= finding.column <= len(lines[finding.line - 1]) + 1, finding
        assert 1 <= finding.end_column <= len(lines[finding.end_line - 1]) + 1, finding
        if finding.fix:
            Source(outcome.parsed.source.edited([finding.fix]))


def main():
    kind = {"inbox": INBOX, "record": DISCUSSION}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        seeds = Path(scratch, "seeds")
        seeds.mkdir()
        for number, seed in enumerate(SEEDS[kind]):
            shutil.copy(seed, seeds / str(number))
        words = [*MARKS, *(word for words in built_in_words().values() for word in words[:4])]
        entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
        dictionary = Path(scratch, "words")
        dictionary.write_text("".join(f'"{entry}"\n' for entry in entries))
        options = [f"-dict={dictionary}", "-timeout=5", "-max_len=8192", *sys.argv[2:], str(seeds)]
        # Most mutations break a character in two. Dropping those bytes lets the rest reach the reader.
        atheris.Setup([sys.argv[0], *options], lambda data: lint(kind, data.decode(errors="ignore").encode()))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
