"""What the record writers are given, validated and completed to the shape that `parse` prints."""

import json
from collections.abc import Sequence
from datetime import date
from typing import Any

from talklint.engine.format import Data
from talklint.engine.schema import require_valid
from talklint.formats.discussion.model import Participant
from talklint.formats.discussion.reader.names import Names
from talklint.model.errors import Refused, UsageError
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip, nearest
from talklint.writing.gate import storable


def load_data(text: str, source: str) -> Any:
    """JSON or YAML. YAML would take JSON too, but for its escaped emoji."""
    from talklint.text import yaml

    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        return yaml.load(text, booleans=("draft", "host"))
    except yaml.YamlError as error:
        line = text.count("\n", 0, error.offset) + 1
        raise UsageError("record.not-data", path=source, line=line, problem=f"{error.cause}: {error.detail}") from error


class People:
    """Who is in a record, by any form of their names."""

    def __init__(self, participants: Sequence[Participant], hosts: Sequence[str], vocabulary: Vocabulary) -> None:
        self._names = Names(participants, vocabulary)
        self._vocabulary = vocabulary
        self.hosts = list(hosts)
        self.everyone = list(dict.fromkeys((*(person.name for person in participants), *hosts)))

    def find(self, written: str) -> str | None:
        form = fold(storable(written))
        if exact := next((name for name in self.everyone if fold(name) == form), None):
            return exact
        if form in self._vocabulary.sets["host"] and len(self.hosts) == 1:
            return self.hosts[0]
        found = self._names.resolve(form)
        return found[0] if len(found) == 1 else None

    def named(self, written: str) -> str:
        if name := self.find(written):
            return name
        raise Refused("record.unknown-speaker", name=clip(written), nearest=nearest(written, self.everyone) or "-")

    def or_stranger(self, written: str) -> str:
        """For the rule `unknown-speaker` to report."""
        return self.find(written) or storable(written)

    def turn(self, turn: Data) -> Data:
        speaker = self.or_stranger(turn["speaker"])
        return {"speaker": speaker, "text": storable(turn["text"]), "host": turn.get("host", speaker in self.hosts)}

    def talk(self, phase: Data) -> Data:
        skips = dict.fromkeys(map(self.named, phase.get("skips", ())))
        return {"turns": [self.turn(turn) for turn in phase["turns"]], "skips": list(skips)}

    def encore(self, encore: Data) -> Data:
        return {
            "question": storable(encore.get("question", "")),
            **self.talk(encore),
            "summary": storable(encore["summary"]),
        }

    def conclusion(self, conclusion: Data) -> Data:
        views = [
            {
                "participant": self.or_stranger(view["participant"]),
                "view": storable(view["view"]),
                "disagreement": storable(view.get("disagreement", "")),
            }
            for view in conclusion.get("views", ())
        ]
        disagreements = [
            {
                "topic": storable(each["topic"]),
                "positions": [
                    {"participant": self.or_stranger(it["participant"]), "position": storable(it["position"])}
                    for it in each.get("positions", ())
                ],
                "reason": storable(each.get("reason", "")),
            }
            for each in conclusion["disagreements"]
        ]
        return {"consensus": storable(conclusion["consensus"]), "views": views, "disagreements": disagreements}


def whole_record(given: Any, source: str, vocabulary: Vocabulary, lang: str) -> tuple[Data, People]:
    """Left out, the date is today, the host is the first participant, and no conclusion means a draft."""
    if isinstance(given, dict):
        people = given.get("participants")
        first = people[0].get("name") if isinstance(people, list) and people and isinstance(people[0], dict) else None
        derived = {"date": date.today().isoformat(), "hosts": [first or "?"], "draft": not given.get("conclusions")}
        given = derived | given
    require_valid("discussion", given, source, lang)
    for index, conclusion in enumerate(given.get("conclusions", ())):
        require_valid("conclusion", conclusion, f"{source}: conclusions[{index}]", lang, whole=True)
    roster = [
        {key: storable(it.get(key, "")) for key in ("name", "skill", "description")} for it in given["participants"]
    ]
    participants = [Participant(0, 0, **person) for person in roster]
    hosts = map(People(participants, (), vocabulary).or_stranger, given["hosts"])
    cast = People(participants, list(dict.fromkeys(hosts)), vocabulary)
    record = {
        **{key: storable(given[key]) for key in ("date", "topic", "continues") if key in given},
        "participants": roster,
        "hosts": cast.hosts,
        "draft": given["draft"] and not given.get("conclusions"),
        "phases": [{**phase, **cast.talk(phase)} for phase in given.get("phases", ())],
        "conclusions": [cast.conclusion(each) for each in given.get("conclusions", ())],
        "encores": [cast.encore(each) for each in given.get("encores", ())],
    }
    return record, cast
