"""Say in a few words what some changes did, for undoing and for the offer to put them back."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from gefl.annotate.editing.actions import Saved
from gefl.annotate.editing.changes import (
    Change,
    ClassAdded,
    ClassDescribed,
    ClassMerged,
    ClassRemoved,
    ClassRenamed,
    DocumentLabelled,
    DocumentSkipped,
    LabelRemoved,
    Repeated,
    WordAdded,
    WordRemoved,
    WordSkipped,
)
from gefl.annotate.editing.history import subject_of


class Clause(NamedTuple):
    """A phrase in which the page fills each `{}` with a list of the user's own words or names."""

    template: str
    first: list[str]
    second: Sequence[str] = ()


def describe(changes: Sequence[Change], name_of: Callable[[str], str]) -> list[Clause]:
    """One clause for each run of like changes.

    Args:
        changes: The changes of one action.
        name_of: Gives a document's id from its key.
    """
    clauses = (_clause(change, name_of) for change in _without_implied(changes))
    runs = groupby(clauses, lambda clause: (clause.template, clause.second))
    return [
        Clause(template, [name for clause in run for name in clause.first], second)
        for (template, second), run in runs
    ]


def describe_lost(saved: Saved, name_of: Callable[[str], str]) -> list[Clause]:
    """Like `describe`. A class that the user did not add here is missed because it was used."""
    added = [c for c in saved.lost if isinstance(c, ClassAdded)]
    used = [c for c in added if subject_of(c) not in saved.history.standing]
    others = describe([change for change in saved.lost if change not in used], name_of)
    return [Clause("used the class {}", [change.name]) for change in used] + others


def _without_implied(changes: Sequence[Change]) -> list[Change]:
    """Merging or removing a class moves its words and description, which goes without saying."""
    emptied = {change.name for change in changes if isinstance(change, ClassMerged | ClassRemoved)}
    successors = {change.successor for change in changes if isinstance(change, ClassMerged)}
    moved = {
        change.keyword.word
        for change in changes
        if isinstance(change, WordRemoved) and change.keyword.label in emptied
    }

    def is_implied(change: Change) -> bool:
        if not (subject := subject_of(change)) or subject.part == "class":
            return False
        is_gained = subject.part == "description" or subject.word in moved
        return subject.label in emptied or (subject.label in successors and is_gained)

    return [change for change in changes if not is_implied(change)]


def _clause(change: Change, name_of: Callable[[str], str]) -> Clause:
    match change:
        case WordAdded(keyword):
            return Clause("saved {} as {}", [keyword.word], [keyword.label])
        case WordRemoved(keyword):
            return Clause("removed {} from {}", [keyword.word], [keyword.label])
        case WordSkipped(word):
            return Clause("skipped {}", [word])
        case Repeated(WordAdded(keyword)):
            return Clause("already had {} in {}", [keyword.word], [keyword.label])
        case Repeated(ClassAdded(name)):
            return Clause("already had the class {}", [name])
        case ClassAdded(name):
            return Clause("added the class {}", [name])
        case ClassRemoved(name):
            return Clause("removed the class {}, with its words and labels", [name])
        case ClassRenamed(name, successor):
            return Clause("renamed {} to {}", [name], [successor])
        case ClassMerged(name, successor):
            return Clause("merged {} into {}", [name], [successor])
        case ClassDescribed(name, text):
            return Clause("described {}" if text else "removed the description of {}", [name])
        case DocumentLabelled(key, classes, source):
            template = (
                "audited document {} as {}" if source == "audit" else "saved document {} as {}"
            )
            return Clause(template, [name_of(key)], list(classes) or ["no class"])
        case DocumentSkipped(key):
            return Clause("skipped document {}", [name_of(key)])
        case LabelRemoved(key):
            return Clause("removed the label of document {}", [name_of(key)])
    raise TypeError(change)
