"""The formats. Each is one folder, and one value that the engine is handed."""

from talklint.formats.constitution import CONSTITUTION
from talklint.formats.discussion import DISCUSSION
from talklint.formats.inbox import INBOX

FORMATS = (INBOX, CONSTITUTION, DISCUSSION)
