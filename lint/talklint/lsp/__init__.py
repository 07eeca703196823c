"""The language server: the engine's findings, fixes and rule pages, for an editor's buffers."""
