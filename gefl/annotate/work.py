"""Work mode: what is saved, what to ask next and what the model makes of it, over HTTP."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, FastAPI, Query, Response
from threadpoolctl import threadpool_limits

from gefl.annotate import downloads
from gefl.annotate.collection import Collection
from gefl.annotate.editing.actions import Action, Saved, typed_name, typed_names
from gefl.annotate.editing.changes import (
    DocumentLabelled,
    DocumentSkipped,
    Entry,
    Repeated,
    WordAdded,
    WordSkipped,
)
from gefl.annotate.editing.store import Store
from gefl.annotate.given_labels import GivenLabels
from gefl.annotate.live_audit import LiveAudit
from gefl.annotate.live_model import LiveModel, TrainingOptions
from gefl.annotate.overview import Overview
from gefl.annotate.review import Review, Selection
from gefl.annotate.server import Json, create_app
from gefl.annotate.topic_groups import TopicGroups
from gefl.annotate.word_queue import WordQueue
from gefl.annotate.wording import describe, describe_lost
from gefl.encoder.choice import NO_ENCODER
from gefl.model.topics import rows_to_group
from gefl.supervision.knowledge import SEPARATOR
from gefl.support.cache import digest
from gefl.support.errors import GeflError
from gefl.support.spreadsheet import TableFormat


class WorkSession:
    """A words file, the documents, and a model that follows both.

    Args:
        collection: The documents.
        words_path: The words file to start or add to.
        classes: Classes to add to it. If it then has none, the documents' labels name them.
        options: How to train.
    """

    def __init__(
        self,
        collection: Collection,
        words_path: Path,
        classes: Sequence[str],
        options: TrainingOptions,
    ) -> None:
        threadpool_limits(1, "blas")  # Its idle threads spin, and would hold up answers and refits.
        self._collection, self._store = collection, Store(words_path)
        self._multi_label = options.multi_label
        if not (self._store.read().words.classes or classes):
            classes = collection.label_names(SEPARATOR if options.multi_label else None)
        self._model = LiveModel(collection, options)
        self._store.add_classes(list(map(typed_name, classes)))
        self._queue = WordQueue(self._model.counted)
        self._review = Review(collection, self._model.counted, options.multi_label)
        self._word = lru_cache(64)(self._review.word)
        self._labels_in = lru_cache(1)(lambda s: GivenLabels(s, collection, options.multi_label))
        self._language = lru_cache(1)(self._find_language)
        self._topics = TopicGroups(self._model)
        self._audit = LiveAudit(collection, options.multi_label)
        self._model.start(
            lambda new: self._queue.learn_from(new.training, new.predictions.probabilities)
        )
        self._refresh()

    def app(self) -> FastAPI:
        routes = APIRouter()
        reads = self.state, self.words, self.topics, self.listing, self.excerpts, self.document
        for read in reads:
            routes.get(f"/{read.__name__}")(read)
        routes.post("/actions")(self.act)
        routes.post("/undo")(self.undo)
        routes.post("/redo")(self.redo)
        routes.post("/accept")(self.accept)
        routes.get("/files/{name}")(self.file)
        words_file = str(self._store.words_path.resolve())
        subject = digest(self._collection.digest, words_file, self._multi_label)
        return create_app("work.html", routes, subject)

    def state(self) -> Json:
        """All that every tab shows. It changes with an answer, an edit of the file or a refit."""
        saved, given = self._refresh()
        words, history = saved.words, saved.history
        # Reading these before the overview keeps an old model from being shown as up to date.
        is_embedding, is_refitting = self._model.is_embedding, self._model.is_refitting
        overview = self._model.overview
        audit = self._audit.state(overview, given)
        word = self._queue.front([k.word for k in words.keywords], history.skipped_words)
        return {
            "name": self._collection.name,
            "documents": len(self._collection),
            "languages": str(self._model.counted.corpus.languages),
            "has_encoder": is_embedding or self._model.encoder != NO_ENCODER,
            "words_file": str(self._store.words_path),
            "multi_label": self._multi_label,
            "classes": _classes(saved),
            "suggested": word and [self._word(word, self._language(saved))],
            "labelled": len(given.usable),
            "last_action": self._action(history.last_action),
            "undone": self._action(saved.undone[-1] if saved.undone else None),
            "lost": describe_lost(saved, self._collection.id_of),
            "is_refitting": is_refitting,
            "is_embedding": is_embedding,
            "model": overview and overview.shown,
            "audit": audit,
            "warnings": [] if is_embedding else list(self._warnings(given, overview, audit)),
        }

    def words(self, text: str) -> list[Json]:
        """Typed words in context."""
        language = self._language(self._store.read())
        return [self._word(word, language) for word in typed_names(text)]

    def topics(self, label: str = "") -> Json:
        """Groups among the documents of one class, or among all. This takes a few seconds."""
        saved, given = self._refresh()
        within = Selection(among="class", label=label)
        overview = self._model.overview
        rows = self._review.rows_among(within, overview, given) if label else None
        if rows is not None and overview:
            texts = overview.training.counted.corpus.texts
            rows = rows_to_group(overview.training.model, label, texts, rows, overview.confidence)
        return self._topics.of(rows, {keyword.word for keyword in saved.words.keywords})

    def listing(self, chosen: Annotated[Selection, Query()]) -> Json:
        return self._review.listing(chosen, self._model.overview, self._given())

    def excerpts(self, row: Annotated[list[int], Query()], search: str = "") -> list[Json]:
        overview, given = self._model.overview, self._given()
        return [self._review.excerpt(each, search, overview, given) for each in row]

    def document(self, row: int, search: str = "", blind: bool = False) -> Json:
        if blind:
            return self._review.unlabelled(row)
        return self._review.document(row, search, self._model.overview, self._given())

    def act(self, action: Annotated[Action, Body()]) -> Json:
        self._store.record(action)
        return self.state()

    def undo(self, entry_id: Annotated[str, Body()]) -> Json:
        """The state, with the words or the document to ask about again."""
        again = self._question(self._store.undo(entry_id))
        return self.state() | {"again": again}

    def redo(self, entry_id: Annotated[str, Body()]) -> Json:
        """The state, with the words or the document that are answered once more."""
        answered = self._question(self._store.redo(entry_id))
        return self.state() | {"answered": answered}

    def accept(self) -> Json:
        """Keep the words file as an editor left it."""
        self._store.accept_words_file()
        return self.state()

    def file(self, name: str) -> Response:
        """A download. Its address names it, so that no user's text reaches a header."""
        documents, (_, given) = self._collection.documents, self._refresh()
        table_format: TableFormat = "xlsx" if name.endswith(".xlsx") else "csv"
        match name:
            case "model.gefl":
                content = downloads.model_file(self._model.finished().training.model)
            case "summary.html":
                overview = self._model.finished()
                model, audited = overview.training.model, self._audit.findings(overview, given)
                content = downloads.summary_file(model, self._collection, *audited)
            case "predictions.csv" | "predictions.xlsx":
                model = self._model.finished().training.model
                content = downloads.predictions_table(model, documents, given, table_format)
            case "labelled.csv" | "labelled.xlsx":
                content = downloads.labelled_table(documents, given, table_format)
            case _:
                raise GeflError("There is no such file. Reload the page.")
        headers = {"Content-Disposition": "attachment"}
        return Response(content, headers=headers, media_type="application/octet-stream")

    def _refresh(self) -> tuple[Saved, GivenLabels]:
        """Read what is saved, and start a refit if it has changed, here or in an editor."""
        given = self._labels_in(saved := self._store.read())
        self._model.request(saved.words, given.training, given.sampled)
        return saved, given

    def _find_language(self, saved: Saved) -> str:
        """The language whose inflections a keyword covers, as training decides it."""
        return self._model.counted.corpus.with_language(saved.words).language

    def _given(self) -> GivenLabels:
        return self._labels_in(self._store.read())

    def _action(self, entry: Entry | None) -> Json | None:
        if not entry:
            return None
        return {"id": entry.id, "clauses": describe(entry.changes, self._collection.id_of)}

    def _question(self, entry: Entry) -> Json:
        """The words or the document that an action answered. It is empty for other actions."""
        words, language = [], self._language(self._store.read())
        for change in entry.changes:
            match change:
                case DocumentLabelled(key, source=source):
                    return {"row": self._collection.row_of.get(key), "in_audit": source == "audit"}
                case DocumentSkipped(key, in_audit):
                    return {"row": self._collection.row_of.get(key), "in_audit": in_audit}
                case WordAdded(keyword) | Repeated(WordAdded(keyword)):
                    words.append(keyword.word)
                case WordSkipped(word):
                    words.append(word)
                case _:
                    return {}
        return {"words": [self._word(word, language) for word in words]}

    def _warnings(
        self, given: GivenLabels, overview: Overview | None, audit: Json
    ) -> Iterator[str]:
        if self._model.error:
            yield self._model.error
        if unused := len(given.history.answers) - len(given.usable):
            yield (
                f"Labels that are kept but not used: {unused:,}. Their document or class is gone"
                + ("." if self._multi_label else ", or they were given with --multi-label.")
            )
        if overview:
            if not audit["report"]:  # A measured accuracy takes the place of guesses at it.
                yield from overview.alarms
            yield from overview.warnings


def _classes(saved: Saved) -> list[Json]:
    """The classes with their descriptions and keywords, in the file's order."""
    words = saved.words
    keywords: dict[str, list[Json]] = {name: [] for name in words.classes}
    for keyword in words.keywords:
        keywords[keyword.label].append({"word": keyword.word, "negative": keyword.negative})
    return [
        {"name": name, "description": words.descriptions.get(name, ""), "keywords": listed}
        for name, listed in keywords.items()
    ]
