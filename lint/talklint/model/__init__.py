"""The typed documents and findings.

They are named tuples: as immutable as frozen dataclasses, and seven times cheaper to define at start-up.
"""
