"""The name under which api.py imports the handler's `to_data`."""

from talklint.formats.constitution.handler import HANDLER

constitution_data = HANDLER.to_data
