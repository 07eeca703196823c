"""A writer's input, completed to the shape that `parse` prints and with each name as the roster has it."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from talklint.engine.config import Config
from talklint.engine.format import Data
from talklint.engine.schema import require_valid
from talklint.formats.discussion.model import CONSENSUS, DISAGREEMENTS, VIEWS, Participant
from talklint.formats.discussion.names import Names
from talklint.model.errors import Refused, UsageError
from talklint.text.fold import fold
from talklint.text.vocabulary import Vocabulary
from talklint.text.words import clip
from talklint.writing.gate import storable


def _texts(given: Data, *keys: str) -> Data:
    return {key: storable(given.get(key, "")) for key in keys}


def _quotes(given: Data, key: str) -> Data:
    return {key: [storable(quote) for quote in given.get(key, ())]}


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

    def _or_stranger(self, written: str) -> str:
        """A name that is nobody's stays, for the rule `unknown-speaker` to report."""
        return self.find(written) or storable(written)

    def _turn(self, turn: Data) -> Data:
        speaker = self._or_stranger(turn["speaker"])
        return turn | {"speaker": speaker, **_texts(turn, "text"), "host": turn.get("host", speaker in self.hosts)}

    def talk(self, phase: Data) -> Data:
        skips = dict.fromkeys(map(self.named, phase.get("skips", ())))
        return {"turns": [self._turn(turn) for turn in phase["turns"]], "skips": list(skips)}

    def encore(self, encore: Data) -> Data:
        return _texts(encore, "question", "summary") | self.talk(encore) | _quotes(encore, "summary_evidence")

    def _claim(self, claim: Data, *keys: str) -> Data:
        holder = {"participant": self._or_stranger(claim["participant"])}
        return holder | _texts(claim, *keys) | _quotes(claim, "evidence")

    def _disagreement(self, disagreement: Data) -> Data:
        positions = [self._claim(position, "position") for position in disagreement.get("positions", ())]
        return _texts(disagreement, "topic", "reason") | {"positions": positions}

    def conclusion(self, conclusion: Data) -> Data:
        """Only an amendment, which follows an encore, may lack the consensus or the disagreements."""
        layers = {
            **_texts(conclusion, CONSENSUS),
            VIEWS: [self._claim(view, "view", "disagreement") for view in conclusion.get(VIEWS, ())],
            DISAGREEMENTS: [self._disagreement(each) for each in conclusion.get(DISAGREEMENTS, ())],
        }
        given = {kind: layer for kind, layer in layers.items() if kind in conclusion or kind == VIEWS}
        return given | _quotes(conclusion, "consensus_evidence") | {"amendment": "amendment" in conclusion}


def _with_defaults(given: Any) -> Any:
    """Left out, the date is today, and no conclusion means a draft. The first participant will be the host."""
    if not isinstance(given, dict):
        return given
    return {"date": date.today().isoformat(), "hosts": ["?"], "draft": not given.get("conclusions")} | given


def whole_record(given: Any, source: str, config: Config) -> tuple[Data, list[str]]:
    """The record, and the names of its participants and hosts."""
    require_valid("discussion", _with_defaults(given), source, config.lang)
    given = _with_defaults({"hosts": [person["name"] for person in given["participants"][:1]]} | given)
    for index, conclusion in enumerate(given.get("conclusions", ())):
        require_valid("conclusion", conclusion, f"{source}: conclusions[{index}]", config.lang, whole=True)
    roster = [_texts(person, "name", "skill", "description") for person in given["participants"]]
    participants = [Participant(0, 0, **person) for person in roster]
    names = Names(participants, config.vocabulary)
    if len(names.exact) < len(roster):
        raise UsageError("record.same-name")
    hosts = list(dict.fromkeys(names.find(host) or host for host in map(storable, given["hosts"])))
    people = People(Names(participants, config.vocabulary, hosts), hosts, config.vocabulary)
    record = {
        **_texts(given, *given.keys() & ("title", "date", "topic", "continues")),
        "participants": roster,
        "hosts": hosts,
        "draft": given["draft"] and not given.get("conclusions"),
        "phases": [phase | _texts(phase, "title") | people.talk(phase) for phase in given.get("phases", ())],
        "conclusions": [people.conclusion(each) for each in given.get("conclusions", ())],
        "encores": [people.encore(each) for each in given.get("encores", ())],
    }
    if given.get("ended_early"):
        # The status line has room for one mark.
        del record["draft"]
        record["ended_early"] = True
    return record, [*names.exact.values(), *hosts]
