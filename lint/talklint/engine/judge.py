"""A document's problems: its schema, then its checks, less what its comments hide."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from talklint.engine.format import Context, Format, Handler
from talklint.engine.phrases import phrase_problems
from talklint.engine.schema import violations
from talklint.engine.suppression import Suppressions
from talklint.model.finding import OFF, Problem
from talklint.model.rule import COMMON, Rule, rule_reporting

Problems = list[tuple[Rule, Problem]]


def judge(
    format: Format, context: Context[Any], suppress: bool, guarded: Callable[[str], bool] | None
) -> tuple[Problems, Problems]:
    """The problems, and those that ignore comments hide. A new comment can't hide a rule that is `guarded`."""
    handler = format.handler()
    enabled = [it for it in context.rules.values() if it.level != OFF and it.applies_to in (format.name, COMMON)]
    is_draft = handler.is_draft(context.document)
    waiting = {
        rule.name
        for rule in enabled
        if (is_draft and rule.data.get("waits-for-conclusion"))
        or (not context.earlier and rule.data.get("needs-since"))
    }
    found = _schema_problems(handler, context)
    running = [rule for rule in enabled if rule.name not in waiting]
    for rule in running:
        if "scope" in rule.data:
            found[rule.name] += phrase_problems(handler, context, rule)
        elif rule.name in handler.checks:
            found[rule.name] += handler.checks[rule.name](context, rule)
    problems = [(rule, problem) for rule in running for problem in _not_superseded(rule, found)]
    if not (suppress and context.document.comments and "talklint-ignore" in context.document.text):
        return problems, []
    suppressions = Suppressions(context.document, handler)
    new = suppressions.disown_new(context.earlier, guarded) if guarded else []
    kept: Problems = []
    hidden: Problems = []
    for rule, problem in problems:
        (hidden if suppressions.hides(rule.name, problem) else kept).append((rule, problem))
    for fault, faults in (
        ("suppression", suppressions.unused(context.rules, waiting)),
        ("weakening", (Problem(it.comment, it.rule, case="comment") for it in new)),
    ):
        rule = context.rules[rule_reporting(fault).name]
        kept += [(rule, problem) for problem in faults if rule.level != OFF]
    return kept, hidden


def _schema_problems(handler: Handler[Any, Any], context: Context[Any]) -> defaultdict[str, list[Problem]]:
    """By the name of the rule that reports them."""
    found = defaultdict(list)
    for violation in violations(handler.schema(context.document), handler.to_data(context.document)):
        if problem := handler.problem(context, violation):
            found[violation.rule or rule_reporting("violation").name].append(problem)
    return found


def _not_superseded(rule: Rule, found: defaultdict[str, list[Problem]]) -> Iterator[Problem]:
    starts = sorted(problem.start for name in rule.data.get("superseded-by", ()) for problem in found[name])
    return (it for it in found[rule.name] if bisect_left(starts, it.start) == bisect_left(starts, it.end))
