"""Validation against the JSON Schemas.

fastjsonschema answers "valid?" from the same file, and jsonschema, which is slow to import, explains failures.
"""

import json
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from talklint.catalogue import data_path
from talklint.text.words import clip, nearest

if TYPE_CHECKING:
    from jsonschema import Draft202012Validator, ValidationError

NAMES = ("ding", "inbox", "discussion", "conclusion", "rule", "config")
# Marks a constraint that a named rule reports, in better words than a schema can.
NAMED_RULE = "x-rule"
_FOR_READERS = ("$schema", "title", "description")


class Violation(NamedTuple):
    """`case` is a case of the `schema-violation` rule, and `values` fill its message."""

    path: tuple[Any, ...]
    case: str
    values: dict[str, Any]


def _parses(parse: Callable[[str], object]) -> Callable[[object], bool]:
    def check(value: object) -> bool:
        try:
            return not isinstance(value, str) or parse(value.upper()) is not None
        except ValueError:
            return False

    return check


_FORMATS = {"date": _parses(date.fromisoformat), "date-time": _parses(datetime.fromisoformat)}


def load(name: str) -> dict[str, Any]:
    """The schema, with the other schemas that it refers to written into it."""

    def inline(node: dict[str, Any]) -> dict[str, Any]:
        if str(node.get("$ref", "")).endswith(".json"):
            referred = load(node.pop("$ref").removesuffix(".json"))
            return {key: value for key, value in referred.items() if key != "$schema"} | node
        return node

    with open(data_path("schemas", f"{name}.json"), "rb") as file:
        schema: dict[str, Any] = json.load(file, object_hook=inline)
    return schema


def _shape_only(node: Any, keywords: bool = True) -> Any:
    if isinstance(node, list):
        return [_shape_only(item) for item in node if not (isinstance(item, dict) and NAMED_RULE in item)]
    if not isinstance(node, dict):
        return node
    kept = {
        key: _shape_only(value, not keywords or key != "properties")
        for key, value in node.items()
        if not (keywords and key in _FOR_READERS)
    }
    return {key: value for key, value in kept.items() if (key, value) != ("allOf", [])}


@cache
def _schema(name: str, whole: bool) -> dict[str, Any]:
    schema: dict[str, Any] = load(name) if whole else _shape_only(load(name))
    return schema


@cache
def _compiled(name: str, whole: bool) -> Callable[[Any], Any]:
    import fastjsonschema

    validate: Callable[[Any], Any] = fastjsonschema.compile(
        _schema(name, whole), formats=_FORMATS, use_default=False, detailed_exceptions=False
    )
    return validate


def is_valid(name: str, data: Any, whole: bool = False) -> bool:
    try:
        _compiled(name, whole)(data)
    except ValueError:
        return False
    return True


@cache
def validator(name: str, whole: bool = False) -> "Draft202012Validator":
    from jsonschema import Draft202012Validator, FormatChecker

    checker = FormatChecker(formats=())
    for format_name, check in _FORMATS.items():
        checker.checks(format_name)(check)
    return Draft202012Validator(_schema(name, whole), format_checker=checker)


def violations(name: str, data: Any, whole: bool = False) -> list[Violation]:
    """One violation for each bad field. Unless `whole`, what a named rule reports is left to it."""
    if is_valid(name, data, whole):
        return []
    found: dict[tuple[Any, ...], Violation] = {}
    for error in validator(name, whole).iter_errors(data):
        for violation in _explain(error):
            found.setdefault(violation.path, violation)
    # A mistyped key is one fault, not also a missing one.
    meant = {(*it.path[:-1], it.values["nearest"]) for it in found.values() if it.case == "mistyped-key"}
    return [it for it in found.values() if not (it.case == "missing" and it.path in meant)]


def _explain(error: "ValidationError") -> Iterator[Violation]:
    path = tuple(error.absolute_path)
    schema: Any = error.schema
    instance: Any = error.instance
    wanted: Any = error.validator_value
    if error.validator == "required":
        yield from (Violation((*path, key), "missing", {}) for key in wanted if key not in instance)
    elif error.validator == "additionalProperties":
        known = schema.get("properties", {})
        for key in (key for key in instance if key not in known):
            close = nearest(key, known, cutoff=0.7)
            case = "mistyped-key" if close else "unknown-key"
            unused = [each for each in known if each not in ("body", "replies", "marker", "signed")]
            yield Violation((*path, key), case, {"nearest": (close or nearest(key, unused) or [""])[0]})
    else:
        value = clip(instance if isinstance(instance, str) else json.dumps(instance, ensure_ascii=False, default=str))
        values = {"value": value, "expected": wanted}
        if error.validator == "type" and isinstance(wanted, str):
            case = f"not-{wanted}"
        elif instance == "" or (instance == [] and error.validator == "minItems"):
            case = "empty"
        elif "examples" in schema:
            case, values["expected"] = "unlike", schema["examples"][0]
        else:
            case = {"enum": "not-one-of", "minItems": "too-few"}.get(str(error.validator), "invalid")
            values["detail"] = clip(error.message, 120)
        yield Violation(path, case, values)


def dotted(path: tuple[Any, ...]) -> str:
    """`views[0].participant`"""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or "(top level)"
