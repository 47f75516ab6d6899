"""Looking into the documents: listing and searching them, reading one, and a word in context."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from gefl.annotate.collection import Collection
from gefl.annotate.given_labels import GivenLabels
from gefl.annotate.overview import Overview
from gefl.annotate.search import DocumentSearch, found_spans
from gefl.annotate.server import Json
from gefl.keywords.patterns import Pattern, Patterns
from gefl.model.explanation import Evidence, Explanation, explain
from gefl.model.suggestions import Suggestions
from gefl.model.text_model import TextModel
from gefl.model.training import CountedTexts
from gefl.supervision.knowledge import classes_in
from gefl.supervision.missing_words import near_spellings
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

_MAX_LISTED = 10_000
_ASKED = 60
_MAX_MARKED = 50_000
_EXCERPT = 200
_LEAD_IN = 30
_EVIDENCE, _EVIDENCE_OF_SEVERAL = 5, 3
_DOCUMENTS_TRIED = 12
_SNIPPETS = 4
_CONTEXT = 70


class Selection(BaseModel):
    """Which documents to list."""

    among: Literal["all", "class", "labelled", "unplaced"] = "all"
    label: str = ""
    search: str = ""
    """Words and quoted phrases that must all occur, or a document's id."""
    order: Literal["least certain", "most certain", "random", "file"] = "least certain"


class Snippet(NamedTuple):
    """A word with the text on each side of it."""

    before: str
    match: str
    after: str


class Review:
    """Shows the documents. The model and the answers keep changing, so each call is given them."""

    def __init__(self, collection: Collection, counted: CountedTexts, multi_label: bool) -> None:
        self._collection, self._counted, self._multi_label = collection, counted, multi_label
        self._texts = collection.documents.texts
        self._search = DocumentSearch(collection.documents)
        self._asked = lru_cache(1)(self._ask)
        self._shuffled = np.random.default_rng(0).permutation(len(collection))

    def listing(self, chosen: Selection, overview: Overview | None, given: GivenLabels) -> Json:
        """The rows of the chosen documents, in order."""
        rows = np.arange(len(self._texts)) if chosen.order == "file" else self._shuffled
        is_listed = self._among(chosen, overview, given) & self._search.matches(chosen.search)
        rows = rows[is_listed[rows]]
        rows = rows[np.argsort(self._sort_keys(chosen, overview, given)[rows], kind="stable")]
        return {"total": len(rows), "rows": rows[:_MAX_LISTED].tolist()}

    def rows_among(
        self, chosen: Selection, overview: Overview | None, given: GivenLabels
    ) -> tuple[int, ...]:
        """Every row of the chosen group, in the order of the file."""
        return tuple(np.flatnonzero(self._among(chosen, overview, given)).tolist())

    def excerpt(self, row: int, search: str, overview: Overview | None, given: GivenLabels) -> Json:
        """A line of the document, from shortly before what was searched for."""
        text = self._text(row)
        first, _ = next(iter(found_spans(search, text)), (0, 0))
        start = first - _LEAD_IN if first > _LEAD_IN + 10 else 0
        line = "…" * bool(start) + " ".join(text[start : start + 10 * _EXCERPT].split())
        line = line[:_EXCERPT]
        return self._labelled(row, overview, given) | {"text": line, "found": _found(search, line)}

    def document(
        self, row: int, search: str, overview: Overview | None, given: GivenLabels
    ) -> Json:
        """The whole text, with its labels and the words for and against the model's label."""
        shown = self.unlabelled(row) | self._labelled(row, overview, given)
        shown["found"] = _found(search, shown["text"])
        if overview and overview.predictions.known[row]:
            shown["reasons"] = _reasons(overview.training.model, shown["text"])
        return shown

    def unlabelled(self, row: int) -> Json:
        text, collection = self._text(row), self._collection
        name = collection.documents.ids[row]
        return {"row": row, "key": collection.keys[row], "name": name, "text": text}

    def word(self, word: str, language: str) -> Json:
        """What a word would match as a keyword, with its context in a few random documents."""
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

    def _labelled(self, row: int, overview: Overview | None, given: GivenLabels) -> Json:
        key = self._collection.keys[row]
        answer = given.history.answers.get(key)
        return {
            "row": row,
            "key": key,
            "answer": answer and answer.classes,
            "is_audited": answer and answer.source == "audit",
            "predicted": overview and classes_in(overview.labels[row], self._multi_label),
            "confidence": overview and float(overview.confidence[row]),
        }

    def _among(self, chosen: Selection, overview: Overview | None, given: GivenLabels) -> Array:
        """For each row, whether it is in the chosen group. The user's label beats the model's."""
        answers = given.history.answers
        is_answered = self._collection.rows_among(answers)
        if chosen.among in ("all", "labelled"):
            return is_answered | (chosen.among == "all")

        def fits(classes: Sequence[str]) -> bool:
            return chosen.label in classes if chosen.among == "class" else not classes

        fitting = self._collection.rows_among(key for key in answers if fits(answers[key].classes))
        if not overview:
            return fitting
        wanted = {x for x in set(overview.labels) if fits(classes_in(x, self._multi_label))}
        return fitting | (np.array([label in wanted for label in overview.labels]) & ~is_answered)

    def _sort_keys(self, chosen: Selection, overview: Overview | None, given: GivenLabels) -> Array:
        """For each row, a number by which it is listed. Ties stay shuffled or in file order."""
        if chosen.order == "file":
            return np.zeros(len(self._texts))
        if chosen.order == "most certain":
            return -overview.confidence if overview else np.zeros(len(self._texts))
        # Answered documents come last, so that the user can go on from the top of the list.
        history = given.history
        is_done = self._collection.rows_among([*history.answers, *history.skipped_documents])
        if chosen.order == "random" or not overview:
            return is_done
        is_copy = self._collection.originals != np.arange(len(is_done))
        keys = overview.confidence + (is_done | is_copy | ~overview.predictions.known)
        if chosen.among == "all" and not chosen.search.strip():
            is_skipped = is_done.copy()
            is_skipped[list(given.training)] = False
            asked = self._asked(overview, tuple(np.flatnonzero(is_skipped).tolist()))
            asked = [row for row in asked if not is_done[row]]  # The model may be a label behind.
            keys[asked] = np.arange(-len(asked), 0)
        return keys

    def _ask(self, overview: Overview, skipped: tuple[int, ...]) -> list[int]:
        """The rows that `gefl suggest --documents` would ask about first."""
        suggestions = Suggestions(self._counted)
        suggestions.learn_from(overview.training, overview.predictions.probabilities)
        return [document.row for document in suggestions.documents(_ASKED, skipped=skipped)]


def _found(search: str, text: str) -> list[str]:
    """What was searched for, in each form that the text has it in."""
    return sorted({text[start:end] for start, end in found_spans(search, text)})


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
        if not label:  # No class applies, so explain the one that came nearest.
            label, rival, sides = rival, label, sides[::-1]
        reasons.append({"label": label, "rival": rival, "for": sides[0], "against": sides[1]})
    return reasons


def _around(text: str, start: int, end: int) -> Snippet:
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    # Drop the piece of a word at each cut, unless the script has no spaces to cut at.
    if start > _CONTEXT:
        before = "…" + re.sub(r"^\S{0,20}\s", "", before)
    if end + _CONTEXT < len(text):
        after = re.sub(r"\s\S{0,20}$", "", after) + "…"
    return Snippet(*(re.sub(r"\s+", " ", part) for part in (before, text[start:end], after)))
