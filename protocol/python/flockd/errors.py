class FlockdError(Exception):
    """The base of this package's errors."""


class CommandError(FlockdError, ValueError):
    """A command was refused, and nothing has changed. `code` is a fixed word for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class DaemonError(FlockdError, ConnectionError):
    """The daemon did not start, cannot be reached, or went away."""
