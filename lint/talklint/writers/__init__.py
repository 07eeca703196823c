"""The commands that change files. They emit only files that pass, and lose nothing."""
