"""Record and take back answers. Each is on disk before its call returns.

The words file alone says what the classes and keywords are. The answers file beside it holds the
skips, the labels of documents and the history for undoing. Both are read afresh under a lock for
every change, so tabs, servers and an editor all build on each other's work.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from gefl.supervision.editing.answers import WorkAnswer
from gefl.supervision.editing.words_file import WordsFile
from gefl.supervision.words import Keyword, Words
from gefl.support.atomic import write_atomically, write_together
from gefl.support.errors import GeflError
from gefl.support.locking import locked


class Saved(NamedTuple):
    words: Words
    answers: list[WorkAnswer]

    def of_kind(self, kind: str) -> list[WorkAnswer]:
        return [answer for answer in self.answers if answer.kind == kind]


class Store:
    def __init__(self, words_path: Path) -> None:
        self.words_path = words_path
        self._words_file = WordsFile(words_path)
        self._answers_path = words_path.resolve().with_suffix(".answers.ndjson")

    def read(self) -> Saved:
        with locked(self.words_path):
            return self._read()

    def add_classes(self, names: Sequence[str]) -> None:
        """Those to start from, which are no answers and cannot be undone."""
        with locked(self.words_path):
            for name in names:
                if name not in self._words_file.read().classes:
                    write_atomically(self.words_path, self._words_file.with_class(name))

    def record(self, answer: WorkAnswer) -> None:
        with locked(self.words_path):
            saved = self._read()
            if answer.label not in (None, *saved.words.classes):
                raise GeflError(f"{self.words_path} has no class '{answer.label}'. Add it first.")
            if _is_news(answer, saved):
                self._write([*saved.answers, answer], self._words_after(answer, undoing=False))

    def retract(self, answer_id: str) -> WorkAnswer:
        """By id, so that undoing in one tab never takes back what another has just added."""
        with locked(self.words_path):
            saved = self._read()
            answer = next((each for each in saved.answers if each.id == answer_id), None)
            if answer is None:
                raise GeflError("That answer was already undone in another tab.")
            if answer.kind == "class" and any(k.label == answer.item for k in saved.words.keywords):
                raise GeflError(f"The class '{answer.item}' has words. Remove them first.")
            others = [each for each in saved.answers if each is not answer]
            is_orphan = answer.label not in (None, *saved.words.classes)
            self._write(others, None if is_orphan else self._words_after(answer, undoing=True))
            return answer

    def _words_after(self, answer: WorkAnswer, undoing: bool) -> bytes | None:
        file = self._words_file
        if answer.kind == "class":
            return (file.without_class if undoing else file.with_class)(answer.item)
        if answer.kind == "document" or answer.label is None:
            return None
        adds = (answer.kind == "word") != undoing
        return (file.with_word if adds else file.without_word)(answer.item, answer.label)

    def _read(self) -> Saved:
        path, answers = self._answers_path, []
        for number, line in enumerate(path.read_bytes().splitlines() if path.exists() else [], 1):
            try:
                answers += [WorkAnswer.model_validate_json(line)] if line.strip() else []
            except ValidationError as error:
                raise GeflError(f"{path}, line {number}: not an answer. Remove it.") from error
        return Saved(self._words_file.read(), answers)

    def _write(self, answers: Sequence[WorkAnswer], words: bytes | None) -> None:
        history = "".join(f"{answer.model_dump_json()}\n" for answer in answers)
        files: dict[Path, str | bytes] = {self._answers_path: history}
        write_together(files if words is None else files | {self.words_path: words})


def _is_news(answer: WorkAnswer, saved: Saved) -> bool:
    """False for what is already so. Contradicting an earlier answer is an error."""
    if answer.kind == "class":
        return answer.item not in saved.words.classes
    if answer.label is None:
        return True
    if answer.kind == "document":
        given = {each.label for each in saved.of_kind("document") if each.item == answer.item}
        if rivals := [c for c in saved.words.classes if c in given and c != answer.label]:
            raise GeflError(f"That document is labelled '{rivals[0]}'. Remove that label first.")
        return answer.label not in given
    said = [k for k in saved.words.keywords if (k.word, k.label) == (answer.item, answer.label)]
    if answer.kind == "removed word":
        return Keyword(answer.item, answer.label) in said
    if any(keyword.negative for keyword in said):
        raise GeflError(f"{saved.words.origin} lists '{answer.item}' against '{answer.label}'.")
    return not said
