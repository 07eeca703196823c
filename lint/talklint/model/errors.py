"""What stops a file from being read."""


class Unreadable(Exception):
    """`cause` is a case of the `unreadable-file` rule."""

    def __init__(self, cause: str, detail: object = "", line: int = 1) -> None:
        super().__init__(cause, detail, line)
        self.cause = cause
        self.detail = detail
        self.line = line
