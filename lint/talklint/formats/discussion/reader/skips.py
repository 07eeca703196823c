"""The notes that excuse someone from a round."""

import re
from collections.abc import Iterator

from talklint.formats.discussion.model import Mention
from talklint.formats.discussion.names import Names
from talklint.formats.discussion.reader.patterns import pattern
from talklint.formats.discussion.reader.source import RecordSource
from talklint.model.span import Passage
from talklint.text.speech import MARKS, without_stage_directions
from talklint.text.words import earliest

LONGEST_SKIP_NOTE = 80
_LONGEST_CLAUSE = 60
_FURTHEST_PHRASE = 2000
# What ends the clause before. The dot of `Dr. Wu` does not.
_CLAUSE_END = re.compile(r'[。!?,;:\n「“"(]|(?<!\b[a-z]{2})\.')


class Skips:
    def __init__(self, source: RecordSource, names: Names) -> None:
        self._folded = source.folded
        self._vocabulary = source.vocabulary
        self._names = names
        self.phrases = tuple(phrase for phrase in source.vocabulary.words["skip"] if phrase in source.folded)
        """The skip phrases that the record uses. Most records have none."""

    def excused(self, start: int, end: int) -> Iterator[Mention]:
        """The people whose names stand right before a skip phrase in this span."""
        while self.phrases and (
            found := earliest(self._folded[start : min(end, start + _FURTHEST_PHRASE)], self.phrases)
        ):
            at = start + found[0]
            clause = _CLAUSE_END.split(self._folded[max(start, at - _LONGEST_CLAUSE) : at])[-1]
            start = at + len(found[1])
            forms = [clause] if clause.strip(MARKS) in self._names.exact else pattern("between-names").split(clause)
            for form in forms:
                if name := self._names.find(pattern("this-round").sub("", form.strip(MARKS)).strip(MARKS)):
                    yield Mention(at - len(clause), start, name, True)

    def in_turn(self, speech: Passage, speaker: Mention, by_host: bool) -> list[Mention]:
        """Whom a turn excuses. Only the host can excuse someone else."""
        excused = list(self.excused(speech.start, speech.end))
        if by_host and excused:
            return excused
        return [speaker] if self._is_own_skip(speech.folded) and all(it.name == speaker.name for it in excused) else []

    def _is_own_skip(self, speech: str) -> bool:
        """`**Ada**: (skips this round)`, but not a speech that goes on after such words."""
        if len(speech) >= LONGEST_SKIP_NOTE:
            return False
        if speech.strip(MARKS) in self._vocabulary.sets["pass"]:
            return True
        found = self.phrases and earliest(speech, self.phrases)
        if not found:
            return False
        others = without_stage_directions(speech).replace(found[1], "").strip(MARKS)
        return len(others) <= (12 if others.isascii() else 4)
