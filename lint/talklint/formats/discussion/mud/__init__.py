"""Wording that decides nothing."""
