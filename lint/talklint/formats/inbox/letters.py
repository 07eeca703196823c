"""The dialogue chains beside a constitution folder: `letters/<persona>/dialogues/<time>_outgoing.md`."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.model import age_seconds, folder_named, is_among, name_parts, same_name
from talklint.formats.inbox.places import DIALOGUES, LETTER_NAME, is_dialogue, letters_folder
from talklint.formats.inbox.replies import says_something
from talklint.model.errors import Unreadable
from talklint.text import yaml
from talklint.text.escape import unescape
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import FENCE_LINE
from talklint.text.source import with_lf
from talklint.text.vocabulary import Vocabulary

# The time by which `in_reply_to` may name a letter: 2026-05-11T03:55Z, 20260511T035500Z
_TIME = re.compile(r"\d{4}-?\d\d-?\d\d[T ]?\d\d:?\d\d(?::?\d\d)?")
# ## ding a7f3c2: basecamp @ 2026-05-11T02:55:00Z, above the quoted ding
_QUOTED_DING = re.compile(r"^## ding (\S+): .* @.*\n\n>", re.MULTILINE)
# # Dialogue: ridge-001 to basecamp, ridge-002
_TITLE = r"(?m)^# [^:：\n]*[:：] ?(.+?) (?:{to}) (.+)"
_NAME_SEPARATOR = re.compile(r", ?|、")
# The line by which a letter ends its chain
CLOSED = re.compile(r"^[*# ]*status\W{1,6}closed\b.*", re.IGNORECASE | re.MULTILINE)


class Dialogue(NamedTuple):
    """An outgoing letter, and the response to it."""

    path: str
    actor: str
    author: str
    others: list[str]
    ding_ids: list[str]
    """The author's unread dings, which the letter quotes."""
    written_at: str
    body: str
    response: str | None
    """The text of the response, if there is one that says something."""
    is_open: bool
    """Whether it has no such response, and does not itself close the chain."""

    @property
    def name(self) -> str:
        """What `--dialogue` takes: `basecamp/20260511T025500Z`."""
        return f"{self.author}/{os.path.basename(self.path).removesuffix('.md').removesuffix('_outgoing')}"

    @property
    def awaits(self) -> list[str]:
        """Who owes the response: the author for their own dings or in a letter to themselves, and else the others."""
        return [self.author] if self.ding_ids or not self.others else self.others

    @property
    def age_seconds(self) -> int | None:
        return age_seconds(self.written_at)


def letter_of(data: bytes) -> tuple[dict[str, Any], str]:
    """The front matter and the body. A letter is only shown, so bad bytes and broken YAML are passed over."""
    text = with_lf(data.decode("utf-8-sig", errors="replace"))
    found, fields = find_front_matter(text), {}
    with suppress(yaml.YamlError):
        fields = yaml.load_mapping(text[found.yaml.start : found.yaml.end])[0] if found else {}
    return fields, text[found.end if found else 0 :].strip()


def is_structure(line: str) -> bool:
    """Whether a line in someone's words would be read as a part of the letter around them."""
    return bool(line.startswith("## ding ") or CLOSED.match(line) or FENCE_LINE.match(line))


def response_path(dialogue: str) -> str:
    start, _, end = dialogue.rpartition("_outgoing")
    return f"{start}_response{end}"


def _names(value: Any) -> list[str]:
    """The personas under a key of the front matter. A remark may follow a name: `ridge-001 (on waking)`."""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
    names = _NAME_SEPARATOR.split(re.sub(r"[(（][^()（）]*[)）]", "", text))
    return [name_parts(name.strip())[-1] for name in names if name.strip() not in ("", "null", "~")]


def _digits(text: str) -> str:
    """Those of the first time in `text`."""
    return re.sub(r"\D", "", time[0]) if (time := _TIME.search(text)) else ""


def _are_among(names: list[str], personas: list[str]) -> bool:
    """True also where a letter names nobody."""
    return not names or any(is_among(name, personas) for name in names)


def _folder_owner(path: str) -> str:
    return os.path.abspath(path).split(os.sep)[-3]


