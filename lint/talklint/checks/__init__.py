"""The checks. Each reads a typed document and yields problems, and is named after its rule."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from talklint.catalogue import DISCUSSION, INBOX, Rule
from talklint.model.finding import Problem

Check = Callable[[Any, Rule], Iterator[Problem]]
_Check = TypeVar("_Check", bound=Check)

_MODULES = {
    INBOX: ("dings", "addresses", "history"),
    DISCUSSION: ("attendance", "phases", "conclusion", "wording", "grounding", "filing"),
}
_registered: dict[str, Check] = {}


def check(function: _Check) -> _Check:
    """Make `fake_reply` the check of the rule `fake-reply`."""
    _registered[function.__name__.replace("_", "-")] = function
    return function


@cache
def checks_for(kind: str) -> dict[str, Check]:
    """The checks by rule name, with at least those for this kind of document."""
    for module in _MODULES[kind]:
        import_module(f"{__name__}.{module}")
    return _registered
