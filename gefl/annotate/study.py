"""Study mode: section 5.4's protocol with a person. The log says how far it has come."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from fastapi import APIRouter, FastAPI
from pydantic import ValidationError

from gefl.annotate.collection import Collection
from gefl.annotate.editing.actions import typed_name
from gefl.annotate.protocol import STUDY_LENGTH, Item, Study, is_held_out
from gefl.annotate.server import Json, create_app
from gefl.supervision.answers import as_line
from gefl.supervision.lda import lda_candidates
from gefl.supervision.log import Answer, Header, Kind, Log, append_answer, read_log, start_log
from gefl.support.atomic import write_atomically
from gefl.support.cache import digest
from gefl.support.errors import GeflError
from gefl.support.locking import locked
from gefl.text.vocabulary import build_vocabulary


class StudySession:
    """One person's study, started or resumed.

    Args:
        collection: The documents.
        classes: Their classes. By default those of the documents' labels.
        annotator: Who takes the study.
        path: The log.
        length: How many words, and documents, to ask about. By default as the log has it, or 100.
    """

    def __init__(
        self,
        collection: Collection,
        classes: Sequence[str],
        annotator: str,
        path: Path,
        length: int | None = None,
    ) -> None:
        self._collection, self._path = collection, path
        self._pause_path = path.with_name(f".{path.name}.paused")
        names = list(dict.fromkeys(map(typed_name, classes or collection.label_names())))
        _check_classes(names, collection)
        header = Header(
            dataset=collection.name,
            documents_digest=collection.digest,
            classes=tuple(names),
            annotator=annotator,
            length=length,
        )
        with locked(path):
            if not path.exists():
                start_log(path, header.model_copy(update={"length": length or STUDY_LENGTH}))
                self._pause_path.unlink(missing_ok=True)
            log = read_log(path)
        _check_resumable(log.header, header, path)
        length = length or _length_of(log)
        vocabulary, counts = build_vocabulary(collection.documents.texts)
        self._study = Study.of(counts, vocabulary, lda_candidates(counts), length)
        self._totals = {
            "word": len(self._study.words),
            "document": min(length, int((~is_held_out(len(collection))).sum())),
        }

    def app(self) -> FastAPI:
        routes = APIRouter()
        routes.get("/state")(self.state)
        routes.post("/answers")(self.answer)
        routes.post("/pause")(self.pause)
        subject = digest(self._collection.digest, str(self._path.resolve()))
        return create_app("study.html", routes, subject)

    def state(self) -> Json:
        log = read_log(self._path)
        asked = self._study.next_item(log)
        return {
            "name": self._collection.name,
            "annotator": log.header.annotator,
            "classes": log.header.classes,
            "log": str(self._path),
            "asked": asked and self._question(asked),
            "word": self._progress(log, "word"),
            "document": self._progress(log, "document"),
        }

    def answer(self, answer: Answer) -> Json:
        with locked(self._path):
            log = read_log(self._path)
            if self._study.next_item(log) != (answer.kind, answer.item):
                raise GeflError("That one was already answered in another tab. Go on from here.")
            if answer.label not in (None, *log.header.classes):
                raise GeflError(f"'{answer.label}' is not a class of this study. Reload the page.")
            append_answer(self._path, answer)
            self._pause_path.unlink(missing_ok=True)
        return self.state()

    def pause(self, so_far: Answer) -> None:
        """Keep the time spent on the item in view, for whichever tab or server resumes."""
        with locked(self._path):
            asked = self._study.next_item(read_log(self._path))
            if asked == (so_far.kind, so_far.item) and so_far.seconds > self._seconds_on(asked):
                write_atomically(self._pause_path, as_line(so_far))

    def _seconds_on(self, asked: Item) -> float:
        with suppress(OSError, ValidationError):
            paused = Answer.model_validate_json(self._pause_path.read_bytes())
            return paused.seconds * (paused.item == asked.item)
        return 0

    def _question(self, asked: Item) -> Json:
        item = asked.item
        text = item if isinstance(item, str) else self._collection.documents.texts[item]
        return asked._asdict() | {"text": text, "seconds": self._seconds_on(asked)}

    def _progress(self, log: Log, kind: Kind) -> dict[str, float]:
        return {
            "total": self._totals[kind],
            "answered": len(log.of_kind(kind)),
            "labelled": len(log.labels(kind)),
            "seconds": log.seconds(kind),
        }


def default_log_path(collection: Collection, annotator: str) -> Path:
    """Where a study is saved without --log."""
    return Path("logs", quote(f"{Path(collection.name).stem}-{annotator}.jsonl", safe=""))


def _length_of(log: Log) -> int:
    """The study's length. An older log lacks it, but shows it once it has reached documents."""
    words, documents = len(log.of_kind("word")), len(log.of_kind("document"))
    return log.header.length or (max(words, documents) if documents else STUDY_LENGTH)


def _check_classes(classes: list[str], collection: Collection) -> None:
    """Refuse classes that could not be scored, before anyone spends time on them."""
    if len(classes) < 2:
        raise GeflError("A study needs two or more classes. Name them with --classes A,B.")
    if collection.documents.labels and set(classes) != set(names := collection.label_names()):
        raise GeflError(
            f"{collection.name}: a study is scored against its labels "
            f"({', '.join(names[:20])}), not {', '.join(classes)}. "
            "Leave out --classes and --words."
        )


def _check_resumable(found: Header, wanted: Header, path: Path) -> None:
    differences = {
        "of other documents": found.documents_digest != wanted.documents_digest,
        f"with the classes {', '.join(found.classes)}": set(found.classes) != set(wanted.classes),
        f"by '{found.annotator}'": found.annotator != wanted.annotator,
        "by a simulated annotator": found.simulated,
        f"of length {found.length}": len({found.length, wanted.length} - {None}) > 1,
    }
    for difference, applies in differences.items():
        if applies:
            raise GeflError(f"{path}: already holds a study {difference}. Choose another --log.")
