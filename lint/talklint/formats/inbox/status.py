"""The state of each ding, and what needs attention in an inbox."""

from functools import cached_property
from typing import NamedTuple

from talklint.engine.paths import shown
from talklint.engine.workspace import Workspace
from talklint.formats.inbox.letters import Letters
from talklint.formats.inbox.model import Ding, Inbox, Reply, age_seconds, composed
from talklint.formats.inbox.places import root_of
from talklint.formats.inbox.replies import is_misplaced, is_written_by, pointer_in, says_something
from talklint.formats.tree import Place, place_of
from talklint.text.vocabulary import Vocabulary

# A ding that can't be read is never counted as read.
_UNREAD = ("unread", "unread-fyi", "malformed")
_FAULTY = ("fake-reply", "malformed", "missing-dialogue")


class DingStatus(NamedTuple):
    """A ding, and those of its replies that count. The checks, the writer and `ding list` all go by this."""

    ding: Ding
    replies: list[Reply]
    """Those that say something."""
    answers: list[Reply]
    """Those of them that the recipient wrote, or the inbox's owner if the ding is misaddressed."""
    dialogue: str | None = None
    """The path of the dialogue that the last answer points to."""
    dialogue_is_gone: bool = False

    @property
    def lacks_answer(self) -> bool:
        return not self.answers and self.ding.owes_reply

    @property
    def is_answered(self) -> bool:
        """An answer that only points to a dialogue that is gone leaves room for another."""
        return bool(self.answers) and not self.dialogue_is_gone

    @property
    def state(self) -> str:
        if self.ding.fault:
            return "malformed"
        if not self.ding.marked_replied:
            return "unread" if self.ding.owes_reply else "unread-fyi"
        if not self.answers:
            return "fake-reply" if self.ding.owes_reply else "read"
        return "missing-dialogue" if self.dialogue_is_gone else "replied"

    @property
    def is_settled(self) -> bool:
        return self.state in ("read", "replied")


class InboxSummary(NamedTuple):
    """The last three fields hold ding ids."""

    path: str
    actor: str
    persona: str
    total: int
    unread: int
    oldest_unread_seconds: int | None
    fake_replies: list[str]
    unreadable: list[str]
    missing_dialogues: list[str]


class InboxStatus:
    """Works out the status of an inbox's dings. `files` are where it looks for dialogues."""

    def __init__(self, path: str, inbox: Inbox, vocabulary: Vocabulary, files: Workspace | None = None) -> None:
        self.path, self.inbox, self._vocabulary = shown(path), inbox, vocabulary
        # The folders name an inbox's owner. Outside a constitution tree, the title does.
        self.place = place_of(path) or Place(root_of(path), "", inbox.persona)
        self.owner = composed(self.place.persona)
        self._letters = Letters(self.place.root, files)

    def of(self, ding: Ding) -> DingStatus:
        in_place = (it for it in ding.replies if not is_misplaced(it, ding))
        replies = [it for it in in_place if says_something(it.body, self._vocabulary, it.sender, ding.body)]
        answers = [it for it in replies if is_written_by(it, ding.recipient) or is_written_by(it, self.owner)]
        if answers and (pointer := pointer_in(answers[-1])):
            return DingStatus(ding, replies, answers, *self._letters.follow(pointer))
        return DingStatus(ding, replies, answers)

    @cached_property
    def dings(self) -> list[DingStatus]:
        return [self.of(ding) for ding in self.inbox.dings]

    def summary(self) -> InboxSummary:
        ages = [age_seconds(it.ding.at) for it in self.dings if it.state in _UNREAD]
        oldest = max((age for age in ages if age is not None), default=None)
        faults = ([it.ding.id for it in self.dings if it.state == state] for state in _FAULTY)
        return InboxSummary(self.path, self.place.actor, self.owner, len(self.dings), len(ages), oldest, *faults)
