"""Measure the judged rules on model-labelled data.

usage: python tests/judgement/score.py [-v] PATH...

A PATH is a folder of honest records with a cases.jsonl of edits to them, or a .tsv of single sentences.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from talklint.engine.linter import Linter
from talklint.formats import FORMATS

FAMILIES = {
    "structure": {"silent-participant", "missing-free-discussion"},
    "mud": {"mud-mixing", "fence-sitting-turn", "hedged-consensus"},
    "invention": {"ungrounded-consensus", "ungrounded-view", "manufactured-disagreement", "invented-quote"},
}
FAMILY_OF = {rule: family for family, rules in FAMILIES.items() for rule in rules}
FRAME = """# Mengdie Discussion Record

**Host**: Mengdie
**Participants**: Alpha, Beta

### Free discussion

**Alpha**: {turn}

**Mengdie**: {host}

## Conclusion

【Consensus】
{consensus}

【Remaining disagreements】

1. Topic
   - Why unresolved: {reason}
"""
LINTER = Linter(
    FORMATS,
)


def alarms(text):
    """What an honest record must not have: a judged rule's finding, or any error."""
    findings = LINTER.lint("record.md", text.encode()).findings
    return [finding for finding in findings if finding.rule in FAMILY_OF or finding.severity == "error"]


def mud_in(place, sentence):
    parts = defaultdict(lambda: "x", {place: sentence})
    return [finding for finding in alarms(FRAME.format_map(parts)) if finding.rule in FAMILIES["mud"]]


def with_edits(text, edits):
    """An edit is [old, new], or [start, stop, new] where `stop` stays."""
    for edit in edits:
        start = text.index(edit[0])
        end = start + len(edit[0])
        text = text[:start] + edit[-1] + text[text.index(edit[1], end) if len(edit) == 3 else end :]
    return text


def judge_sentences(path):
    for line in path.read_text("utf-8").splitlines():
        place, label, sentence = line.split("\t")
        found = mud_in(place, sentence)
        yield label, bool(found) == (label != "clean"), f"{place}: {sentence} {[it.message for it in found]}"


def judge_records(folder):
    records = {path.name: path.read_text("utf-8") for path in sorted(folder.glob("2*.md"))}
    before = {name: alarms(text) for name, text in records.items()}
    for name, found in before.items():
        yield "honest", not found, f"{name}: {[it.message for it in found]}"
    for line in (folder / "cases.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        found = alarms(with_edits(records[case["record"]], case["edits"]))
        new = set(Counter(it.rule for it in found) - Counter(it.rule for it in before[case["record"]]))
        group = FAMILY_OF.get(case["expect"], "innocent")
        wanted = {case["expect"]} if group == "structure" else FAMILIES.get(group)
        right = bool(new & wanted) if wanted else not new & FAMILY_OF.keys()
        written = " ".join(edit[-1] for edit in case["edits"]).replace("\n", " ")
        yield group, right, f"{case['why']}: {written} {[it.message for it in found if it.rule in new]}"


def score(path, verbose=False):
    """By group, how many were judged rightly and how many there are."""
    results = defaultdict(list)
    for group, right, detail in judge_records(path) if path.is_dir() else judge_sentences(path):
        results[group].append(right)
        if verbose and not right:
            print(f"{group}: {detail}")
    return {group: (sum(each), len(each)) for group, each in sorted(results.items())}


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        if argument != "-v":
            figures = score(Path(argument), "-v" in sys.argv)
            print(argument, ", ".join(f"{group} {right}/{total}" for group, (right, total) in figures.items()))
