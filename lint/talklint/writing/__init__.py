"""Changing a file of any format: lock, save, refuse new faults, `--fix`."""
