"""An old name."""

from talklint.formats.discussion.mud.phrases import Wording as Wording
from talklint.formats.discussion.mud.phrases import read_wording as read_wording
