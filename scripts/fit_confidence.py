"""Fit the recipe's expected accuracy across tasks, and check it on tasks that are left out.

It prints the coefficients for `Recipe.confidence_coefficients`. Each task is trained with and
without the encoder, on its first 3,000 and its first 300 documents in a random order.
"""

import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from gefl.corpora.named import load_corpus
from gefl.evaluation.confidence import confidence_metrics
from gefl.features.sample import distinct_rows
from gefl.learn.linear import softmax
from gefl.methods.auto import confidence
from gefl.model.training import train
from gefl.supervision.words import read_words
from gefl.support.terminal import text_table

WORDS = Path(__file__).parents[1] / "configs" / "words"
NAMED = """airline allsides ar-news banking77 cfpb clauses clinc10 crisis dbpedia14 fr-news
github-issues helpdesk it-clauses ja-survey medical patient-survey phrasebank reviews ru-topics
snippets sst2 stackoverflow th-sentiment thucnews tr-news trec tweet-emotion vi-feedback webkb"""
TASKS = {name: name for name in NAMED.split()}
TASKS |= {"ag-news": "ag-names", "movie-reviews": "movie", "sms-spam": "sms"}
VARIANTS = [(3_000, "auto"), (3_000, "none"), (300, "auto"), (300, "none")]


def trial(task, size, encoder):
    """The rates of agreement, the logits, and whether each document's label is right."""
    corpus = load_corpus(task)
    rows, labels, texts = distinct_rows(corpus.texts)[0][:size], corpus.labels, corpus.texts
    with patch.object(confidence, "agreements", wraps=confidence.agreements) as spy:
        words = read_words(WORDS / f"{TASKS[task]}.yaml")
        training = train([texts[row] for row in rows], words, encoder=encoder)
    predictions = training.predictions
    is_right = np.equal(predictions.labels(), [labels[row] for row in rows])
    logits = np.log(predictions.probabilities + 1e-30).astype(np.float32)
    return confidence.agreements(*spy.call_args.args), logits, is_right


def coefficients(trials):
    """A logistic regression in which each trial counts once, with its accuracy as a soft label."""
    signals = np.array([signal for signal, _, _ in trials])
    accuracies = np.array([is_right.mean() for _, _, is_right in trials])
    outcomes, weights = np.repeat([1, 0], len(trials)), np.append(accuracies, 1 - accuracies)
    fit = LogisticRegression(C=1e6).fit(np.vstack([signals, signals]), outcomes, weights)
    return np.append(fit.intercept_, fit.coef_)


def main():
    warnings.simplefilter("ignore")
    trials = {task: [trial(task, *variant) for variant in VARIANTS] for task in TASKS}
    errors = {}
    for task, own in trials.items():
        intercept, *slopes = coefficients([t for x in TASKS if x != task for t in trials[x]])
        errors[task] = []
        for signal, logits, is_right in own:
            scale = confidence.scale_for(logits, expit(intercept + np.dot(slopes, signal)))
            metrics = confidence_metrics(softmax(scale * logits).max(axis=1), is_right)
            errors[task].append(metrics["calibration_error"])
    errors["mean"] = np.mean(list(errors.values()), axis=0)
    print("The calibration error of each task, with the coefficients that the other tasks give:\n")
    header = ["task", *(f"{size}, {encoder}" for size, encoder in VARIANTS)]
    print(text_table(header, [[task, *map("{:.3f}".format, own)] for task, own in errors.items()]))
    fitted = coefficients([each for own in trials.values() for each in own])
    print("\nFrom all the tasks:", tuple(fitted.round(2).tolist()))


if __name__ == "__main__":
    main()
