"""How many of 2,000 labels change when the documents or the keywords change a little."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gefl.corpora.named import load_corpus
from gefl.model.training import train
from gefl.supervision.words import Keyword, read_words
from gefl.support.terminal import text_table
from gefl.text.vocabulary import document_frequencies

WORDS = Path(__file__).parents[1] / "configs" / "words"
TASKS = ["airline", "crisis", "helpdesk", "patient-survey", "trec", "tweet-emotion"]
SIZE, DROPPED, DRAWS = 2_000, 20, 5


def changes(task):
    """For each draw, the labels that change without 20 documents, and with one more keyword."""
    texts, words = load_corpus(task).texts[:SIZE], read_words(WORDS / f"{task}.yaml")
    training, rng = train(texts, words), np.random.default_rng(0)
    labels, terms = np.array(training.predictions.labels()), training.model.vocabulary.terms

    def changed(documents, keywords):
        return int(np.sum(train(documents, keywords).model.predict(texts).labels() != labels))

    # The new keyword is a word of two documents, under the class that the model gives both.
    holders = training.counts.tocsc()
    rare = [
        Keyword(terms[column], str(own[0]))
        for column in rng.permutation(np.flatnonzero(document_frequencies(training.counts) == 2))
        if len(set(own := labels[holders[:, [column]].indices])) == 1
        and own[0] not in ("", *words.wordless_classes)
    ]
    kept = (rng.permutation(SIZE)[DROPPED:] for _ in range(DRAWS))
    return (
        [changed([texts[row] for row in rows], words) for rows in kept],
        [changed(texts, replace(words, keywords=(*words.keywords, new))) for new in rare[:DRAWS]],
    )


if __name__ == "__main__":
    header = ["task", "20 documents dropped: median", "most", "a keyword added: median", "most"]
    rows = [
        [task, *(f"{summary(own):.0f}" for own in changes(task) for summary in (np.median, max))]
        for task in TASKS
    ]
    print(text_table(header, rows))
