"""The rules as a list and as pages, made from their files and their examples."""

import json
import os
from collections.abc import Sequence
from typing import Any

from talklint.catalogue import data_path, read_toml, say
from talklint.formats import FORMATS
from talklint.model.rule import COMMON, Rule


def rule_data(rule: Rule, lang: str) -> dict[str, Any]:
    return {
        "name": rule.name,
        "applies_to": rule.applies_to,
        "level": rule.level,
        "fixable": rule.data.get("fixable", False),
        "summary": rule.describe("summary", lang),
        "options": dict(rule.options),
    }


def rule_list(rules: Sequence[Rule], lang: str) -> str:
    longest = max(len(rule.name) for rule in rules)
    return "\n".join(f"{rule.name:{longest}}  {rule.level:7}  {rule.describe('summary', lang)}" for rule in rules)


def _fenced(text: str, language: str) -> str:
    fence = "````" if "```" in text else "```"
    return f"{fence}{language}\n{text.strip()}\n{fence}"


def rule_page(rule: Rule, lang: str, level: int = 1) -> str:
    notes = [say("page.level", lang, level=rule.level)]
    notes += [say(f"page.{key}", lang) for key in ("fixable", "waits-for-conclusion") if rule.data.get(key)]
    descriptions = [rule.describe("summary", lang), rule.describe("reason", lang) if "reason" in rule.data else ""]
    parts = [f"{'#' * level} {rule.name}", *filter(None, descriptions), " ".join(notes)]
    if rule.options:
        options = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in rule.options.items())
        parts.append(_fenced("\n".join((f"[rules.{rule.name}]", *options)), "toml"))
    if os.path.isfile(path := data_path("examples", f"{rule.name}.toml")):
        examples = read_toml(path)
        for kind in ("bad", "good"):
            note = examples[kind].get("note", "")
            parts.append(f"{say(f'page.{kind}', lang)} {note}".strip())
            if text := examples[kind].get("text", "").strip():
                parts.append(_fenced(text, "markdown"))
    return "\n\n".join(parts)


def rules_page(rules: Sequence[Rule], lang: str) -> str:
    parts = [say("page.introduction", lang)]
    for group in (*(format.name for format in FORMATS), COMMON):
        own = [rule for rule in rules if rule.applies_to == group]
        rows = (f"| [`{it.name}`](#{it.name}) | {it.level} | {it.describe('summary', lang)} |" for it in own)
        parts += [
            f"## {say(f'page.{group}', lang)}",
            "\n".join((say("page.columns", lang), "|---|---|---|", *rows)),
        ]
    parts.append(f"## {say('page.details', lang)}")
    return "\n\n".join((*parts, *(rule_page(rule, lang, 3) for rule in sorted(rules, key=lambda it: it.name))))
