"""Judging what was said: who took part, what dodges the question, and what supports a claim."""
