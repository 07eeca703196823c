"""What the checks of a constitution's files share."""

import os
from functools import cached_property

from talklint.engine.format import Context
from talklint.formats.constitution.folder import Folder, folder_of
from talklint.formats.constitution.model import AmendmentLog, Constitution, Entry
from talklint.formats.constitution.places import is_latest, version_of
from talklint.model.span import Located, first_line


class ConstitutionContext(Context[Constitution | AmendmentLog]):
    @cached_property
    def folder(self) -> Folder:
        return folder_of(self.path, self.workspace, self.vocabulary)

    @property
    def constitution(self) -> Constitution | None:
        """The document, if it has a text of its own: it is not the log, and not a link."""
        return self.document if isinstance(self.document, Constitution) and not self.document.link else None

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The document's entries, if it is the log."""
        return self.document.entries if isinstance(self.document, AmendmentLog) else ()

    @property
    def version(self) -> int | None:
        return version_of(self.path)

    @property
    def is_latest(self) -> bool:
        return is_latest(self.path)

    @property
    def number_before(self) -> int:
        """The version that the document follows, or 0. `_latest.md` follows the newest."""
        return self.folder.number_before(self.version) if self.version else self.folder.newest

    @property
    def top(self) -> Located:
        """Where a finding about the whole file goes."""
        title = self.constitution.title if self.constitution else None
        return title or first_line(self.document.text)

    @property
    def was_moved(self) -> bool:
        return self.earlier is not None and os.path.abspath(self.earlier.path) != os.path.abspath(self.path)

    @cached_property
    def earlier_folder(self) -> Folder | None:
        """Under `--since`, the folder that this `_latest.md` was in at that commit."""
        if self.earlier is None or not self.is_latest:
            return None
        return folder_of(self.earlier.path, self.earlier.workspace, self.vocabulary)

    def new_reason_count(self, earlier: Folder) -> int:
        """How many entries with a reason the log has gained."""
        return len(self.folder.reasons) - len(earlier.reasons)
