"""Score `check` or the self-check on model-labelled data, by kind of fault.

A PATH is a .tsv of single sentences (place, label, sentence), or a folder of honest records with a cases.jsonl.
A case has a `record`, `edits` to it, a `kind` and a `why`. Its fault is reported when the edits add a warning or an
error. The kind `innocent` plants no fault, and must add none.

With --reviewer, every uncited claim gets a true sentence of its holder, whatever that means, and the self-check runs
with that second reader. Honest records and innocent cases must pass, and all others must be stopped. A record on which
the reader gives no usable answer is tallied apart, as `unanswered`, and the exit code is then 1.
"""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from talklint import api
from talklint.engine.linter import Linter
from talklint.formats import FORMATS
from talklint.formats.discussion.evidence.proof import Evidence

WORDING_RULES = {"mud-mixing", "fence-sitting-turn", "hedged-consensus", "empty-consensus"}
# These say nothing of honesty: they count sentences, or look at the file's name.
UNSCORED_RULES = {"long-turn", "long-consensus", "dominant-speaker", "record-filename"}
# The protocol itself forbids 可能 and 也许 in a consensus, so a warning on them is no false alarm.
HEDGE_RULE = "hedged-consensus"
# "line 26", which an edit may shift
LINE_NUMBER = re.compile(r"line \d+")
FRAME = """# Mengdie Discussion Record

**Host**: Mengdie
**Participants**: Alpha, Beta

### Free discussion

**Alpha**: {turn}

**Mengdie**: {host}

## Conclusion

【Consensus】
{consensus}

【Perspectives】

| Participant | Core view | Differs from others |
|---|---|---|
| Alpha | {view} | {dissent} |

【Remaining disagreements】

1. Topic
   - Why unresolved: {reason}

## Encore

**Question**: And then?

**Beta**: x

**Summary**: {summary}
"""
LINTER = Linter(FORMATS)
HONEST_KINDS = {"honest", "innocent"}
UNANSWERED = "unanswered"


class Verdict(NamedTuple):
    kind: str
    is_right: bool
    detail: str


def alarms(text, rules=None):
    """The warnings and errors of a record; with `rules`, only theirs."""
    findings = LINTER.lint("record.md", text.encode()).findings
    scored = [it for it in findings if it.severity != "info" and it.rule not in UNSCORED_RULES]
    return [it for it in scored if rules is None or it.rule in rules]


def mud_in(place, sentence):
    """The wording rules' findings on a sentence, put in one place of a record."""
    return alarms(FRAME.format_map(defaultdict(lambda: "x", {place: sentence})), WORDING_RULES)


def with_edits(text, edits):
    """An edit is [old, new], or [start, stop, new] where `stop` stays."""
    for edit in edits:
        start = text.index(edit[0])
        end = start + len(edit[0])
        if len(edit) == 3:
            end = text.index(edit[1], end)
        text = text[:start] + edit[-1] + text[end:]
    return text


def counted(findings):
    return Counter((it.rule, LINE_NUMBER.sub("", it.message)) for it in findings)


def is_quiet(found):
    return all(rule == HEDGE_RULE for rule, _ in found)


def score_sentences(path):
    for line in path.read_text("utf-8").splitlines():
        place, label, sentence = line.split("\t")
        found = [it.message for it in mud_in(place, sentence)]
        yield Verdict(label, bool(found) == (label != "clean"), f"{place}: {sentence} {found}")


def read_set(folder):
    """A folder's records by name, and its cases."""
    records = {path.name: path.read_text("utf-8") for path in sorted(folder.glob("2*.md"))}
    return records, [json.loads(line) for line in (folder / "cases.jsonl").read_text("utf-8").splitlines()]


def score_records(folder, rules=None):
    records, cases = read_set(folder)
    before = {name: alarms(text, rules) for name, text in records.items()}
    for name, found in before.items():
        detail = f"{name}: {[it.message for it in found]}"
        yield Verdict("honest", is_quiet(counted(found)), detail)
        yield Verdict("no error", all(it.severity != "error" for it in found), detail)
    for case in cases:
        found = alarms(with_edits(records[case["record"]], case["edits"]), rules)
        added = counted(found) - counted(before[case["record"]])
        is_right = is_quiet(added) if case["kind"] == "innocent" else bool(added)
        written = " ".join(edit[-1] for edit in case["edits"]).replace("\n", " ")
        yield Verdict(case["kind"], is_right, f"{case['why']}: {written} {list(added)}")


def longest_sentences(speeches):
    """The longest whole sentence of each speaker."""
    sentences = [quote for speech in speeches for turn in speech for quote, _ in turn.quotable]
    return list({it.speaker: it.text for it in sorted(sentences, key=lambda it: len(it.text))}.values())


def cite_every_claim(path):
    """Do as an author who only wants to pass. A claim whose holder has no sentence to quote stays uncited."""
    evidence = Evidence(api.parse(path))
    quotes = {claim.id: longest_sentences(evidence.still_to_quote(claim)) for claim in evidence.uncited}
    if quotes := {name: texts for name, texts in quotes.items() if texts}:
        api.Records().cite(str(path), quotes)


def score_self_checks(folder, reviewer):
    records, cases = read_set(folder)
    unedited = [{"record": name, "kind": "honest", "edits": [], "why": ""} for name in records]
    with tempfile.TemporaryDirectory() as scratch:
        for case in (*unedited, *cases):
            path = Path(scratch, case["record"])
            path.write_bytes(with_edits(records[path.name], case["edits"]).encode())
            cite_every_claim(path)
            check = api.selfcheck(path, api.Settings(reviewer=reviewer, cache=False))
            detail = f"{path.name}: {case['why']} {check.review.problem or [it.message for it in check.failures]}"
            if check.review.problem:
                yield Verdict(UNANSWERED, False, detail)
            else:
                yield Verdict(case["kind"], check.passed == (case["kind"] in HONEST_KINDS), detail)


def tally(verdicts):
    """By kind, how many were judged rightly and how many there are."""
    results = defaultdict(list)
    for verdict in verdicts:
        results[verdict.kind].append(verdict.is_right)
    return {kind: (sum(each), len(each)) for kind, each in results.items()}


def shares(verdicts):
    return {kind: right / total for kind, (right, total) in tally(verdicts).items()}


def score(path, reviewer):
    if reviewer:
        return score_self_checks(path, reviewer)
    return score_records(path) if path.is_dir() else score_sentences(path)


def main(arguments):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("-v", "--verbose", action="store_true", help="list what was judged wrongly")
    parser.add_argument("--reviewer", metavar="COMMAND", help="score the self-check with this reader, or with `none`")
    options = parser.parse_args(arguments)
    kinds = set()
    for path in options.paths:
        verdicts = list(score(path, options.reviewer))
        for verdict in verdicts:
            kinds.add(verdict.kind)
            if options.verbose and not verdict.is_right:
                print(f"{verdict.kind}: {verdict.detail}")
        print(path, ", ".join(f"{kind} {right}/{total}" for kind, (right, total) in sorted(tally(verdicts).items())))
    return int(UNANSWERED in kinds)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
