"""Work mode's state: what is saved, what to ask next and what the model makes of it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from gefl.annotate.collection import Collection
from gefl.annotate.models import Models, Taught
from gefl.annotate.overview import Overview
from gefl.annotate.preview import PREVIEW_METHOD
from gefl.annotate.protocol import documents_digest
from gefl.annotate.snippets import snippets
from gefl.annotate.term_index import TermIndex
from gefl.annotate.word_queue import WordQueue
from gefl.supervision.editing.answers import WorkAnswer, typed_name
from gefl.supervision.editing.store import Saved, Store
from gefl.supervision.missing_words import near_spellings
from gefl.supervision.words import Keyword
from gefl.support.errors import GeflError
from gefl.text.tokens import normalise

Json = dict[str, Any]

_LISTED = 12
_EXCERPT = 220


class WorkSession:
    def __init__(self, collection: Collection, store: Store, method: str) -> None:
        self.collection, self.store = collection, store
        texts = collection.documents.texts
        # Labels follow a document's text, so they survive sorting the file or adding to it.
        self._keys = [documents_digest([text])[:16] for text in texts]
        self._row_of = dict(zip(self._keys[::-1], range(len(texts))[::-1], strict=True))
        self._random_order = np.random.default_rng(0).permutation(len(texts))
        self._index = TermIndex(texts)
        self._queue = WordQueue(self._index.counted)
        self.models = Models(collection, self._index, self._queue, method)

    def taught(self, saved: Saved | None = None) -> Taught:
        saved = saved or self.store.read()
        return Taught(saved.words, {row: str(a.label) for row, a in self._labelled(saved).items()})

    def state(self) -> Json:
        """Also starts a refit if anything has changed, here or in an editor."""
        saved = self.store.read()
        taught = self.taught(saved)
        term = self._queue.front(_answered_terms(saved))
        word = term and self.word(term)
        self.models.refitter.request(taught)
        is_refitting = self.models.refitter.is_busy
        overview = self.models.overview(taught)
        unanswered = list(islice(self._unanswered(saved, overview), _LISTED))
        return {
            "name": self.collection.name,
            "documents": len(self._keys),
            "words_file": str(self.store.words_path),
            "methods": {"preview": PREVIEW_METHOD, "full": self.models.method},
            "classes": _classes(saved),
            "word": word,
            "document": self.document(unanswered[0]) if unanswered else None,
            "last_answer": saved.answers[-1] if saved.answers else None,
            "is_refitting": is_refitting,
            "warnings": list(self._warnings(saved, overview)),
            "model": overview and overview.shown,
            "least_certain": overview and self._listed(unanswered, overview),
            # Always the same ones, so that their labels can be watched as they change.
            "samples": self._listed(self._random_order[:_LISTED].tolist(), overview),
            "labelled": [
                self._excerpt(row) | {"label": answer.label, "id": answer.id}
                for row, answer in reversed(self._labelled(saved).items())
            ],
        }

    def word(self, text: str) -> Json:
        (term,) = normalise([word := typed_name(text)])
        if not term:
            raise GeflError(f"'{word}' has no letters or digits to look for.")
        rows = self._index.rows_with(term)
        return {
            "kind": "word",
            "item": word,
            "documents": len(rows),
            "snippets": snippets(term, self.collection.documents.texts, rows),
            "near": [] if len(rows) else near_spellings(term, self._index.counted.vocabulary),
        }

    def document(self, row: int) -> Json:
        if not 0 <= row < len(self._keys):
            raise GeflError(f"There is no document {row}. Reload the page.")
        name, text = self.collection.documents.ids[row], self.collection.excerpt(row)
        return {"kind": "document", "item": self._keys[row], "name": name, "text": text}

    def answer(self, answer: WorkAnswer) -> Json:
        if answer.kind in ("word", "class"):
            answer = answer.model_copy(update={"item": typed_name(answer.item)})
        self.store.record(answer)
        return self.state()

    def undo(self, answer_id: str) -> Json:
        """The state, with the word or document to ask about again."""
        answer, again = self.store.retract(answer_id), None
        if answer.kind == "word":
            again = self.word(answer.item)
        elif answer.kind == "document" and answer.item in self._row_of:
            again = self.document(self._row_of[answer.item])
        return self.state() | {"again": again}

    def _listed(self, rows: list[int], overview: Overview | None) -> list[Json]:
        return [self._excerpt(row) | (overview.verdict(row) if overview else {}) for row in rows]

    def _excerpt(self, row: int) -> Json:
        return {"row": row, "text": self.collection.excerpt(row, _EXCERPT)}

    def _warnings(self, saved: Saved, overview: Overview | None) -> Iterator[str]:
        if error := self.models.refitter.error:
            yield error
        given = {answer.item for answer in saved.of_kind("document") if answer.label}
        if unused := len(given) - len(self._labelled(saved)):
            yield f"Unused, since their document or class is gone: {unused:,} of your labels."
        yield from overview.warnings if overview else []

    def _labelled(self, saved: Saved) -> dict[int, WorkAnswer]:
        """Labels of absent documents or classes stay on file, for when they come back."""
        return {
            self._row_of[answer.item]: answer
            for answer in saved.of_kind("document")
            if answer.item in self._row_of and answer.label in saved.words.classes
        }

    def _unanswered(self, saved: Saved, overview: Overview | None) -> Iterator[int]:
        """Each text once, the least certain first."""
        seen = {answer.item for answer in saved.of_kind("document")}
        rows: Iterable[int] = overview.least_certain if overview else self._random_order
        for row in rows:
            if self._keys[row] not in seen:
                seen.add(self._keys[row])
                yield int(row)


def _answered_terms(saved: Saved) -> set[str]:
    """A word that left the file some other way, as when it is started afresh, comes up again."""
    answers = [a for a in saved.of_kind("word") if a.label is None] + saved.of_kind("removed word")
    return set(normalise([k.word for k in saved.words.keywords] + [a.item for a in answers]))


def _classes(saved: Saved) -> list[Json]:
    """In the file's order. Keywords with a strength or the like are left to the editor."""
    keywords: dict[str, list[Json]] = {name: [] for name in saved.words.classes}
    for keyword in saved.words.keywords:
        is_plain = keyword == Keyword(keyword.word, keyword.label)
        keywords[keyword.label].append(keyword._asdict() | {"is_plain": is_plain})
    return [{"name": name, "keywords": its} for name, its in keywords.items()]
