"""The engine works on a format that it has never heard of."""

from typing import NamedTuple

import pytest

from conftest import ROOT
from samples import write
from talklint.engine import schema
from talklint.engine.config import Settings
from talklint.engine.format import Context, Format, Handler
from talklint.engine.run import Checker, check_paths
from talklint.model.rule import built_in_rules
from talklint.model.span import Span


class Note(NamedTuple):
    text: str
    comments: tuple = ()


class NoteHandler(Handler):
    context = Context
    check_modules = ()

    def read(self, text, path, vocabulary):
        return Note(text)

    def to_data(self, document):
        return {"lines": document.text.splitlines()}

    def schema(self, document):
        return "note"

    def locate(self, document, path):
        line = document.text.splitlines()[path[1]]
        start = document.text.index(line)
        return Span(start, start + len(line))


NOTE = Format("note", NoteHandler, lambda path: path.endswith(".note"), suffixes=(".note",))


@pytest.fixture
def note_schema(monkeypatch):
    """The schema of one line of a note, for the test to fill in."""
    line = {}
    monkeypatch.setattr(schema, "load", lambda name: {"properties": {"lines": {"items": line}}})
    yield line
    schema.validator.cache_clear()
    schema._compiled.cache_clear()


@pytest.mark.parametrize(
    ("constraint", "rule"),
    [({"maxLength": 5}, "schema-violation"), ({"x-rule": "merge-conflict", "maxLength": 5}, "merge-conflict")],
)
def test_a_violation_is_reported_at_its_place_as_the_rule_that_the_schema_names(note_schema, constraint, rule):
    note_schema["allOf"] = [constraint]
    write("short\nfar too long\n", "a.note")
    report = check_paths(["."], Checker([NOTE], Settings()))
    assert [(it.path, it.line, it.rule) for it in report.findings] == [("a.note", 2, rule)]


def test_the_engine_names_no_rule():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "lint/talklint/engine").glob("*.py"))
    assert [name for name in built_in_rules() if f'"{name}"' in source] == []
