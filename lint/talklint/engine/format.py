"""What the engine is told about a format. It knows none by name."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from talklint.engine.schema import Violation, dotted
from talklint.engine.workspace import Workspace
from talklint.model.finding import Amendment, Finding, Problem
from talklint.model.rule import Rule
from talklint.model.span import Located, Span, first_line
from talklint.text.plain import PlainViews
from talklint.text.vocabulary import Vocabulary

Data = dict[str, Any]


class Document(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def comments(self) -> Sequence[Span]:
        """The HTML comments that may be ignore comments."""


_Document = TypeVar("_Document", bound=Document)


class Earlier(NamedTuple, Generic[_Document]):
    """A file at the commit given to `--since`."""

    document: _Document
    findings: list[Finding]
    path: str
    workspace: Workspace
    """The other files at that commit."""


class Context(Generic[_Document]):
    """What a check is given. A format's subclass adds what several of its checks work out."""

    def __init__(
        self,
        document: _Document,
        path: str,
        vocabulary: Vocabulary,
        rules: Mapping[str, Rule],
        workspace: Workspace,
        earlier: Earlier[_Document] | None = None,
    ) -> None:
        self.document = document
        self.path = path
        self.vocabulary = vocabulary
        self.rules = rules
        self.workspace = workspace
        self.earlier = earlier

    @cached_property
    def plain(self) -> PlainViews:
        """The plain-text views of the document's parts, shared by all the checks."""
        return PlainViews(self.document.text)


class Item(NamedTuple):
    """A part of a document that an ignore comment can cover, if the comment ends before `anchor`."""

    start: int
    end: int
    anchor: int


_Context = TypeVar("_Context", bound=Context[Any])


class Handler(ABC, Generic[_Document, _Context]):
    """How the files of a format are read, turned into JSON and checked."""

    context: type[_Context]
    check_modules: tuple[ModuleType, ...]
    """A rule's check is the function in one of these that has its name, with `_` for `-`."""

    @abstractmethod
    def read(self, text: str, path: str, vocabulary: Vocabulary) -> _Document:
        """May raise `Unreadable`. Under `--since`, a deleted file is read as an empty text."""

    @abstractmethod
    def to_data(self, document: _Document) -> Data:
        """What the schema validates."""

    def to_full_data(self, document: _Document) -> Data:
        """What `talklint parse` prints: the data, and whatever only a writer needs besides."""
        return self.to_data(document)

    @abstractmethod
    def schema(self, document: _Document) -> str:
        """The name of the document's schema."""

    @abstractmethod
    def locate(self, document: _Document, path: Sequence[Any]) -> Located | None:
        """Where the value at `path` in the document's data is written."""

    def problem(self, context: _Context, violation: Violation) -> Problem | None:
        """A schema violation as a problem of `violation.rule`. Override this to word or place it better."""
        place = self.locate(context.document, violation.path) or first_line(context.document.text)
        subject = dotted(violation.path)
        case = violation.rule_case if violation.rule else violation.case
        return Problem(place, subject, case=case, field=subject, **violation.values)

    def has_shape(self, document: _Document, path: str) -> bool:
        """Whether a named file is of this format by its parts, although neither its place nor its title says so."""
        return False

    def may_be_empty(self, path: str) -> bool:
        return False

    def is_same(self, earlier: _Document, later: _Document) -> bool:
        """Whether `later` is `earlier` edited. If not, it is a new file to `--since`, with no old faults."""
        return True

    def compares_versions(self, rule: Rule, path: str) -> bool:
        """Whether the rule judges this file by what it was, and so has something to say if the file is deleted."""
        return bool(rule.data.get("needs-since"))

    def amendments(self, context: _Context, base: Workspace) -> list[Amendment]:
        """Under `--since`, what a person should see of the file's change. A new file has no `context.earlier`."""
        return []

    def is_draft(self, document: _Document) -> bool:
        """A draft is spared the rules that have `waits-for-conclusion`."""
        return False

    def items(self, document: _Document) -> list[Item]:
        """What an ignore comment can stand before, in order, and the larger of two first."""
        return []

    def passages(self, document: _Document, scope: str) -> Iterable[Located]:
        """Where a phrase rule with this `scope` looks."""
        return ()

    @cached_property
    def checks(self) -> dict[str, Callable[[Any, Rule], Iterator[Problem]]]:
        return {
            name.replace("_", "-"): function
            for module in self.check_modules
            for name, function in vars(module).items()
            if getattr(function, "__module__", None) == module.__name__
        }


def _never(*_: object) -> bool:
    return False


def _no_folders(*_: object) -> tuple[str, ...]:
    return ()


class Format(NamedTuple):
    """A kind of file. Recognising one must be cheap, so the rest is loaded only for a file that needs it."""

    name: str
    """Also the name of its folder in rules/."""
    handler: Callable[[], Handler[Any, Any]]
    claims_path: Callable[[str], bool]
    """Whether a file is of this format by its place."""
    claims_text: Callable[[str, str, str, Vocabulary], bool] = _never
    """Given a file's path, folded title and text, whether it is of this format."""
    surroundings: Callable[[str], Iterable[str]] = _no_folders
    """The folders that the checks of a file, or of any beside it, look into.

    Under `--since`, a change in one has the file checked again."""
    circumstances: Callable[[str], object] = _never
    """Whatever the findings of a file, or of any beside it, depend on that the workspace doesn't show, such as the day.

    The cache keeps findings only while this stays the same."""
    worth_opening: Callable[[str], bool] = _never
    """Whether a walk should ask `claims_text` about a file that is not Markdown."""
    config_key: str = ""
    """The key under which the configuration names further files of this format."""
    suffixes: tuple[str, ...] = ()
    """Those, besides Markdown's, of files that `claims_path` may claim."""
    kept_folders: Callable[[str, Sequence[str]], Iterable[str]] = _no_folders
    """Given a walk's start and the folders that it met, those to search even if git ignores them."""
