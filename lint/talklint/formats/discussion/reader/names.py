"""Whom a short or other form of a name means. Everything here is folded text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from talklint.formats.discussion.model import Participant
from talklint.text.fold import fold, is_han
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import nearest, stands_alone

LONGEST_NAME = 40
# More people or labels than this are not searched, which keeps the work linear.
MOST_COMPARED = 32
_SAME_CALLING = (("老师", "教师"), ("医生", "医师", "大夫"))
_WORD = re.compile(r"[a-z\d]+|[\w·]+")
_SKILL_WORDS = frozenset(("perspective", "character", "skill", "persona", "the", "of", "de", "van", "von"))


class Names:
    def __init__(self, people: Sequence[Participant], vocabulary: Vocabulary) -> None:
        self.people = people
        self._vocabulary = vocabulary
        self.exact = {fold(person.name): person.name for person in people}
        self._lengths = sorted({len(form) for form in self.exact}, reverse=True)
        self._resolved: dict[str, tuple[str, ...]] = {}

    def _short_form(self, form: str) -> tuple[str, ...]:
        """紫霞 for 紫霞仙子, Jobs for Steve Jobs, Trump for 川普（trump-perspective）."""
        if len(form) < 2 or form in self._vocabulary.sets["honorific"]:
            return ()
        if form.isascii() or " " in form:
            return self._word_forms.get(form, ())
        return tuple(name for full, name in self._having(form[0]) if form in full and (len(form) <= 8 or "·" in full))

    @cached_property
    def _word_forms(self) -> dict[str, tuple[str, ...]]:
        holders: dict[str, dict[str, None]] = defaultdict(dict)
        for person in self.people:
            for form in self._words_of(person):
                holders[form][person.name] = None
        return {form: tuple(names) for form, names in holders.items()}

    @staticmethod
    def _words_of(person: Participant) -> Iterator[str]:
        name = fold(person.name)[:LONGEST_NAME]
        latin = "".join(" " if is_han(character) else character for character in name) if " " not in name else name
        for source in (latin.replace(".", " ").replace("·", " "), person.skill.replace("-", " ")):
            words = [word for word in source.split()[:6] if word not in _SKILL_WORDS and len(word) > 1]
            for start in range(len(words)):
                yield from (" ".join(words[start:end]) for end in range(start + 1, len(words) + 1))
        if person.skill:
            yield person.skill

    @cached_property
    def _by_character(self) -> dict[str, dict[str, str]]:
        index: dict[str, dict[str, str]] = defaultdict(dict)
        for full, name in self.exact.items():
            for character in full[:LONGEST_NAME]:
                index[character][full] = name
        return index

    def _having(self, characters: str) -> Iterable[tuple[str, str]]:
        """The folded and written names with any of these characters. A long roster is not searched whole."""
        if len(characters) == 1:
            return self._by_character.get(characters, {}).items()
        return {full: name for it in characters for full, name in self._by_character.get(it, {}).items()}.items()

    def shares_nothing(self, form: str) -> bool:
        """Whether `form` is Chinese, with no character of anyone's name."""
        return bool(form) and self._by_character.keys().isdisjoint(form) and min(form) > "z"

    def _may_start_with(self, character: str) -> bool:
        if character.isascii():
            return character.isalnum()
        return character in self._by_character or character in "小老阿"

    def resolve(self, form: str) -> tuple[str, ...]:
        """The people whom `form` fits best: none, one, or several that it fits equally."""
        if name := self.exact.get(form):
            return (name,)
        if not form or len(form) > LONGEST_NAME or self.shares_nothing(form):
            return ()
        if form not in self._resolved:
            self._resolved[form] = self._short_form(form) or self._by_title(form) or self._by_parts(form)
        return self._resolved[form]

    def _by_title(self, form: str) -> tuple[str, ...]:
        """郝老师, 美惠姊, 小陆, Dr. Wu, or a surname alone."""
        honorifics = self._vocabulary.sets["honorific"]
        if form.isascii():
            words = form.replace(".", " ").split()
            bare = " ".join(word for word in words if word not in honorifics)
            if found := self._short_form(bare):
                return found
            # Steve Jobs, where the roster has Jobs
            return (
                self._short_form(words[1])
                if len(words) == 2 and words[1] in self.exact and not self._is_about(form)
                else ()
            )
        cores = [form[:at] for at in range(1, len(form)) if form[at:] in honorifics]
        if len(form) == 3 and form[-1] in self._vocabulary.sets["honorific-ending"] and not self.lookalike(form):
            cores.append(form[0])
        if len(form) == 1 or (len(form) == 2 and form[0] in "小老阿"):
            cores.append(form[-1])
        for core in cores:
            if len(core) > 1:
                found = self._short_form(core)
            else:
                found = tuple(name for _, name in self.with_surname(core))
                if not found and len(form) > 1:
                    # 林教头 for 豹子头林冲
                    found = tuple(
                        name
                        for full, name in self._having(core)
                        if core in full[1:] and (len(full) > 3 or form[0] in "小阿")
                    )
            if found:
                return self._holders_of_title(form[len(core) :], found) if len(found) > 1 else found
        return ()

    def _holders_of_title(self, title: str, names: tuple[str, ...]) -> tuple[str, ...]:
        """Of two with one surname, 岑老师 is the one whom the roster calls a 教师."""
        words = next((group for group in _SAME_CALLING if title in group), (title,) if len(title) > 1 else ())
        people = (it for it in self.people[:MOST_COMPARED] if it.name in names)
        return tuple(it.name for it in people if any(word in fold(it.description) for word in words)) or names

    def _by_parts(self, form: str) -> tuple[str, ...]:
        """西游悟空 for 西游记孙悟空, 豹子头林冲 for 林冲, 葛社工 for 葛文秀 the 社工."""
        if form.isascii() or len(form) < 3:
            return ()
        within = tuple(name for full, name in self._having(form[0]) if _is_subsequence(form, full))
        if within or self._is_about(form):
            return within
        longer = tuple(
            name
            for full, name in self._having(form[-1])
            if (
                len(full) > 1
                and form.endswith(full)
                and 2 <= len(form) - len(full) <= 6
                and "、" not in form
                and "," not in form
            )
        )
        if longer or len(form) > 4:
            return longer
        kin = {name for _, name in self.with_surname(form[0])}
        return tuple(it.name for it in self.people if it.name in kin and form[1:] in fold(it.description))

    def _is_about(self, form: str) -> bool:
        return self._vocabulary.has("about", form) or form.startswith(self._vocabulary.words["speech-verb"])

    def with_surname(self, surname: str) -> list[tuple[str, str]]:
        return [(full, name) for full, name in self._having(surname) if full[0] == surname]

    def bearing(self, title: str) -> list[str]:
        """校长 for 黄校长"""
        is_title = len(title) > 1 and title in self._vocabulary.sets["honorific"]
        return [name for full, name in self._having(title[-1]) if full.endswith(title)] if is_title else []

    def within(self, text: str) -> list[str]:
        return [name for form, name in self.exact.items() if len(form) > 1 and form in text]

    def exact_at(self, text: str, start: int) -> int:
        """Where the full name at `text[start:]` ends, or 0."""
        for length in self._lengths:
            form = text[start : start + length]
            if form in self.exact and stands_alone(text, start, start + len(form)):
                return start + len(form)
        return 0

    def leading(self, text: str, start: int, end: int) -> tuple[tuple[str, ...], int]:
        """The people whose name starts `text[start:end]`, and where the name ends."""
        if stop := self.exact_at(text, start):
            return (self.exact[text[start:stop]],), stop
        if start >= end or not self._may_start_with(text[start]):
            return (), start
        for stop in self._stops(text, start, end):
            if found := self._leading_form(text[start:stop]):
                return found, stop
        return (), start

    @staticmethod
    def _stops(text: str, start: int, end: int) -> list[int]:
        """Where a name that starts at `start` may end, the furthest first."""
        if text[start].isascii():
            return [
                word.end() for word in _WORD.finditer(text, start, min(end, start + 25)) if word.end() - start < 25
            ][::-1]
        word = _WORD.match(text, start, min(end, start + 8))
        return list(range(word.end() if word else 0, start + 1, -1))

    def _leading_form(self, form: str) -> tuple[str, ...]:
        if found := self._short_form(form):
            return found
        if form.isascii():
            return self._by_title(form) if form.split()[0].rstrip(".") in self._vocabulary.sets["honorific"] else ()
        within = (name for full, name in self._having(form[0]) if _is_subsequence(form, full))
        if len(form) > 3 and (found := tuple(within)):
            return found
        return self._by_title(form) if len(form) < 6 else ()

    def lookalike(self, form: str) -> str | None:
        """The roster name that `form` is probably a slip for."""
        for full, name in islice(self._having(form[:1] + form[-1:]), MOST_COMPARED):
            if form.isascii() != full.isascii() or abs(len(form) - len(full)) > 2:
                continue
            if form.isascii():
                if len(form) > 3 and form[0] == full[0] and nearest(form, (full,), cutoff=0.8):
                    return name
            elif (
                len(form) == len(full) > 1
                and sum(map(str.__ne__, form, full)) == 1
                and (len(form) > 2 or form[0] == full[0])
            ):
                return name
        return None

    def nearest(self, form: str) -> tuple[str, ...]:
        likely = dict(self._having(form[:4])) or self.exact
        return tuple(self.exact[full] for full in nearest(form, list(islice(likely, MOST_COMPARED))))


def _is_subsequence(short: str, full: str) -> bool:
    characters = iter(full)
    return len(short) < len(full) and all(character in characters for character in short)
