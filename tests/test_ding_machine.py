"""Any sequence of ding commands, with any text, keeps the writers' promises, and is refused only with a reason."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from conftest import FIXTURES
from samples import INBOX, ding, inbox
from talklint.api import Dings, Refused, check_paths, parse
from talklint.engine.compare import new_findings
from texts import any_text, as_stored, tree

ANSWER = "The importer was removed on Tuesday.\n\n"
STARTS = [
    None,
    INBOX,
    "\ufeff" + INBOX.replace("\n", "\r\n"),
    INBOX.rstrip("-\n"),
    inbox(ding(replied="true"), ding("```\nopen", ding_id="aaaaa1"), ding(ding_id="aaaaa2", session_context='"a "b"')),
    inbox(*(ding(ding_id=f"a0000{number}") for number in range(7))),
]


class Inboxes(RuleBasedStateMachine):
    @initialize(start=st.sampled_from(STARTS))
    def begin(self, start):
        self.folder = Path(tempfile.mkdtemp())
        root = shutil.copytree(FIXTURES / "passing" / "constitution", self.folder / "constitution")
        self.path = root / "demo/personas/ridge-001/inbox.md"
        self.path.write_bytes(start.encode()) if start else self.path.unlink()
        self.start = start or ""
        self.api = Dings(str(root))
        self.old_findings = check_paths(self.path).findings if start else []
        self.texts = {it.id: self.said(it) for it in self.dings()}
        self.forced = False

    def teardown(self):
        shutil.rmtree(getattr(self, "folder", ""), ignore_errors=True)

    def dings(self):
        return parse(self.path).dings if self.path.exists() else ()

    @staticmethod
    def said(each):
        return [each.body, each.fields.get("session_context", ""), *(reply.body for reply in each.replies)]

    def attempt(self, write, *excuses):
        """The write's receipt, or None if it is refused, which it may be only for one of `excuses`."""
        before = tree(self.folder)
        try:
            return write()
        except Refused as refusal:
            assert tree(self.folder) == before
            assert refusal.key in excuses
            return None

    def excuses_for_answer(self, ding_id):
        [target] = [each for each in self.dings() if each.id == ding_id]
        is_settled = target.replies or (target.marked_replied and not target.owes_reply)
        return ["ding.malformed"] * bool(target.fault) + ["ding.already-replied"] * bool(is_settled)

    def unread(self):
        return sum(each.unread for each in self.dings())

    @rule(body=any_text, context=any_text, expects=st.booleans())
    def send(self, body, context, expects):
        options = {"session_context": context, "expects_reply": expects}
        excuses = {
            "ding.empty-body": not as_stored(body),
            "ding.backlog": self.unread() >= 5,
            "save.adds-warning": len(body) > 300,
            "save.not-text": "\0" in body + context,
        }
        send = partial(self.api.send, "basecamp", "ridge-001", body, **options)
        if receipt := self.attempt(send, *(key for key, holds in excuses.items() if holds)):
            self.texts[receipt.ding_ids[0]] = [as_stored(body), as_stored(context)]

    @precondition(lambda self: self.texts)
    @rule(data=st.data(), text=any_text, opening=st.sampled_from(["", ANSWER]), force=st.booleans())
    def reply(self, data, text, opening, force):
        ding_id = list(self.texts)[data.draw(st.integers(0, 99)) % len(self.texts)]
        body = opening + text
        excuses = self.excuses_for_answer(ding_id) + ["ding.empty-reply"] * (not opening)
        excuses += ["save.not-text"] * ("\0" in body)
        if self.attempt(lambda: self.api.reply("ridge-001", ding_id, body, force=force), *excuses):
            self.texts[ding_id].append(as_stored(body))
            self.forced |= force

    @precondition(lambda self: self.texts)
    @rule(data=st.data())
    def ack(self, data):
        ding_id = list(self.texts)[data.draw(st.integers(0, 99)) % len(self.texts)]
        excuses = self.excuses_for_answer(ding_id)
        self.take_own_replies(self.attempt(lambda: self.api.ack("ridge-001", ding_id), *excuses))

    @precondition(lambda self: self.texts)
    @rule(body=any_text)
    def escalate(self, body):
        excuses = ["ding.nothing-unread"] * (not self.unread())
        if receipt := self.attempt(lambda: self.api.escalate("ridge-001", body.replace("\0", "")), *excuses):
            assert not any(it.unread for it in self.dings())
            self.take_own_replies(receipt)

    def take_own_replies(self, receipt):
        for each in self.dings():
            if receipt and each.id in receipt.ding_ids:
                assert each.fields["replied"] is True
                self.texts[each.id] += self.said(each)[len(self.texts[each.id]) :][:1]

    @invariant()
    def every_text_reads_back(self):
        assert {each.id: self.said(each) for each in self.dings()} == self.texts

    @invariant()
    def nothing_new_is_wrong(self):
        if self.path.exists():
            added = new_findings(self.old_findings, check_paths(self.path).findings)
            assert [it for it in added if not (self.forced and it.severity == "warning")] == []

    @invariant()
    def line_ends_and_bom_stay(self):
        if self.start.startswith("\ufeff"):
            data = self.path.read_bytes()
            assert data.startswith(b"\xef\xbb\xbf")
            assert data.count(b"\n") == data.count(b"\r\n")


TestInboxes = Inboxes.TestCase
TestInboxes.settings = settings(max_examples=settings().max_examples // 2, stateful_step_count=12)
