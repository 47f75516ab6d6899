"""Looking into the documents: listing and searching them, reading one, and a word in context."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from pydantic import BaseModel

from gefl.annotate.collection import Collection
from gefl.annotate.editing.history import History, Labels
from gefl.annotate.overview import Overview
from gefl.annotate.server import Json
from gefl.keywords.patterns import Pattern, Patterns
from gefl.keywords.spelling import without_accents
from gefl.model.explanation import Evidence, Explanation, explain
from gefl.model.text_model import TextModel
from gefl.model.training import CountedTexts
from gefl.supervision.knowledge import classes_in
from gefl.supervision.missing_words import near_spellings
from gefl.support.arrays import Array
from gefl.support.errors import GeflError
from gefl.text.tokens import lower_case, normal_form

_MAX_LISTED = 10_000
_MAX_MARKED = 50_000
_EXCERPT = 200
_EVIDENCE, _EVIDENCE_OF_SEVERAL = 5, 3
_DOCUMENTS_TRIED = 12
_SNIPPETS = 4
_CONTEXT = 70


class Selection(BaseModel):
    """Which documents to list."""

    among: Literal["all", "class", "labelled", "unplaced"] = "all"
    label: str = ""
    search: str = ""
    """Pieces of text that must all occur, in any case; or a document's id."""
    order: Literal["least certain", "most certain", "random", "file"] = "least certain"


class Snippet(NamedTuple):
    before: str
    match: str
    after: str


class Review:
    """The documents under one model and one state of the answers, which come with each call."""

    def __init__(self, collection: Collection, counted: CountedTexts, multi_label: bool) -> None:
        self._collection, self._counted, self._multi_label = collection, counted, multi_label
        self._texts = collection.documents.texts
        self._shuffled = np.random.default_rng(0).permutation(len(collection))

    def listing(self, chosen: Selection, overview: Overview | None, history: History) -> Json:
        rows = np.arange(len(self._texts)) if chosen.order == "file" else self._shuffled
        rows = rows[(self._among(chosen, overview, history.labels) & self._found(chosen))[rows]]
        if overview and chosen.order == "most certain":
            rows = rows[np.argsort(-overview.confidence[rows], kind="stable")]
        elif chosen.order == "least certain":
            rows = rows[np.argsort(self._certainty(overview, history)[rows], kind="stable")]
        return {"total": len(rows), "rows": rows[:_MAX_LISTED].tolist()}

    def excerpt(self, row: int, search: str, overview: Overview | None, history: History) -> Json:
        """A line of the document, from shortly before what was searched for."""
        text = self._text(row)
        found = re.search(re.escape(search.split()[0]), text, re.I) if search.strip() else None
        start = found.start() - 30 if found and found.start() > 40 else 0
        line = "…" * bool(start) + " ".join(text[start : start + 10 * _EXCERPT].split())
        return self._labelled(row, overview, history) | {"text": line[:_EXCERPT]}

    def document(self, row: int, overview: Overview | None, history: History) -> Json:
        """The whole text, with its labels and the words for and against the model's."""
        shown = self.unlabelled(row) | self._labelled(row, overview, history)
        if overview and overview.predictions.known[row]:
            shown["reasons"] = _reasons(overview.training.model, shown["text"])
        return shown

    def unlabelled(self, row: int) -> Json:
        text, collection = self._text(row), self._collection
        name = collection.documents.ids[row]
        return {"row": row, "key": collection.keys[row], "name": name, "text": text}

    def word(self, word: str, language: str) -> Json:
        """What it would match as a keyword, in a random few documents."""
        assert self._counted.index
        patterns = Patterns([Pattern(word)], language)
        rows = self._counted.index.rows_with(patterns)
        texts = [
            self._counted.index.texts[row]
            for row in np.random.default_rng(0).permutation(rows)[:_DOCUMENTS_TRIED]
        ]
        firsts = zip(texts, patterns.spans(texts) if texts else [], strict=True)
        snippets = dict.fromkeys(_around(text, *spans[0][:2]) for text, spans in firsts if spans)
        return {
            "word": word,
            "documents": len(rows),
            "snippets": list(snippets)[:_SNIPPETS],
            "near": [] if len(rows) else near_spellings(word, self._counted.vocabulary),
        }

    def _text(self, row: int) -> str:
        if not 0 <= row < len(self._texts):
            raise GeflError(f"There is no document {row}. Reload the page.")
        return self._texts[row]

    def _labelled(self, row: int, overview: Overview | None, history: History) -> Json:
        key = self._collection.keys[row]
        return {
            "row": row,
            "key": key,
            "own": history.labels.get(key),
            "audited": history.audit.get(key),
            "predicted": overview and classes_in(overview.labels[row], self._multi_label),
            "confidence": overview and float(overview.confidence[row]),
        }

    def _among(self, chosen: Selection, overview: Overview | None, own: Labels) -> Array:
        """A label given on the page counts before the model's."""
        is_own = self._collection.rows_among(own)
        if chosen.among in ("all", "labelled"):
            return is_own | (chosen.among == "all")

        def fits(classes: Sequence[str]) -> bool:
            return chosen.label in classes if chosen.among == "class" else not classes

        fitting = self._collection.rows_among(key for key in own if fits(own[key]))
        if not overview:
            return fitting
        wanted = {x for x in set(overview.labels) if fits(classes_in(x, self._multi_label))}
        return fitting | (np.array([label in wanted for label in overview.labels]) & ~is_own)

    def _found(self, chosen: Selection) -> Array:
        found = np.ones(len(self._texts), bool)
        if not (search := chosen.search.strip()):
            return found
        for piece in _searchable(search.split()):
            found &= self._searchable_texts.str.contains(piece, literal=True).to_numpy()
        return found | np.array([name == search for name in self._collection.documents.ids])

    @cached_property
    def _searchable_texts(self) -> pl.Series:
        return _searchable(self._texts)

    def _certainty(self, overview: Overview | None, history: History) -> Array:
        """Last come those that would teach nothing: answered ones, copies, and unknown text."""
        answered = [*history.labels, *history.audit, *history.skipped["document"]]
        is_idle = self._collection.rows_among(answered)
        is_idle |= self._collection.originals != np.arange(len(is_idle))
        if not overview:
            return is_idle
        return overview.confidence + (is_idle | ~overview.predictions.known)


