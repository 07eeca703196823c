"""Where an inbox and its letters are kept, and the day by which its dings age."""

import os
import re
import time
from datetime import UTC, date, datetime

from talklint.engine.paths import shown
from talklint.formats.tree import CONSTITUTION, place_of, usual_root
from talklint.text.words import shell_word

LETTERS = "letters"
DIALOGUES = "dialogues"
# 20260511T025500Z_outgoing.md, and in a later round 20260512T080000Z_response_2.md
LETTER_NAME = re.compile(r"(?P<time>.+)_(?P<kind>outgoing|response)(?:_\d+)?\.md")


def is_dialogue(path: str) -> bool:
    """Whether this is an outgoing letter: `letters/<persona>/dialogues/<time>_outgoing.md`."""
    name = LETTER_NAME.fullmatch(os.path.basename(path)) if "_outgoing" in path else None
    return (
        name is not None
        and name["kind"] == "outgoing"
        and os.path.abspath(path).split(os.sep)[-4:-1:2] == [LETTERS, DIALOGUES]
    )


def root_of(inbox: str) -> str:
    """The constitution folder of an inbox or a dialogue. An inbox outside any has it, and its letters, beside it."""
    if is_dialogue(inbox):
        return os.path.abspath(os.path.join(inbox, *[os.pardir] * 4, CONSTITUTION))
    place = place_of(inbox)
    return place.root if place else os.path.join(os.path.dirname(os.path.abspath(inbox)), CONSTITUTION)


def letters_folder(root: str) -> str:
    return os.path.join(os.path.dirname(root), LETTERS)


def ding_options(path: str) -> str:
    """The options by which a `talklint ding` command, run from here, finds this inbox."""
    place = place_of(path)
    if place is None or place.actor.startswith((".", "-")) or place.persona.startswith((".", "-")):
        return f"--inbox {shell_word(shown(path))}"
    root = "" if usual_root(os.getcwd()) == place.root else f"--root {shell_word(shown(place.root))} "
    return f"{root}--actor {shell_word(place.actor)} --persona {shell_word(place.persona)}"


def today() -> date:
    """In UTC. SOURCE_DATE_EPOCH is the usual variable by which a run is made reproducible."""
    pinned = os.environ.get("SOURCE_DATE_EPOCH", "")
    return datetime.fromtimestamp(int(pinned) if re.fullmatch("[0-9]{1,10}", pinned) else time.time(), UTC).date()
