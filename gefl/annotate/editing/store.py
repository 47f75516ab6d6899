"""Carry out actions and take them back. Each is on disk before its call returns.

The words file alone says what the classes and keywords are. The answers file beside it holds the
skips, the labels of documents and the history for undoing. Both are read afresh under a lock for
every change, so tabs, servers and an editor all build on each other's work.
"""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from gefl.annotate.editing.actions import Action, Saved
from gefl.annotate.editing.history import Change, History, HistoryHeader, parse_history
from gefl.annotate.editing.words_file import Draft, WordsFile
from gefl.supervision.words import Words
from gefl.support.atomic import write_together
from gefl.support.errors import GeflError
from gefl.support.locking import locked


class Store:
    """A words file and its answers file, which is named after it.

    Args:
        words_path: The words file, which need not exist yet.
    """

    def __init__(self, words_path: Path) -> None:
        self.words_path = words_path
        self._words_file = WordsFile(words_path)
        target = words_path.resolve()
        self._path = target.with_name(f"{target.name}.answers.ndjson")
        self._version_1_path = target.with_suffix(".answers.ndjson")
        self._parsed = b"", History()

    def read(self) -> Saved:
        with locked(self.words_path):
            return self._read()

    def add_classes(self, names: Sequence[str]) -> None:
        """Those to start from, which are no action and cannot be undone."""
        with locked(self.words_path):
            saved, draft = self._read(), self._words_file.draft()
            for name in names:
                draft.add_class(name)
            if draft.words != saved.words:
                self._write(saved.history.changes, draft)

    def record(self, action: Action) -> None:
        with locked(self.words_path):
            saved, draft = self._read(), self._words_file.draft()
            changes = _as_one_action(action.changes(saved))
            for run in _runs(changes):
                _make(run, draft)
            self._write([*saved.history.changes, *changes], draft)

    def retract(self, action_id: str) -> list[Change]:
        """By id, so that undoing in one tab never takes back what another has just done."""
        with locked(self.words_path):
            changes, draft = self._read().history.changes, self._words_file.draft()
            steps = [at for at, change in enumerate(changes) if change.id == action_id]
            if not steps:
                raise GeflError("That was already undone in another tab.")
            earlier, later = changes[: steps[0]], changes[steps[-1] + 1 :]
            undone = [changes[at].after(later) for at in steps]
            for run in reversed(_runs(undone)):
                _make([change.inverse() for change in run], draft)
            self._write([*earlier, *later], draft)
            return undone

    def _read(self) -> Saved:
        words, history = self._words_file.read(), self._read_history()
        if renamings := _as_one_action(_renamings(history.header.classes, _spellings(words))):
            self._write([*history.changes, *renamings], self._words_file.draft())
            history = self._read_history()
        return Saved(words, history)

    def _read_history(self) -> History:
        """Version 1's file, which `w.v1` and `w.v2` shared, is built on and left as it is."""
        is_older = self.words_path.exists() and not self._path.exists()
        path = self._version_1_path if is_older else self._path
        content = path.read_bytes() if path.exists() else b""
        if content != self._parsed[0]:
            self._parsed = content, parse_history(content, str(path))
        history = self._parsed[1]
        return History() if is_older and history.header.version > 1 else history

    def _write(self, changes: Sequence[Change], draft: Draft) -> None:
        history = History(HistoryHeader(classes=_spellings(draft.words)), changes)
        files = {self._path: history.to_bytes()}
        if (content := draft.content()) is not None:
            files[self.words_path] = content
        write_together(files)
        self._parsed = files[self._path], history


def _as_one_action(changes: Iterable[Change]) -> list[Change]:
    action_id = uuid.uuid4().hex[:12]
    return [change.model_copy(update={"id": action_id}) for change in changes]


def _runs(changes: Iterable[Change]) -> list[list[Change]]:
    """The changes that reach the words file. Words of one kind in a row go together."""
    made = (change for change in changes if not change.effect)
    runs = groupby(made, lambda change: change.kind if change.kind.endswith("word") else change)
    return [list(run) for _, run in runs]


def _make(run: Sequence[Change], draft: Draft) -> None:
    match (change := run[0]).kind:
        case "word" if change.label:
            draft.add_keywords(each.keyword for each in run)
        case "removed word" if change.label:
            draft.remove_keywords(each.keyword for each in run)
        case "class":
            draft.add_class(change.item, **change.details or {})
        case "removed class" | "merged class":
            draft.remove_class(change.item)
        case "renamed class":
            draft.rename_class(change.item, str(change.label))
        case "description":
            draft.describe(str(change.label), change.item)


def _spellings(words: Words) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {name: [] for name in words.classes}
    for keyword in words.keywords:
        spellings[keyword.label].append(keyword.word)
    return spellings


def _renamings(before: Mapping[str, list[str]], now: Mapping[str, list[str]]) -> Iterator[Change]:
    """The classes that an editor has renamed or merged, known by where their words went."""
    gone, new = [n for n in before if n not in now], [n for n in now if n not in before]
    for name in gone if now else []:
        own = set(before[name])
        gained = {other: len(own & {*now[other]} - {*before.get(other, ())}) for other in now}
        heir = max(gained, key=gained.__getitem__)
        if gained[heir] > (0 if heir in new else len(own) / 2):
            yield Change(kind="renamed class", item=name, label=heir, effect="noticed")
        elif len(gone) == len(new) == 1 and not own and not now[new[0]]:
            yield Change(kind="renamed class", item=name, label=new[0], effect="noticed")
