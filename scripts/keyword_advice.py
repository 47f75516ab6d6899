"""Measure gefl's advice about keywords against true labels.

Usage: python scripts/keyword_advice.py warnings|suggestions [TASK...]

warnings     How many good keywords `gefl train` doubts, and how many planted wrong ones.
suggestions  How many of the first 30 words of `gefl suggest` belong to one class, and the accuracy
             once a simulated user, who knows the labels, has accepted those. No encoder is used.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from tabulate import tabulate

from gefl.corpora.named import load_corpus
from gefl.evaluation.diagnosis import misplaced_words
from gefl.model.suggestions import Suggestions
from gefl.model.training import CountedTexts, count_texts, train_on_counts
from gefl.supervision.associations import Associations
from gefl.supervision.knowledge import classes_of, gather_knowledge
from gefl.supervision.references import class_given_word
from gefl.supervision.words import Keyword, Words, read_words
from gefl.support.arrays import Array
from gefl.text.vocabulary import document_frequencies

CONFIGS = Path(__file__).parents[1] / "configs"
SHORT_TEXTS = [
    "airline",
    "banking77",
    "cfpb",
    "dbpedia14",
    "sst2",
    "stackoverflow",
    "trec",
    "tweet-emotion",
]
TASKS = yaml.safe_load((CONFIGS / "keywords.yaml").read_text())["datasets"] | {
    name: {"words_file": f"words/{name}.yaml"} for name in SHORT_TEXTS
}
GOOD = 0.8
"""A keyword is good if more than this share of its documents are in its classes."""
OF_ONE_CLASS = 0.7
PLANTED = 10
SUGGESTED = 30


def warnings(counted: CountedTexts, words: Words, truth: Array) -> dict[str, float]:
    vocabulary, counts = counted.with_keywords(words)
    listed = gather_knowledge(words, vocabulary, {}).associations
    shares, frequencies = class_given_word(counts, truth, "presence"), document_frequencies(counts)
    is_good = (shares[listed.columns] * listed.classes).sum(axis=1) > GOOD
    is_doubted = frequencies[listed.columns] > counts.shape[0] / 2
    is_doubted[list(misplaced_words(counts, listed))] = True
    planted = list(_with_a_wrong_word(listed, shares, frequencies))
    return {
        "good keywords": is_good.sum(),
        "of them doubted": (is_good & is_doubted).sum(),
        "planted words": len(planted),
        "of them found": sum(len(each) - 1 in misplaced_words(counts, each) for each in planted),
    }


def suggestions(counted: CountedTexts, words: Words, truth: Array) -> dict[str, float]:
    before, found = train_on_counts(counted, words, encoder="none"), Suggestions(counted)
    found.learn_from(before, probabilities := before.predictions.probabilities)
    terms = [suggestion.word for suggestion in found.words(SUGGESTED)]
    columns = [counted.vocabulary.columns[term] for term in terms]
    shares = class_given_word(counted.counts[:, columns], truth, "presence")
    is_pure, best = shares.max(axis=1) >= OF_ONE_CLASS, shares.argmax(axis=1)
    accepted = [
        Keyword(terms[word], before.model.classes[best[word]])
        for word in np.flatnonzero(is_pure)
        if best[word] != before.knowledge.catch_all
    ]
    more = replace(words, keywords=(*words.keywords, *accepted))
    after = train_on_counts(counted, more, encoder="none")
    return {
        "of one class": is_pure.mean(),
        "classes served": len({keyword.label for keyword in accepted}),
        "for weaker half": np.isin(best[is_pure], _weaker_half(probabilities, truth)).mean(),
        "accuracy before": _accuracy(probabilities, truth),
        "accuracy after": _accuracy(after.predictions.probabilities, truth),
    }


def _with_a_wrong_word(
    listed: Associations, shares: Array, frequencies: Array
) -> Iterator[Associations]:
    """The keywords and, last, a frequent word of one class that is listed under another."""
    rng, n_classes = np.random.default_rng(0), shares.shape[1]
    with_words = np.flatnonzero(listed.classes.any(axis=0))
    is_clear = (shares[:, with_words].max(axis=1) > GOOD) & (frequencies >= 20)
    clear = np.argsort(-frequencies * is_clear, kind="stable")[
        : min(is_clear.sum(), max(100, 10 * n_classes))
    ]
    for column in rng.permutation(clear)[:PLANTED]:
        wrong = rng.choice(with_words[with_words != shares[column].argmax()])
        rest = listed[listed.columns != column]
        yield Associations(
            np.append(rest.columns, column),
            np.vstack([rest.classes, np.arange(n_classes) == wrong]),
        )


def _weaker_half(probabilities: Array, truth: Array) -> Array:
    """The classes with the lowest F1."""
    predicted = probabilities == probabilities.max(axis=1, keepdims=True)
    f1 = (predicted & truth).sum(axis=0) / (predicted.sum(axis=0) + truth.sum(axis=0))
    return np.argsort(f1)[: len(f1) // 2]


def _accuracy(probabilities: Array, truth: Array) -> float:
    return (probabilities.argmax(axis=1) == truth.argmax(axis=1)).mean()


def load(name: str) -> tuple[CountedTexts, Words, Array]:
    """The texts, their keywords, and (documents, classes) the true labels."""
    task = TASKS[name]
    corpus = load_corpus(task.get("corpus", name), part=task.get("part", "body"))
    if classes := task.get("classes"):
        corpus = corpus.with_classes(
            classes if isinstance(classes, dict) else {c: [c] for c in classes}
        )
    words = read_words(CONFIGS / task["words_file"])
    return count_texts(corpus.texts, None), words, np.equal.outer(corpus.labels, classes_of(words))


def main(what: str = "", *names: str) -> None:
    if what not in ("warnings", "suggestions") or set(names) - set(TASKS):
        sys.exit(f"{__doc__}\nTasks: {' '.join(TASKS)}")
    measure, tasks, summary = (
        (warnings, TASKS, np.sum) if what == "warnings" else (suggestions, SHORT_TEXTS, np.mean)
    )
    rows = {name: measure(*load(name)) for name in names or tasks}
    headings = list(next(iter(rows.values())))
    table = [[name, *row.values()] for name, row in rows.items()]
    table.append([summary.__name__, *summary([row[1:] for row in table], axis=0)])
    print(tabulate(table, ["task", *headings], "github", floatfmt=".3g"))


if __name__ == "__main__":
    main(*sys.argv[1:])