def read_dialogue(path: str, data: bytes, vocabulary: Vocabulary) -> Dialogue:
    """An outgoing letter, before any response. Its own keys say who takes part, or else its folder and title."""
    fields, body = letter_of(data)
    author = [*_names(fields.get("from_persona")), _folder_owner(path)][0]
    title = re.search(_TITLE.format(to=vocabulary.either("dialogue-to")), body)
    others = _names(fields.get("to_persona")) or _names(title and same_name(title[1], author) and title[2])
    actor, written_at = str(fields.get("actor", "")), str(fields.get("written_at", ""))
    ding_ids = _QUOTED_DING.findall(body)
    return Dialogue(
        shown(path), actor, author, others, ding_ids, written_at, unescape(body), None, not CLOSED.search(body)
    )


class Letters:
    """The letters of the constitution folder `root`."""

    def __init__(self, root: str, files: Workspace | None = None) -> None:
        self._folder = letters_folder(root)
        self._files = files or Workspace()

    def follow(self, pointer: str) -> tuple[str, bool]:
        """The file that a reply means by `letters/<persona>/dialogues/<name>`, and whether it is gone."""
        _, persona, _, name = pointer.split("/")
        stored = folder_named(persona, self._files.folders(self._folder))
        path = os.path.join(self._folder, stored or persona, DIALOGUES, name)
        # An empty folder is a submodule that is not checked out, so nothing is known of its files.
        is_unknown = stored and not self._files.entries(os.path.join(self._folder, stored))
        return shown(path), not is_unknown and not self._files.is_file(path)

    def dialogues(self, vocabulary: Vocabulary, actor: str = "") -> list[Dialogue]:
        """Two actors may each have a persona of one name. A letter that names no actor may be either's."""
        letters = {
            path: self._read(path)
            for author in self._files.folders(self._folder)
            for name in filter(LETTER_NAME.fullmatch, self._files.files(os.path.join(self._folder, author, DIALOGUES)))
            for path in [os.path.join(self._folder, author, DIALOGUES, name)]
        }
        found = {path: read_dialogue(path, data, vocabulary) for path, data in letters.items() if is_dialogue(path)}
        by_name = defaultdict(list)
        for path, dialogue in found.items():
            times = map(_digits, (os.path.basename(path), dialogue.written_at))
            for key in {os.path.basename(path), *(time[:length] for time in times for length in (12, 14))}:
                by_name[key].append(path)
        for path, data in letters.items():
            fields, body = letter_of(data)
            folder, name = os.path.split(path)
            about = os.path.basename(str(fields.get("in_reply_to")))
            if key := about if LETTER_NAME.fullmatch(about) else _digits(about):
                meant: Iterable[str] = sorted(
                    by_name[key], key=lambda it: (os.path.dirname(it) != folder, response_path(it) != path)
                )
            else:
                # A response written by hand may bear its own time, and name no letter.
                twin = os.path.join(folder, name.replace("_response", "_outgoing"))
                earlier = (it for it in reversed(found) if it < path and os.path.dirname(it) == folder)
                meant = [twin] if twin in found else earlier
            answered = next((it for it in meant if it != path and _answers(path, fields, body, found[it])), None)
            if answered and says_something(body, vocabulary):
                found[answered] = found[answered]._replace(response=unescape(body), is_open=False)
        return [it for it in found.values() if not (it.actor and actor) or same_name(it.actor, actor)]

    def _read(self, path: str) -> bytes:
        try:
            return self._files.read(path)
        except Unreadable:
            return b""


def _answers(path: str, fields: dict[str, Any], body: str, dialogue: Dialogue) -> bool:
    """Whether the letter at `path` is from someone who owes `dialogue` a response, and to someone who takes part."""
    is_beside = not is_dialogue(path) and _folder_owner(path) == _folder_owner(dialogue.path)
    writers = _names(fields.get("from_persona")) or ([] if is_beside else [_folder_owner(path)])
    people = [dialogue.author, *dialogue.others]
    # Either side may close a dialogue, and anyone may answer one that is addressed to nobody.
    may_write = _are_among(writers, people if CLOSED.search(body) else dialogue.awaits)
    return (may_write or (is_beside and not dialogue.others)) and _are_among(_names(fields.get("to_persona")), people)
