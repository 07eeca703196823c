"""The name by which api.py still imports this."""

from talklint.formats.inbox.model import inbox_data

__all__ = ["inbox_data"]
