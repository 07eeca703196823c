"""The reader of discussion records.

A record is scanned into lines, cut into sections by its titles, and each section is then read.
"""
