"""Where documents are, and what the user has said about how to read them."""

from dataclasses import dataclass
from pathlib import Path

from gefl.support.errors import GeflError

STDIN = Path("-")


@dataclass(frozen=True)
class DocumentSource:
    """Whatever is left out is found from the file. Columns go by name, or by number from 1."""

    path: Path
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    label_column: str | None = None
    format: str | None = None
    """A key of `formats.READERS`."""
    has_header: bool | None = None
    """None: it has one, unless the first row looks like a document, which is an error."""
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise GeflError(
                f"No encoding is named '{self.encoding}'. Give a name such as utf-8 or cp1250."
            ) from error

    def __str__(self) -> str:
        return "standard input" if self.path == STDIN else str(self.path)
