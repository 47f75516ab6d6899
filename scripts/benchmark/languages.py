"""From what share of other languages the multilingual encoder does better than the English one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from measure import Rows

from gefl.corpora.named import load_corpus
from gefl.encoder.runtime import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from gefl.experiments.config.files import BUNDLED
from gefl.model.training import train
from gefl.supervision.words import Words, read_words

_ENGLISH_TASKS = (
    "airline", "banking77", "cfpb", "dbpedia14", "sst2", "stackoverflow", "trec", "tweet-emotion",
)  # fmt: skip
_ENGLISH_ROWS = 1_000
_MIXED_ROWS = 450
_SHARES = (0.02, 0.05, 0.1, 0.25, 0.6)
_NEWS_CLASSES = ("politics", "sports", "business", "technology")
_NEWS_LABELS = {
    "tr-news": ("siyaset", "spor", "ekonomi", "teknoloji"),
    "ar-news": ("سياسة", "رياضة", "اقتصاد", "تقنية"),
}
_LEAD_CHARACTERS = 300

Labelled = list[tuple[str, str]]


def english(folder: Path) -> Rows:
    """Accuracy of each default encoder on the first 1,000 rows of the eight short-text tasks."""
    scores = []
    for task in _ENGLISH_TASKS:
        documents = _documents(task)[:_ENGLISH_ROWS]
        scores.append([is_right.mean() for is_right in _with_each_encoder(documents, _words(task))])
    for task, (own, other) in zip(
        [*_ENGLISH_TASKS, "mean"], [*scores, np.mean(scores, 0)], strict=True
    ):
        yield {"task": task, "English encoder": f"{own:.3f}", "multilingual": f"{other:.3f}"}


def mixed(folder: Path) -> Rows:
    """Accuracy on 450 documents with English keywords: of all, and of those that are not English.

    The Italian clauses join English ones, and the leads of Turkish and Arabic news join AG News.
    """
    for task, (words, ours, theirs) in _pairs().items():
        for share in _SHARES:
            count = round(share * _MIXED_ROWS)
            results = _with_each_encoder(ours[: _MIXED_ROWS - count] + theirs[:count], words)
            own, other = (f"{right.mean():.3f}, {right[-count:].mean():.3f}" for right in results)
            yield {
                "with": task,
                "share": f"{share:.0%}",
                "English encoder": own,
                "multilingual": other,
            }


def _pairs() -> dict[str, tuple[Words, Labelled, Labelled]]:
    """For each task in another language: English keywords, English documents and its own."""
    clauses = _words("clauses")
    clauses = replace(clauses, classes=tuple(name for name in clauses.classes if name != "other"))
    in_english = dict(zip(_words("it-clauses").classes, clauses.classes, strict=True))
    pairs = {
        "it-clauses": (
            clauses,
            [(text, label) for text, label in _documents("clauses") if label != "other"],
            [(text, in_english[label]) for text, label in _documents("it-clauses")],
        )
    }
    for task, labels in _NEWS_LABELS.items():
        in_english = dict(zip(labels, _NEWS_CLASSES, strict=True))
        leads = [(t[:_LEAD_CHARACTERS], in_english[c]) for t, c in _documents(task) if c in labels]
        pairs[task] = _words("ag-keywords"), _documents("ag-news"), leads
    return pairs


def _with_each_encoder(documents: Labelled, words: Words) -> list[np.ndarray]:
    """Whether each document gets its true label, with the English and the multilingual encoder."""
    texts, truth = map(list, zip(*documents, strict=True))
    trainings = (train(texts, words, encoder=e) for e in (DEFAULT_ENCODER, MULTILINGUAL_ENCODER))
    return [np.array(training.predictions.labels()) == truth for training in trainings]


def _documents(task: str) -> Labelled:
    return [(document.text, document.label) for document in load_corpus(task).documents]


def _words(task: str) -> Words:
    return read_words(BUNDLED / "words" / f"{task}.yaml")
