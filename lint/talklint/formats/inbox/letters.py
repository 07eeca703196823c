"""The dialogue chains beside a constitution folder: `letters/<persona>/dialogues/<time>_outgoing.md`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.model import age_seconds
from talklint.formats.inbox.names import folder_named, same_name
from talklint.formats.inbox.places import DIALOGUES, letters_folder
from talklint.formats.inbox.replies import says_something
from talklint.model.errors import Unreadable
from talklint.text import yaml
from talklint.text.escape import unescape
from talklint.text.front_matter import find_front_matter
from talklint.text.markdown import FENCE_LINE
from talklint.text.source import with_lf
from talklint.text.vocabulary import Vocabulary

# 20260511T025500Z_outgoing.md, and in a later round 20260512T080000Z_response_2.md
_LETTER_NAME = re.compile(r"(?P<time>.+)_(?P<kind>outgoing|response)(?:_\d+)?\.md")
# ## ding a7f3c2: basecamp @ 2026-05-11T02:55:00Z, above the quoted ding
_QUOTED_DING = re.compile(r"^## ding (\S+): .* @.*\n\n>", re.MULTILINE)
# # Dialogue: ridge-001 to basecamp, ridge-002
_TITLE = r"(?m)^# [^:：\n]*[:：] ?(.+?) (?:{to}) (.+)"
_NAME_SEPARATOR = re.compile(r", |、")
# The line by which a letter ends its chain
_CLOSED = re.compile(r"^[*# ]*status\W{1,6}closed\b", re.IGNORECASE | re.MULTILINE)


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
    found = find_front_matter(text)
    if found is None:
        return {}, text.strip()
    fields: dict[str, Any] = {}
    with suppress(yaml.YamlError):
        fields, _ = yaml.load_mapping(text[found.yaml.start : found.yaml.end])
    return fields, text[found.end :].strip()


def is_structure(line: str) -> bool:
    """Whether a line in someone's words would be read as a part of the letter around them."""
    return bool(line.startswith("## ding ") or _CLOSED.match(line) or FENCE_LINE.match(line))


def response_path(dialogue: str) -> str:
    start, _, end = dialogue.rpartition("_outgoing")
    return f"{start}_response{end}"


class Letters:
    """The letters of the constitution folder `root`."""

    def __init__(self, root: str, files: Workspace | None = None) -> None:
        self._folder = letters_folder(root)
        self._files = files or Workspace()

    def writers(self, actor: str) -> list[str]:
        """Those who have a folder of letters, of their own or inside their actor's."""
        return [*self._files.folders(self._folder), *self._files.folders(os.path.join(self._folder, actor))]

    def path_of(self, pointer: str) -> str:
        """The file that a reply means by `letters/<persona>/dialogues/<name>`."""
        _, persona, _, name = pointer.split("/")
        stored = folder_named(persona, self._files.folders(self._folder))
        return os.path.join(self._folder, stored or persona, DIALOGUES, name)

    def is_gone(self, path: str) -> bool:
        personal = os.path.dirname(os.path.dirname(path))
        has_folder = os.path.basename(personal) in self._files.folders(self._folder)
        # An empty folder is a submodule that is not checked out, so nothing is known of its files.
        is_unknown = has_folder and not self._files.entries(personal)
        return not is_unknown and not self._files.is_file(path)

    def dialogues(self, vocabulary: Vocabulary, actor: str = "") -> list[Dialogue]:
        """Two actors may each have a persona of one name. A letter that names no actor may be either's."""
        found = (it for author in self._files.folders(self._folder) for it in self._opened_by(author, vocabulary))
        return [it for it in found if not (it.actor and actor) or same_name(it.actor, actor)]

    def _opened_by(self, author: str, vocabulary: Vocabulary) -> Iterator[Dialogue]:
        folder = os.path.join(self._folder, author, DIALOGUES)
        names = list(filter(None, map(_LETTER_NAME.fullmatch, self._files.files(folder))))
        responses = self._responses(folder, names, vocabulary)
        for name in (it[0] for it in names if it["kind"] == "outgoing"):
            fields, body = self._read(path := os.path.join(folder, name))
            people = re.search(_TITLE.format(to=vocabulary.either("dialogue-to")), body)
            yield Dialogue(
                shown(path),
                str(fields.get("actor", "")),
                author,
                _NAME_SEPARATOR.split(people[2].strip()) if people and same_name(people[1], author) else [],
                _QUOTED_DING.findall(body),
                str(fields.get("written_at", "")),
                unescape(body),
                responses.get(name),
                name not in responses and not _CLOSED.search(body),
            )

    def _responses(self, folder: str, names: list[re.Match[str]], vocabulary: Vocabulary) -> dict[str, str]:
        """The text of each real response, by the name of the letter that it answers."""
        outgoing = {response_path(it[0]): it[0] for it in names if it["kind"] == "outgoing"}
        responses = {}
        latest = ""
        for name in names:
            if name["kind"] == "outgoing":
                latest = name[0]
                continue
            fields, body = self._read(os.path.join(folder, name[0]))
            named = _LETTER_NAME.fullmatch(os.path.basename(str(fields.get("in_reply_to"))))
            # A response written by hand may bear its own time, and name no letter.
            answered = named[0] if named else outgoing.get(name[0], latest)
            if says_something(body, vocabulary):
                responses[answered] = unescape(body)
        return responses

    def _read(self, path: str) -> tuple[dict[str, Any], str]:
        try:
            return letter_of(self._files.read(path))
        except Unreadable:
            return {}, ""
