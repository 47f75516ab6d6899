"""The changes that it takes to describe, remove or merge a class, given its present contents."""

from collections.abc import Iterator

from gefl.annotate.editing.changes import (
    Change,
    ClassDescribed,
    ClassMerged,
    ClassRemoved,
    WordAdded,
    WordRemoved,
)
from gefl.annotate.editing.draft import Draft


def describing(draft: Draft, name: str, text: str) -> list[Change]:
    """No change if the class has that description already."""
    if " ".join(text.split()) == draft.description_of(name):
        return []
    return [ClassDescribed(name, text, draft.descriptions.get(name, ""))]


def removing(draft: Draft, name: str) -> list[Change]:
    """Each word is removed by a change of its own, so that undoing brings it back."""
    removal = ClassRemoved(name, draft.classes.index(name), draft.shares.get(name))
    return [*_emptying(draft, name), removal]


def merging(draft: Draft, name: str, successor: str, description: str) -> list[Change]:
    """The successor gains the words of the class `name`, and its `description`."""
    present = {keyword.word for keyword in draft.keywords_of(successor)}
    moved = [keyword for keyword in draft.keywords_of(name) if keyword.word not in present]
    both = dict.fromkeys(filter(None, [draft.description_of(successor), description]))
    return [
        *_emptying(draft, name),
        *(WordAdded(keyword._replace(label=successor)) for keyword in moved),
        *describing(draft, successor, "; ".join(both)),
        ClassMerged(name, successor, draft.classes.index(name)),
    ]


def _emptying(draft: Draft, name: str) -> Iterator[Change]:
    yield from map(WordRemoved, draft.keywords_of(name))
    yield from describing(draft, name, "")
