"""From a record's text to its typed document."""
