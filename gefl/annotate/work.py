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
from gefl.annotate.editing.history import History, Labels
from gefl.annotate.editing.store import Store
from gefl.annotate.live_audit import LiveAudit
from gefl.annotate.live_model import LiveModel, TrainingOptions
from gefl.annotate.overview import Overview
from gefl.annotate.review import Review, Selection
from gefl.annotate.server import Json, create_app
from gefl.annotate.word_queue import WordQueue
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import SEPARATOR
from gefl.support.cache import digest
from gefl.support.errors import GeflError


class WorkSession:
    """A words file, the documents, and a model that follows both.

    Args:
        collection: The documents.
        words_path: The words file to start or add to.
        classes: To add to it. With none in either, the documents' labels name them.
        options: How to train.
    """

    def __init__(
        self,
        collection: Collection,
        words_path: Path,
        classes: Sequence[str],
        options: TrainingOptions,
    ) -> None:
        threadpool_limits(1, "blas")  # its idle threads spin, and would hold up answers and refits
        self._collection, self._store = collection, Store(words_path)
        self._multi_label = options.multi_label
        if not (self._store.read().words.classes or classes):
            classes = collection.label_names(SEPARATOR if options.multi_label else None)
        self._model = LiveModel(collection, options)
        self._store.add_classes(list(map(typed_name, classes)))
        self._queue = WordQueue(self._model.counted)
        self._review = Review(collection, self._model.counted, options.multi_label)
        self._word = lru_cache(64)(self._review.word)
        self._audit = LiveAudit(collection, options.multi_label)
        self._model.start(
            lambda new: self._queue.learn_from(new.training, new.predictions.probabilities)
        )
        self._refresh()

    def app(self) -> FastAPI:
        routes = APIRouter()
        for read in (self.state, self.words, self.listing, self.excerpts, self.document):
            routes.get(f"/{read.__name__}")(read)
        routes.post("/actions")(self.act)
        routes.delete("/actions/{action_id}")(self.undo)
        routes.get("/files/{name}")(self.file)
        words_file = str(self._store.words_path.resolve())
        subject = digest(self._collection.digest, words_file, self._multi_label)
        return create_app("work.html", routes, subject)

    def state(self) -> Json:
        """All that every tab shows. It changes with an answer, an edit of the file or a refit."""
        words, history = saved = self._refresh()
        # Read in this order, a finished refit is never shown with the model before it.
        model = self._model
        is_embedding, is_refitting, overview = (
            model.is_embedding,
            model.is_refitting,
            model.overview,
        )
        word = self._queue.front([k.word for k in words.keywords], history.skipped["word"])
        return {
            "name": self._collection.name,
            "documents": len(self._collection),
            "words_file": str(self._store.words_path),
            "multi_label": self._multi_label,
            "classes": _classes(saved),
            "suggested": word and [self._word(word, words.language)],
            "labelled": len(self._usable(history.labels, saved)),
            "last_action": history.last_action,
            "lost": saved.lost,
            "is_refitting": is_refitting,
            "is_embedding": is_embedding,
            "model": overview and overview.shown,
            "audit": self._audit.state(overview, history),
            "warnings": [] if is_embedding else list(self._warnings(saved, overview)),
        }

    def words(self, text: str) -> list[Json]:
        """Typed words in context."""
        language = self._store.read().words.language
        return [self._word(word, language) for word in typed_names(text)]

    def listing(self, chosen: Annotated[Selection, Query()]) -> Json:
        return self._review.listing(chosen, self._model.overview, self._history())

    def excerpts(self, row: Annotated[list[int], Query()], search: str = "") -> list[Json]:
        overview, history = self._model.overview, self._history()
        return [self._review.excerpt(each, search, overview, history) for each in row]

    def document(self, row: int, blind: bool = False) -> Json:
        if blind:
            return self._review.unlabelled(row)
        return self._review.document(row, self._model.overview, self._history())

    def act(self, action: Annotated[Action, Body()]) -> Json:
        self._store.record(action)
        return self.state()

    def undo(self, action_id: str) -> Json:
        """The state, with the words or the document to ask about again."""
        undone = self._store.retract(action_id)
        state, language = self.state(), self._store.read().words.language
        if {change.kind for change in undone} == {"word"}:
            return state | {"again": {"words": [self._word(c.item, language) for c in undone]}}
        return state | {"again": {"row": self._collection.row_of.get(undone[0].item)}}

    def file(self, name: str) -> Response:
        """It is named by its address, so no user's text reaches a header."""
        documents, saved = self._collection.documents, self._refresh()
        match name:
            case "model.gefl":
                content = downloads.model_bytes(self._finished_model())
            case "predictions.csv":
                content = downloads.predictions_csv(self._finished_model(), documents)
            case "labelled.csv":
                content = downloads.labelled_csv(documents, self._training_labels(saved))
            case _:
                raise GeflError("There is no such file. Reload the page.")
        headers = {"Content-Disposition": "attachment"}
        return Response(content, headers=headers, media_type="application/octet-stream")

    def _refresh(self) -> Saved:
        """Also starts a refit if anything has changed, here or in an editor."""
        saved = self._store.read()
        self._model.request(saved.words, self._training_labels(saved))
        return saved

    def _history(self) -> History:
        return self._store.read().history

    def _finished_model(self) -> TextModel:
        return self._model.finished().model

    def _training_labels(self, saved: Saved) -> dict[int, str]:
        """Never those of the audit."""
        usable, row_of = self._usable(saved.history.labels, saved), self._collection.row_of
        return {
            row_of[key]: SEPARATOR.join(sorted(names))
            for key, names in usable.items()
            if key not in saved.history.audit
        }

    def _usable(self, labels: Labels, saved: Saved) -> Labels:
        """The others stay on file, for when their documents or classes come back."""
        classes = set(saved.words.classes)
        return {
            key: names
            for key, names in labels.items()
            if key in self._collection.row_of
            and classes.issuperset(names)
            and (self._multi_label or len(names) == 1)
        }

    def _warnings(self, saved: Saved, overview: Overview | None) -> Iterator[str]:
        if self._model.error:
            yield self._model.error
        if unused := len(saved.history.labels) - len(self._usable(saved.history.labels, saved)):
            yield (
                f"{unused:,} of your labels are unused: their document or class is gone"
                + ("." if self._multi_label else ", or they were given with --multi-label.")
            )
        yield from overview.warnings if overview else []


def _classes(saved: Saved) -> list[Json]:
    """In the file's order."""
    words = saved.words
    keywords: dict[str, list[Json]] = {name: [] for name in words.classes}
    for keyword in words.keywords:
        keywords[keyword.label].append({"word": keyword.word, "negative": keyword.negative})
    return [
        {"name": name, "description": words.descriptions.get(name, ""), "keywords": its}
        for name, its in keywords.items()
    ]
