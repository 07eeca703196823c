"""Readers: from text to typed documents, and from those to the data that the schemas define."""
