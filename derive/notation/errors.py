"""The one error of the reader."""


class ReadError(ValueError):
    """Text that is not mathematics derive can read. `position` is an offset into `text`."""

    def __init__(self, message: str, position: int = 0, text: str = "") -> None:
        super().__init__(message, position, text)
        self.message, self.position, self.text = message, position, text

    def __str__(self) -> str:
        return f"{self.message} (at character {self.position + 1})"


class LimitError(ReadError):
    """The text is too long, too deep or too tangled. No other reading is tried after this."""
