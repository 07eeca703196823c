"""What `talklint record` prints, as text or as JSON."""

from typing import Any

from talklint.catalogue import Term
from talklint.cli.data_input import as_yaml
from talklint.cli.session import Session
from talklint.engine.format import Data
from talklint.formats.discussion.data import conclusion_data
from talklint.formats.discussion.evidence.proof import Evidence
from talklint.formats.discussion.selfcheck import saved_conclusion
from talklint.formats.discussion.worksheet import step_data
from talklint.formats.discussion.writer.edit import Saved
from talklint.formats.discussion.writer.records import Records
from talklint.text.words import shell_word


class RecordOutput:
    def __init__(self, session: Session, records: Records) -> None:
        self._session = session
        self._records = records

    def _say(self, key: str, /, **values: object) -> str:
        return self._session.say(f"record.{key}", **values)

    def report(self, saved: Saved, *lines: str, **data: Any) -> None:
        """Print `lines` or `data`, and for a draft who is next."""
        step = step_data(self._records.next_step(saved) if saved.record.draft else None, self._session.lang)
        findings = [finding.to_data() for finding in saved.findings]
        data = {"path": saved.path, "draft": saved.record.draft, "next": step, **data, "findings": findings}
        self._session.answer(data, *lines, *([step["text"]] if step else []))
        replaced = [self._say("replaced", text=text) for text in saved.replaced]
        self._session.warn(saved.findings, replaced if saved.changed else [self._say("unchanged", path=saved.path)])

    def _parameters(self, saved: Saved) -> tuple[str, Data]:
        header = saved.record.header
        names = [person.name for person in header.participants]
        data = {"topic": saved.record.topic, "participants": names, "hosts": header.hosts}
        return self._say("parameters", count=len(names), **data), data

    def _conclusion_data(self, saved: Saved) -> Data:
        record = saved.record
        if not record.concluded:
            return {"conclusion": None, "text": ""}
        return {"conclusion": conclusion_data(record, record.conclusions[-1]), "text": saved_conclusion(record)}

    def started(self, saved: Saved, earlier: Saved | None) -> None:
        text, parameters = self._parameters(saved)
        lines, taken_up = [saved.path, text], None
        if earlier:
            taken_up = self._conclusion_data(earlier)
            lines += [self._say("continues", path=earlier.path), taken_up["text"], ""]
        self.report(saved, *lines, self._say("confirm"), **parameters, earlier=taken_up)

    def added(self, saved: Saved) -> None:
        lines = [
            self._say("turn-placed" if turn else "skip-placed", name=speaker, phase=Term(f"phase.{phase}"))
            for speaker, phase, turn in saved.entries
        ]
        added = [{"speaker": speaker, "phase": phase, "skip": not turn} for speaker, phase, turn in saved.entries]
        self.report(saved, self._say("saved", path=saved.path), *lines, added=added)

    def conclusion(self, saved: Saved) -> None:
        data = self._conclusion_data(saved)
        self.report(saved, data["text"], **data, replaced=list(saved.replaced))

    def conclusion_to_edit(self, saved: Saved) -> None:
        """An amendment comes with the layers that it left as they stood, since `conclude` needs all three."""
        data: Data = {}
        for conclusion in saved.record.conclusions:
            layers = conclusion_data(saved.record, conclusion)
            if "consensus" in layers:
                data.pop("consensus_evidence", None)
            is_amendment = layers.pop("amendment", False)
            data = data | layers if is_amendment else layers
        self._session.answer(data, as_yaml(data))

    def cited(self, saved: Saved) -> None:
        ids = [claim.id for claim in Evidence(saved.record).uncited]
        left = self._say("still-uncited", ids=ids) if ids else self._say("all-cited")
        self.report(saved, self._say("saved", path=saved.path), left, uncited=ids)

    def encore(self, saved: Saved) -> None:
        summary = saved.record.encores[saved.round - 1].summary
        assert summary is not None
        self.report(saved, summary.text, round=saved.round, summary=summary.text)

    def resumed(self, saved: Saved) -> None:
        text, parameters = self._parameters(saved)
        data = self._conclusion_data(saved)
        lines = ["", data["text"], "", self._say("resume", path=shell_word(saved.path))] if data["text"] else []
        self.report(saved, saved.path, text, *lines, **parameters, **data)
