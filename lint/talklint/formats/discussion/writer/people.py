"""A writer's input, completed to the shape that `parse` prints and with each name as the roster has it."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Any

from talklint.engine.config import Config
from talklint.engine.format import Data
from talklint.engine.schema import require_valid
from talklint.formats.discussion.model import Participant
from talklint.formats.discussion.names import Names
from talklint.model.errors import Refused, UsageError
from talklint.text.escape import HTML_NAME
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip
from talklint.writing.gate import storable

# What may be left out of an item, by the key of its list. Only an amendment may lack a consensus or disagreements.
_DEFAULTS: dict[str, Data] = {
    "participants": {"skill": "", "description": ""},
    "phases": {"title": "", "skips": []},
    "encores": {"question": "", "skips": [], "summary": "", "summary_evidence": []},
    "conclusions": {"views": [], "consensus_evidence": []},
    "views": {"view": "", "disagreement": "", "evidence": []},
    "disagreements": {"topic": "", "positions": [], "reason": ""},
    "positions": {"position": "", "evidence": []},
}


class People:
    def __init__(self, names: Names, hosts: Sequence[str], vocabulary: Vocabulary) -> None:
        self._names, self.hosts = names, hosts
        self._host_words = vocabulary.sets["host"]

    def find(self, written: str) -> str | None:
        form = fold(storable(written))
        is_the_host = form in self._host_words and form not in self._names.exact and len(self.hosts) == 1
        return self.hosts[0] if is_the_host else self._names.find(form)

    def named(self, written: str) -> str:
        if name := self.find(written):
            return name
        if several := self._names.resolve(storable(written)):
            raise Refused("record.ambiguous-speaker", name=clip(written), names=several)
        raise Refused("record.unknown-speaker", name=clip(written), names=list(self._names.exact.values()))

    def completed(self, key: str, given: Any) -> Any:
        """The valid value of `key`, or an item of its list, as it will be read back."""
        if key == "skips":
            return list(dict.fromkeys(map(self.named, given)))
        if isinstance(given, list):
            return [self.completed(key, item) for item in given]
        if isinstance(given, dict):
            defaults = {"host": self.find(given["speaker"]) in self.hosts} if key == "turns" else _DEFAULTS.get(key, {})
            return {name: self.completed(name, value) for name, value in (defaults | given).items()}
        if key in ("speaker", "participant"):
            # A name that is nobody's stays, for the rule `unknown-speaker` to report.
            return self.find(given) or storable(given)
        return storable(given) if isinstance(given, str) else given


def whole_record(given: Any, source: str, config: Config) -> Data:
    """Left out, the date is today, the host is the first participant, and no conclusion means a draft."""
    defaults = {"date": date.today().isoformat(), "hosts": ["?"], "phases": [], "conclusions": [], "encores": []}
    require_valid("discussion", defaults | given if isinstance(given, dict) else given, source, config.lang)
    for index, conclusion in enumerate(given.get("conclusions", ())):
        require_valid("conclusion", conclusion, f"{source}: conclusions[{index}]", config.lang, whole=True)
    roster = [
        Participant(0, 0, storable(it["name"]), it.get("skill", ""), it.get("description", ""))
        for it in given["participants"]
    ]
    if len((names := Names(roster, config.vocabulary)).exact) < len(roster):
        raise UsageError("record.same-name")
    hosts = list(dict.fromkeys(names.find(it) or it for it in map(storable, given.get("hosts", [roster[0].name]))))
    # A name labels turns, where the reader would not know it with an escape.
    for name in (*hosts, *(it.name for it in roster), *(it.skill for it in roster)):
        if re.search(f"<(?:!--|{HTML_NAME})", name):
            raise UsageError("record.html-in-name", name=clip(name))
    people = People(Names(roster, config.vocabulary, hosts), hosts, config.vocabulary)
    record: Data = people.completed("record", defaults | given | {"hosts": hosts})
    # The status line has room for one mark.
    is_early = record.get("ended_early") or None
    is_draft = record.get("draft", True) and not record["conclusions"] and not is_early
    return record | {"ended_early": is_early, "draft": is_draft}
