"""Persona inboxes: short messages, dings, between the personas of one actor."""

import os
from typing import Any

from talklint.engine.format import Format, Handler
from talklint.formats.inbox.places import is_dialogue, letters_folder, root_of, today
from talklint.formats.tree import INBOX_FILE, PERSONAS, usual_root
from talklint.text.titles import title_suffix
from talklint.text.vocabulary import Vocabulary


def _handler() -> Handler[Any, Any]:
    from talklint.formats.inbox.handler import HANDLER

    return HANDLER


def _claims_path(path: str) -> bool:
    if not path.lower().endswith(INBOX_FILE):
        return is_dialogue(path)
    return os.path.abspath(path).lower().split(os.sep)[-3::2] == [PERSONAS, INBOX_FILE]


def _claims_text(path: str, title: str, text: str, vocabulary: Vocabulary) -> bool:
    return title_suffix(title, vocabulary.words["inbox-title"]) is not None


def _surroundings(path: str) -> list[str]:
    root = root_of(path)
    return [root, letters_folder(root)]


def _circumstances(path: str) -> object:
    """A ding ages, and a finding's help names the constitution folder unless a command would find it from here."""
    return today(), usual_root(os.curdir)


INBOX = Format("inbox", _handler, _claims_path, _claims_text, _surroundings, _circumstances, config_key="inboxes")
