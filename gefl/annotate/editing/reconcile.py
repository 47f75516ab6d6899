"""Compare what the page saved with the words file, which an editor may have changed since.

There is one rule. Whatever the page saved and the file no longer holds is offered back, and the
labels of documents move to another class only when that is certain.
"""

from collections.abc import Iterator, Mapping

from gefl.annotate.editing.changes import (
    Change,
    ClassAdded,
    ClassDescribed,
    ClassRemoved,
    ClassRenamed,
    ClassReplaced,
    WordAdded,
    WordRemoved,
)
from gefl.annotate.editing.class_changes import describing, merging, removing
from gefl.annotate.editing.draft import Draft
from gefl.annotate.editing.history import History, subject_of
from gefl.supervision.words import Words


def lost_changes(history: History, words: Words) -> list[Change]:
    """The changes that would make `words` hold again all that the page saved, in order."""
    draft, lost = Draft(words), []
    labelled = dict.fromkeys(name for each in history.answers.values() for name in each.classes)
    needed = [ClassAdded(name) for name in labelled if name not in history.dropped_classes]
    for saved in sorted([*history.standing.values(), *needed], key=_stage):
        for change in _restoring(saved, draft):
            change.apply(draft)
            lost.append(change)
    return lost


def certain_renamings(
    before: Mapping[str, list[str]], history: History, words: Words
) -> Iterator[ClassRenamed]:
    """The classes that an editor has certainly renamed, or merged into another.

    That is so if a class is gone and just one other has gained all of its keywords. It is not so
    if that other class has got back something that the page removed, as in an outdated copy.

    Args:
        before: Each class's keywords when the page last saved.
        history: What the page has saved.
        words: What the file holds now.
    """
    now = keywords_by_class(words)
    if not (gone := [name for name, keywords in before.items() if keywords and name not in now]):
        return
    outdated = {
        subject.label
        for change in lost_changes(history, words)
        if isinstance(change, WordRemoved | ClassRemoved | ClassReplaced)
        and (subject := subject_of(change))
    }
    for name in gone:
        moved = set(before[name])
        successors = [
            other
            for other, keywords in now.items()
            if moved.issubset(keywords) and not moved.issubset(before.get(other, ()))
        ]
        if len(successors) == 1 and successors[0] not in outdated:
            yield ClassRenamed(name, successors[0])


def keywords_by_class(words: Words) -> dict[str, list[str]]:
    """Every class, with its keywords as they are spelled."""
    spellings: dict[str, list[str]] = {name: [] for name in words.classes}
    for keyword in words.keywords:
        spellings[keyword.label].append(keyword.word)
    return spellings


def _stage(change: Change) -> int:
    """Classes must have their present names before their contents are compared."""
    if isinstance(change, ClassRenamed):
        return 0
    return 2 if isinstance(change, ClassRemoved | ClassReplaced) else 1


def _restoring(saved: Change, draft: Draft) -> Iterator[Change]:
    """What makes one saved change hold again. The caller applies each before asking for more."""
    match saved:
        case ClassAdded(name):
            yield from _ensuring_class(draft, name)
        case WordAdded(keyword) if not draft.listed_as(keyword):
            yield from _ensuring_class(draft, keyword.label)
            yield saved
        case WordRemoved(keyword) if keyword.label in draft.classes:
            yield from map(WordRemoved, draft.listed_as(keyword))
        case ClassDescribed(name, text):
            yield from _ensuring_class(draft, name) if text else ()
            yield from describing(draft, name, text)
        case ClassRemoved(name) if name in draft.classes:
            yield from removing(draft, name)
        case ClassReplaced(name, successor) if name in draft.classes:
            if successor in draft.classes:
                yield from merging(draft, name, successor, draft.description_of(name))
            else:
                yield ClassRenamed(name, successor)


def _ensuring_class(draft: Draft, name: str) -> list[Change]:
    return [] if name in draft.classes else [ClassAdded(name)]
