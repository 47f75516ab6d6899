"""Errors that are the user's to fix."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class GeflError(ValueError):
    """A mistake in the input. Its message names the place, the cause and the remedy."""


class CorpusUnavailable(GeflError):
    """A corpus that users must supply themselves is not there."""


def did_you_mean(name: str, valid: Iterable[str]) -> str:
    """The remedy for a wrong name: the nearest valid one, else all of them."""
    names = sorted(valid)
    if nearest := get_close_matches(name, names, n=1):
        return f"Did you mean '{nearest[0]}'?"
    return f"Choose from: {', '.join(names)}."


def class_meant(name: str, classes: Sequence[str], origin: str) -> str:
    """The class that a user has named, in whatever letter case.

    Args:
        name: What the user wrote.
        classes: The classes to choose from.
        origin: What the error calls the model or file that has them.
    """
    for spelling in str, str.casefold:
        if found := [own for own in classes if spelling(own) == spelling(name)]:
            return found[0]
    raise GeflError(f"{origin} has no class '{name}'. {did_you_mean(name, classes)}")
