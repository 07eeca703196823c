"""The schemas decide the structural rules."""

import copy
import json

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from samples import ENGLISH, HANS, HANT, between, parse, rules, sub, swap
from talklint.catalogue import data_path
from talklint.engine import schema

STRUCTURAL = {
    "missing-phase",
    "missing-free-discussion",
    "incomplete-conclusion",
    "incomplete-disagreement",
    "missing-encore-summary",
    "schema-violation",
}
FREE = ("**Nell**: Migrations that", "## Conclusion")
STOPPED = swap(ENGLISH, "**Host**", "**Status**: ended early\n**Host**")
RECORDS = {
    "clean": (ENGLISH, None),
    "encore": (HANT, None),
    "amended": (HANT + "\n### 更新後的共識\n\n現場床位從下午三點開始登記。\n", None),
    "draft": (between(swap(HANS, "**主持人**", "**状态**：进行中\n**主持人**"), "### 第二轮", None), None),
    "ended early": (between(STOPPED, "### Round 2", "## Conclusion"), None),
    "no round": (between(ENGLISH, "### Round 1", "### Round 2"), "missing-phase"),
    "only the host": (between(ENGLISH, *FREE, "**Mara**: Let us close.\n\n"), "missing-free-discussion"),
    "only assent": (between(ENGLISH, *FREE, "**Nell**: OK.\n\n"), "missing-free-discussion"),
    "no conclusion": (between(ENGLISH, "## Conclusion", None), "incomplete-conclusion"),
    "no table": (between(HANS, "【多元", "【保留"), "incomplete-conclusion"),
    "no list, ended early": (between(STOPPED, "### Remaining", None), "incomplete-conclusion"),
    "a dash for a view": (sub(HANS, r"^\| 顾明 \|[^|]*", "| 顾明 | — "), "incomplete-conclusion"),
    "no reason": (sub(HANS, "^   - 为何.*\n", ""), "incomplete-disagreement"),
    "a bare topic": (sub(HANS, "^   - .*\n", ""), "incomplete-disagreement"),
    "no summary": (sub(HANT, r"^\*\*小結\*\*.*", ""), "missing-encore-summary"),
    "no date": (between(HANS, "**日期**", "\n"), "schema-violation"),
}


def published(name):
    with open(data_path("schemas", f"{name}.json"), "rb") as file:
        return json.load(file)


@pytest.mark.parametrize(("text", "rule"), RECORDS.values(), ids=RECORDS)
def test_any_validator_agrees_with_check(text, rule):
    registry = Registry().with_resource("conclusion.json", Resource.from_contents(published("conclusion")))
    assert Draft202012Validator(published("discussion"), registry=registry).is_valid(parse(text)) == (rule is None)
    assert STRUCTURAL.intersection(rules(text)) == {rule} - {None}


@pytest.fixture
def editable_schema(monkeypatch):
    edited = copy.deepcopy(schema.load("discussion"))
    load = schema.load
    monkeypatch.setattr(schema, "load", lambda name: edited if name == "discussion" else load(name))
    for name in ("_compiled", "validator"):
        monkeypatch.setattr(schema, name, getattr(schema, name).__wrapped__)
    return edited


def test_a_constraint_that_is_removed_is_not_checked(editable_schema):
    editable_schema["allOf"].clear()
    for name in ("no round", "only assent", "no conclusion", "no reason", "no summary"):
        assert STRUCTURAL.isdisjoint(rules(RECORDS[name][0]))


def test_a_constraint_that_is_added_is_reported_as_its_rule(editable_schema):
    closing = {"contains": {"properties": {"kind": {"enum": ["closing"]}}}}
    editable_schema["allOf"].append({"x-rule": "missing-phase", "x-case": "closing", "properties": {"phases": closing}})
    assert rules(ENGLISH) == ["missing-phase"]
