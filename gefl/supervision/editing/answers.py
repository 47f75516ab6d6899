"""What can be answered in work mode."""

import unicodedata
import uuid
from typing import Literal

from pydantic import BaseModel, Field

from gefl.support.errors import GeflError

_MAX_CHARACTERS = 200


class WorkAnswer(BaseModel, frozen=True):
    kind: Literal["word", "removed word", "class", "document"]
    item: str
    """The word, the class's name, or a digest of the document's text."""
    label: str | None = None
    """None skips the word or document."""
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])


def typed_name(text: str) -> str:
    """A word, phrase or class name on one line."""
    name = " ".join(text.split())
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise GeflError(f"{name!r} holds a control character. Type it again.")
    if not 0 < len(name) <= _MAX_CHARACTERS:
        raise GeflError(f"A word or class name needs 1 to {_MAX_CHARACTERS} characters.")
    return name
