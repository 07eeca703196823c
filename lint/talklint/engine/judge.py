"""A document's problems: its checks, then its schema, less what its comments hide."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from talklint.catalogue import DISCUSSION, INBOX, Rule
from talklint.checks import checks_for
from talklint.engine.config import Config
from talklint.engine.shape import schema_problems
from talklint.model.discussion import Discussion
from talklint.model.finding import OFF, Problem
from talklint.model.inbox import Inbox
from talklint.workspace.neighbours import Workspace

if TYPE_CHECKING:
    from talklint.checks.mailbox import Earlier

Problems = list[tuple[Rule, Problem]]


def judge(
    document: Inbox | Discussion,
    path: str,
    config: Config,
    workspace: Workspace,
    earlier: "Earlier | None",
    suppress: bool,
) -> tuple[Problems, int]:
    """The problems, and how many others are hidden."""
    kind, draft = (INBOX, False) if isinstance(document, Inbox) else (DISCUSSION, document.draft)
    subject = _in_surroundings(document, path, config, workspace, earlier)
    checks = checks_for(kind)
    not_run = set() if earlier else {"rewritten-ding"}
    problems: Problems = []
    for name, rule in config.rules_for(kind):
        if draft and rule.data.get("waits-for-conclusion"):
            not_run.add(name)
        elif check := checks.get(name):
            for problem in check(subject, rule):
                problems.append((rule, problem))
        elif "scope" in rule.data:
            from talklint.checks.phrases import phrase_rule

            problems += [(rule, problem) for problem in phrase_rule(document, rule)]
    if (rule := config.rules["schema-violation"]).level != OFF:
        placeholders = [problem for other, problem in problems if other.name == "placeholder"][:50]
        problems += [(rule, it) for it in schema_problems(document) if not _holds_any(it, placeholders)]
    if suppress and document.comments and "talklint-ignore" in document.text:
        return _after_suppressions(problems, document, config, not_run)
    return problems, 0


def _in_surroundings(
    document: Inbox | Discussion, path: str, config: Config, workspace: Workspace, earlier: "Earlier | None"
) -> object:
    """What the document's checks are given."""
    if isinstance(document, Inbox):
        from talklint.checks.mailbox import Mailbox

        return Mailbox(document, path, config.vocabulary, workspace, earlier)
    from talklint.checks.talk import Talk

    return Talk(document, path, config.vocabulary, workspace, config.rules)


def _holds_any(problem: Problem, others: Iterable[Problem]) -> bool:
    return any(problem.start <= other.start < problem.end for other in others)


def _after_suppressions(
    problems: Problems, document: Inbox | Discussion, config: Config, not_run: set[str]
) -> tuple[Problems, int]:
    from talklint.engine.suppression import Suppressions

    suppressions = Suppressions(document)
    kept = [(rule, problem) for rule, problem in problems if not suppressions.hides(rule.name, problem)]
    hidden = len(problems) - len(kept)
    if (rule := config.rules["unused-suppression"]).level != OFF:
        kept += [(rule, problem) for problem in suppressions.unused(config.rules, not_run)]
    return kept, hidden
