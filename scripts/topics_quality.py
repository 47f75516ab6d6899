"""Compare the model trained from the file of `gefl topics` with k-means on the same embeddings.

Both get the true number of classes, and are scored by normalised mutual information with the true
labels, on a random sample of each task. The last two columns let `gefl topics` choose the number.

Usage: python scripts/topics_quality.py [--documents N] [TASK]...
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize
from tabulate import tabulate

from gefl.corpora.documents import DocumentSource, read_documents
from gefl.encoder.choice import AUTO, choose_encoder
from gefl.encoder.embeddings import embed
from gefl.model.topics import find_topics
from gefl.model.training import count_texts, train_on_counts
from gefl.render.topics_report import topics_words_file
from gefl.supervision.words.yaml_format import yaml_words

TASKS = ["airline", "ag-news", "banking77", "cfpb", "clinc10", "snippets", "stackoverflow"]


def scores(task, size):
    documents = read_documents(DocumentSource(Path(task)), with_labels=True)
    rows = np.random.default_rng(0).permutation(len(documents))[:size]
    texts, true = ([own[row] for row in rows] for own in (documents.texts, documents.labels))
    counted, classes = count_texts(texts, None), len(set(true))

    def from_topics(count):
        topics = find_topics(counted.corpus.sample, count)
        words = yaml_words(topics_words_file(topics, texts), task)
        labels = train_on_counts(counted, words).predictions.labels()
        return len(topics), normalized_mutual_info_score(true, labels)

    vectors = embed(texts, choose_encoder(AUTO, texts))
    k_means = KMeans(classes, n_init=10, random_state=0)
    clusters = k_means.fit_predict(normalize(vectors - vectors.mean(axis=0)))
    baseline = normalized_mutual_info_score(true, clusters)
    return classes, baseline, from_topics(classes)[1], *from_topics(None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASKS)
    parser.add_argument("--documents", type=int, default=2_000)
    options = parser.parse_args()
    rows = [[task, *scores(task, options.documents)] for task in options.tasks]
    means = np.mean([row[1:] for row in rows], axis=0)
    rows.append(["mean", None, means[1], means[2], None, means[4]])
    headings = ["task", "classes", "k-means", "gefl", "groups chosen", "gefl, with those"]
    print(tabulate(rows, headings, floatfmt=".3f"))


if __name__ == "__main__":
    main()
