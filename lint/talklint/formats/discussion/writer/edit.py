"""Old names. Import them from `review` and `record_text`."""

from talklint.formats.discussion.writer.record_text import language_of
from talklint.formats.discussion.writer.review import Saved

__all__ = ["Saved", "language_of"]
