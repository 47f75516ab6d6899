"""Carry out actions, undo them and redo them. Each is on disk before its call returns.

The words file alone says what the classes and keywords are. The answers file beside it holds the
skips, the labels of documents and the history for undoing. Both are read afresh under a lock for
every change, so tabs, servers and an editor all build on each other's work.
"""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from gefl.annotate.editing.actions import Action, Saved
from gefl.annotate.editing.answers_file import AnswersFile
from gefl.annotate.editing.changes import Change, ClassAdded, ClassRenamed, Entry, KeywordChange
from gefl.annotate.editing.draft import Draft
from gefl.annotate.editing.history import History
from gefl.annotate.editing.reconcile import certain_renamings, keywords_by_class, lost_changes
from gefl.annotate.editing.words_file import WordsFile
from gefl.supervision.words import Words
from gefl.support.atomic import write_together
from gefl.support.errors import GeflError
from gefl.support.locking import locked

_OUT_OF_STEP = "Another tab has changed something since. Check the last action, and try again."


class Store:
    """A words file and its answers file, which is named after it.

    Args:
        words_path: The words file, which need not exist yet.
    """

    def __init__(self, words_path: Path) -> None:
        self.words_path = words_path
        self._words_file = WordsFile(words_path)
        self._target = target = words_path.resolve()
        self._answers_path = target.with_name(f"{target.name}.answers.ndjson")
        self._version_1_path = target.with_suffix(".answers.ndjson")
        self._content, self._answers = b"", AnswersFile()
        self._last_read: tuple[Words, AnswersFile, Saved] | None = None

    def read(self) -> Saved:
        """What the files hold now. This writes nothing, and gives one object until they change."""
        with locked(self._target):
            return self._read()

    def add_classes(self, names: Sequence[str]) -> None:
        """Add the classes to start from. This is not an action, and cannot be undone."""
        with locked(self._target):
            saved = self._read()
            if new := [ClassAdded(name) for name in names if name not in saved.words.classes]:
                self._write(saved, new, saved.history.entries, saved.undone)

    def record(self, action: Action) -> None:
        """Carry out an action."""
        with locked(self._target):
            saved = self._read()
            if (entry := _new_entry(action.changes(saved))).changes:
                self._write(saved, entry.changes, [*saved.history.entries, entry], undone=())

    def accept_words_file(self) -> None:
        """Keep the words file as an editor left it, and stop offering what it has lost."""
        with locked(self._target):
            saved = self._read()
            if saved.lost:
                entry = _new_entry(_inverses(saved.lost), by_editor=True)
                self._write(saved, (), [*saved.history.entries, entry], saved.undone)

    def undo(self, entry_id: str) -> Entry:
        """Take back the last action, provided that it is the one that the user has in view."""
        with locked(self._target):
            saved = self._read()
            entries, last = list(saved.history.entries), saved.history.last_action
            if not last or last.id != entry_id:
                raise GeflError(_OUT_OF_STEP)
            del entries[position := entries.index(last)]
            last = _under_present_names(last, entries[position:])
            self._write(saved, _inverses(last.changes), entries, [*saved.undone, last])
            return last

    def redo(self, entry_id: str) -> Entry:
        """Carry out again the action that was undone last."""
        with locked(self._target):
            saved = self._read()
            if not saved.undone or saved.undone[-1].id != entry_id:
                raise GeflError(_OUT_OF_STEP)
            *undone, entry = saved.undone
            self._write(saved, entry.changes, [*saved.history.entries, entry], undone)
            return entry

    def _read(self) -> Saved:
        words, answers = self._words_file.read(), self._read_answers()
        last = self._last_read
        if not (last and last[0] is words and last[1] is answers):
            last = self._last_read = words, answers, _reconciled(words, answers)
        return last[2]

    def _read_answers(self) -> AnswersFile:
        """Until there is a file of version 2, one of version 1 is read. It is never altered."""
        is_older = self.words_path.exists() and not self._answers_path.exists()
        path = self._version_1_path if is_older else self._answers_path
        content = path.read_bytes() if path.exists() else b""
        if content != self._content:
            self._content, self._answers = content, AnswersFile.parse(content, str(path))
        # Version 1's name for the answers of `w.old` is version 2's name for those of `w`.
        return AnswersFile() if is_older and self._answers.version > 1 else self._answers

    def _write(
        self,
        saved: Saved,
        changes: Iterable[Change],
        entries: Sequence[Entry],
        undone: Sequence[Entry],
    ) -> None:
        """Apply `changes` to the words file, and write the answers file with it or not at all."""
        draft = Draft(saved.words)
        for change in changes:
            change.apply(draft)
        answers = AnswersFile(entries, undone, keywords_by_class(draft.words))
        files = {self._answers_path: answers.to_bytes()}
        if draft.edits:
            files[self.words_path] = self._words_file.edited(draft)
        write_together(files)
        self._content, self._answers = files[self._answers_path], answers


def _reconciled(words: Words, answers: AnswersFile) -> Saved:
    """An editor's renamings join the history here, and are written with the next action."""
    history, undone = History(answers.entries), answers.undone
    if renamings := list(certain_renamings(answers.keywords, history, words)):
        noticed = _new_entry(renamings, by_editor=True)
        history = History([*answers.entries, noticed])
        undone = [_under_present_names(entry, [noticed]) for entry in undone]
    return Saved(words, history, lost_changes(history, words), undone)


def _new_entry(changes: Iterable[Change], by_editor: bool = False) -> Entry:
    return Entry(uuid.uuid4().hex[:12], tuple(changes), by_editor)


def _inverses(changes: Sequence[Change]) -> list[Change]:
    """The changes that take these back. Keywords that were removed together keep their order."""
    runs = [list(run) for _, run in groupby(changes, _run_key)]
    return [change.inverse() for run in reversed(runs) for change in run]


def _run_key(change: Change) -> object:
    return type(change) if isinstance(change, KeywordChange) else change


def _under_present_names(entry: Entry, later: Iterable[Entry]) -> Entry:
    changes = entry.changes
    for renaming in (change for each in later for change in each.changes):
        if isinstance(renaming, ClassRenamed):
            changes = tuple(change.renamed(renaming.name, renaming.successor) for change in changes)
    return replace(entry, changes=changes)
