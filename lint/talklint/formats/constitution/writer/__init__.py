"""`talklint amend`: writing the next version, its log entry and `_latest.md`."""
