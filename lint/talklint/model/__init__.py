"""What every part shares: spans, findings, rules and errors.

The types are named tuples: as immutable as frozen dataclasses, and quicker to define at start-up.
"""