def _reasons(model: TextModel, text: str) -> list[Json]:
    """For each label, the words for it and against it, with the forms that the text has them in."""
    forms = defaultdict(set)
    if patterns := model.words.patterns:
        for start, end, name in patterns.spans([text[:_MAX_MARKED]])[0]:
            forms[name].add(text[start:end].lower())

    def side(words: Sequence[Evidence], sign: int, why: Explanation) -> list[Json]:
        """The encoder's part stands among the words, by its weight, and has no term."""
        listed = [e._asdict() | {"forms": sorted(forms[e.term] or [e.term])} for e in words]
        listed += [{"term": None, "weight": why.meaning, "forms": []}] * (sign * why.meaning > 0)
        return sorted(listed, key=lambda each: -abs(each["weight"]))

    first = next(explain(model, [text], _EVIDENCE_OF_SEVERAL if model.multi_label else _EVIDENCE))
    reasons = []
    for why in (first, *first.further):
        label, rival = why.label, why.runner_up
        sides = [side(why.supporting, 1, why), side(why.opposing, -1, why)]
        if not label:  # no class applies, so tell of the one that came nearest
            label, rival, sides = rival, label, sides[::-1]
        reasons.append({"label": label, "rival": rival, "for": sides[0], "against": sides[1]})
    return reasons


def _searchable(texts: Sequence[str]) -> pl.Series:
    return without_accents(lower_case(normal_form(texts)))


def _around(text: str, start: int, end: int) -> Snippet:
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    # Drop the piece of a word at each cut, unless the script has no spaces to cut at.
    if start > _CONTEXT:
        before = "…" + re.sub(r"^\S{0,20}\s", "", before)
    if end + _CONTEXT < len(text):
        after = re.sub(r"\s\S{0,20}$", "", after) + "…"
    return Snippet(*(re.sub(r"\s+", " ", part) for part in (before, text[start:end], after)))
