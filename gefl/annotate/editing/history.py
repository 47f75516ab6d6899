"""What all the saved changes add up to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gefl.annotate.editing.changes import (
    Change,
    ClassAdded,
    ClassDescribed,
    ClassMerged,
    ClassRemoved,
    ClassRenamed,
    ClassReplaced,
    DocumentLabelled,
    DocumentSkipped,
    Entry,
    KeywordChange,
    LabelRemoved,
    WordRemoved,
    WordSkipped,
)

Answers = dict[str, DocumentLabelled]
"""The latest answer for each document, under the digest of its text."""


class Subject(NamedTuple):
    """The part of a words file that a change is about: a class, or its description or keyword."""

    label: str
    part: str = "class"
    word: str = ""


class History:
    """The result of replaying `entries`, with every class under its present name.

    Attributes:
        answers: The labels of documents, from reviewing and from the audit.
        standing: The page's last change to each part of the words file, which should still hold.
        dropped_classes: Classes that an editor removed, and that the user chose not to put back.
            Their labels are kept in case they return.
    """

    def __init__(self, entries: Sequence[Entry] = ()) -> None:
        self.entries = entries
        self.answers: Answers = {}
        self.standing: dict[Subject, Change] = {}
        self.dropped_classes: set[str] = set()
        self.skipped_words: set[str] = set()
        self.skipped_documents: set[str] = set()
        self.skipped_in_audit: set[str] = set()
        self._displaced: dict[str, list[tuple[DocumentLabelled, DocumentLabelled | None]]] = {}
        for entry in entries:
            for change in entry.changes:
                self._update_answers(change, entry.by_editor)
                self._update_standing(change, entry.by_editor)

    @property
    def last_action(self) -> Entry | None:
        """The entry that is next to be undone."""
        return next((entry for entry in reversed(self.entries) if not entry.by_editor), None)

    def _update_answers(self, change: Change, by_editor: bool) -> None:
        match change:
            case WordSkipped(word):
                self.skipped_words.add(word)
            case WordRemoved(keyword):
                self.skipped_words.add(keyword.word)
            case DocumentSkipped(key, in_audit):
                (self.skipped_in_audit if in_audit else self.skipped_documents).add(key)
            case DocumentLabelled(key, classes):
                self.answers[key] = change
                self.dropped_classes.difference_update(classes)
            case LabelRemoved(key) if key in self.answers and self.answers[key].source != "audit":
                del self.answers[key]
            case ClassRemoved(name) if by_editor:
                self.dropped_classes.add(name)
            case ClassRemoved(name):
                self._move_labels(name, None)
            case ClassReplaced(name, successor):
                self._move_labels(name, successor)
            case ClassAdded(name):
                # If the user keeps a copy of the file from before a merge, its labels go back too.
                displaced = self._displaced.pop(name, [])
                for before, after in displaced if by_editor else []:
                    if self.answers.get(before.key) is after:
                        self.answers[before.key] = before

    def _move_labels(self, old: str, new: str | None) -> None:
        """With no `new` class, a document that had only the `old` one is unlabelled again."""
        for key, before in list(self.answers.items()):
            if old not in before.classes:
                continue
            if new:
                self.answers[key] = before.renamed(old, new)
            elif others := tuple(name for name in before.classes if name != old):
                self.answers[key] = replace(before, classes=others)
            else:
                del self.answers[key]
            self._displaced.setdefault(old, []).append((before, self.answers.get(key)))

    def _update_standing(self, change: Change, by_editor: bool) -> None:
        if isinstance(change, ClassReplaced):
            self._rename_standing(change)
        if not (subject := subject_of(change)):
            return
        self.standing.pop(subject, None)
        if not by_editor:
            self.standing[subject] = change
            if isinstance(change, ClassRenamed):
                self.standing[Subject(change.successor)] = ClassAdded(change.successor)

    def _rename_standing(self, change: ClassReplaced) -> None:
        old, new = change.name, change.successor
        # What was said of an earlier class with the new name does not apply to this one.
        is_name_reused = isinstance(self.standing.get(Subject(new)), ClassRemoved | ClassReplaced)
        earlier, self.standing = self.standing, {}
        for subject, each in earlier.items():
            # A merge has moved the words by changes of their own.
            if isinstance(each, ClassReplaced) or not isinstance(change, ClassMerged):
                each = each.renamed(old, new)
            if not (is_name_reused and subject.label == new):
                self.standing[subject_of(each) or subject] = each


def subject_of(change: Change) -> Subject | None:
    """What a change is about, or None if it does not touch the words file."""
    match change:
        case KeywordChange(keyword):
            return Subject(keyword.label, "keyword", keyword.word)
        case ClassDescribed(name):
            return Subject(name, "description")
        case ClassAdded(name) | ClassRemoved(name) | ClassReplaced(name):
            return Subject(name)
    return None
