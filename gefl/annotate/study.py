"""Study mode: section 5.4's protocol with a person. The log is all the state there is."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter

from gefl.annotate.collection import Collection
from gefl.annotate.protocol import Item, Study, documents_digest, is_held_out
from gefl.supervision.lda import lda_candidates
from gefl.supervision.log import Answer, Header, Kind, Log, append_answer, read_log, start_log
from gefl.support.errors import GeflError
from gefl.support.locking import locked
from gefl.text.vocabulary import build_vocabulary


class StudySession:
    def __init__(
        self, collection: Collection, classes: list[str], annotator: str, path: Path, length: int
    ) -> None:
        self._collection, self._path = collection, path
        texts = collection.documents.texts
        _check_classes(classes, collection)
        header = Header(
            dataset=collection.name,
            documents_digest=documents_digest(texts),
            classes=tuple(classes),
            annotator=annotator,
        )
        with locked(path):
            if path.exists():
                _check_resumable(read_log(path).header, header, path)
            else:
                start_log(path, header)
        vocabulary, counts = build_vocabulary(texts)
        self._study = Study.of(counts, vocabulary, lda_candidates(counts), length)
        self._totals = {
            "word": len(self._study.words),
            "document": min(length, int((~is_held_out(len(texts))).sum())),
        }

    def state(self) -> dict[str, Any]:
        log = read_log(self._path)
        asked = self._study.next_item(log)
        return {
            "name": self._collection.name,
            "annotator": log.header.annotator,
            "classes": log.header.classes,
            "log": str(self._path),
            "asked": asked and asked._asdict() | {"text": self._text(asked)},
            "word": self._progress(log, "word"),
            "document": self._progress(log, "document"),
        }

    def answer(self, answer: Answer) -> dict[str, Any]:
        with locked(self._path):
            log = read_log(self._path)
            if self._study.next_item(log) != (answer.kind, answer.item):
                raise GeflError("That one was already answered in another tab. Go on from here.")
            if answer.label not in (None, *log.header.classes):
                raise GeflError(f"'{answer.label}' is not a class of this study. Reload the page.")
            append_answer(self._path, answer)
        return self.state()

    def routes(self) -> APIRouter:
        routes = APIRouter()
        routes.get("/state")(self.state)
        routes.post("/answers")(self.answer)
        return routes

    def _text(self, asked: Item) -> str:
        return asked.item if isinstance(asked.item, str) else self._collection.excerpt(asked.item)

    def _progress(self, log: Log, kind: Kind) -> dict[str, float]:
        return {
            "total": self._totals[kind],
            "answered": len(log.of_kind(kind)),
            "labelled": len(log.labels(kind)),
            "seconds": log.seconds(kind),
        }


def _check_classes(classes: list[str], collection: Collection) -> None:
    """Before anyone spends time on a log that could not be scored."""
    if len(classes) < 2:
        raise GeflError("A study needs two or more classes. Name them with --classes A,B.")
    if collection.label_names and set(classes) != set(collection.label_names):
        raise GeflError(
            f"{collection.name}: a study is scored against its labels "
            f"({', '.join(collection.label_names[:20])}), not {', '.join(classes)}. "
            "Leave out --classes and --words."
        )


def _check_resumable(found: Header, wanted: Header, path: Path) -> None:
    differences = {
        "of other documents": found.documents_digest != wanted.documents_digest,
        f"with the classes {', '.join(found.classes)}": set(found.classes) != set(wanted.classes),
        f"by '{found.annotator}'": found.annotator != wanted.annotator,
        "by a simulated annotator": found.simulated,
    }
    for difference, applies in differences.items():
        if applies:
            raise GeflError(f"{path}: already holds a study {difference}. Choose another --log.")
