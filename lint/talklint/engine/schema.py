"""Validation against the JSON Schemas.

fastjsonschema answers "valid?" from the same file, and jsonschema, which is slow to import, explains failures.
"""

import json
import os
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from talklint.catalogue import data_path, fill
from talklint.model.errors import UsageError
from talklint.model.rule import rule_reporting
from talklint.text.words import clip, nearest

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError


class Violation(NamedTuple):
    """A value that a schema rejects. `case` and `values` say what is wrong with it, in general words."""

    path: tuple[Any, ...]
    case: str
    values: dict[str, Any]
    rule: str = ""
    """The `x-rule` of the constraint, or of the nearest schema around it that has one."""
    rule_case: str = ""
    """Likewise its `x-case`, which tells one rule's constraints apart."""


def _parses(parse: Callable[[str], date], value: object) -> bool:
    """Both validators take the ValueError of a text that doesn't parse for a no."""
    return not isinstance(value, str) or bool(parse(value.upper()))


_FORMATS = {"date": partial(_parses, date.fromisoformat), "date-time": partial(_parses, datetime.fromisoformat)}


def names() -> list[str]:
    return sorted(name.removesuffix(".json") for name in os.listdir(data_path("schemas")) if name.endswith(".json"))


@cache
def load(name: str) -> dict[str, Any]:
    """The schema, with whatever it refers to written out in place."""
    with open(data_path("schemas", f"{name}.json"), "rb") as file:
        root = json.load(file)

    def expanded(node: Any) -> Any:
        if isinstance(node, list):
            return [expanded(item) for item in node]
        if not isinstance(node, dict):
            return node
        own = {key: expanded(value) for key, value in node.items() if key not in ("$ref", "$defs")}
        if "$ref" not in node:
            return own
        file_name, _, definition = node["$ref"].partition("#/$defs/")
        referred = load(file_name.removesuffix(".json")) if file_name else expanded(root["$defs"][definition])
        return {key: value for key, value in referred.items() if key != "$schema"} | own

    return dict(expanded(root))


@cache
def _compiled(name: str) -> Any:
    import fastjsonschema

    return fastjsonschema.compile(load(name), formats=_FORMATS, use_default=False, detailed_exceptions=False)


def is_valid(name: str, data: Any) -> bool:
    try:
        _compiled(name)(data)
    except ValueError:
        return False
    return True


@cache
def validator(name: str) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator, FormatChecker

    checker = FormatChecker(formats=())
    for format_name, check in _FORMATS.items():
        checker.checks(format_name, raises=ValueError)(check)
    return Draft202012Validator(load(name), format_checker=checker)


def violations(name: str, data: Any) -> list[Violation]:
    """One violation for each bad field, and for each named constraint that it breaks."""
    if is_valid(name, data):
        return []
    found: dict[tuple[Any, ...], Violation] = {}
    for error in validator(name).iter_errors(data):
        rule, case = _named_rule(load(name), error)
        for violation in _explain(error):
            found.setdefault((violation.path, rule, case), violation._replace(rule=rule, rule_case=case))
    # A mistyped key is one fault, not also a missing one.
    meant = {(*it.path[:-1], it.values["nearest"]) for it in found.values() if it.case == "mistyped-key"}
    return [it for it in found.values() if not (it.case == "missing" and it.path in meant)]


def _named_rule(schema: Any, error: "ValidationError") -> tuple[str, str]:
    rule = case = ""
    for step in error.absolute_schema_path:
        if isinstance(schema, dict):
            rule, case = schema.get("x-rule", rule), schema.get("x-case", case)
        schema = schema[step]
    return rule, case


def _explain(error: Any) -> Iterator[Violation]:
    """`error` is jsonschema's."""
    path = tuple(error.absolute_path)
    instance, wanted = error.instance, error.validator_value
    if error.validator == "required":
        yield from (Violation((*path, key), "missing", {}) for key in wanted if key not in instance)
    elif error.validator == "additionalProperties":
        yield from _unknown_keys(path, instance, error.schema.get("properties", {}))
    else:
        value = clip(instance if isinstance(instance, str) else json.dumps(instance, ensure_ascii=False, default=str))
        values = {"value": value, "expected": wanted}
        if error.validator == "type" and isinstance(wanted, str):
            case = f"not-{wanted}"
        elif instance == "" or (instance == [] and error.validator == "minItems"):
            case = "empty"
        elif "examples" in error.schema:
            case, values["expected"] = "unlike", error.schema["examples"][0]
        else:
            case = {"enum": "not-one-of", "minItems": "too-few"}.get(error.validator, "invalid")
            values["detail"] = clip(error.message, 120)
        yield Violation(path, case, values)


def _unknown_keys(path: tuple[Any, ...], instance: dict[str, Any], known: dict[str, Any]) -> Iterator[Violation]:
    writable = [key for key, schema in known.items() if not schema.get("readOnly")]
    for key in instance:
        if key not in known:
            close = nearest(key, known, cutoff=0.7)
            case = "mistyped-key" if close else "unknown-key"
            yield Violation((*path, key), case, {"nearest": (close or nearest(key, writable) or [""])[0]})


def dotted(path: tuple[Any, ...]) -> str:
    """`views[0].participant`"""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or "(top level)"


def require_valid(name: str, data: Any, source: str, lang: str = "en", whole: bool = False) -> None:
    """Raise a usage error that names each bad field of `data`. Unless `whole`, leave out what a rule reports."""
    wording = rule_reporting("violation").wording
    problems = [
        fill(wording("message", it.case), lang, {"field": f"`{dotted(it.path)}`", **it.values})
        for it in violations(name, data)
        if whole or not it.rule
    ]
    if problems:
        raise UsageError("config.invalid", path=source, problem="; ".join(problems))
