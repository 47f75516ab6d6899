"""What `gefl train` prints."""

from collections.abc import Iterator

from gefl.evaluation.diagnosis import doubtful_words, summarise_classes
from gefl.model.training import Training
from gefl.supervision.missing_words import missing_words_warning
from gefl.support.terminal import text_table

_MAX_DOUBTS = 10


def training_report(training: Training) -> str:
    model, counts, knowledge = training
    predictions = model.predict_counts(counts)
    rows = [
        [
            summary.name + (" (catch-all)" if number == knowledge.catch_all else ""),
            str(summary.keywords),
            f"{summary.coverage:.1%}",
            f"{summary.share:.1%}",
        ]
        for number, summary in enumerate(summarise_classes(training, predictions))
    ]
    labelled = f" ({len(knowledge.labels):,} labelled)" if len(knowledge.labels) else ""
    return (
        f"Trained {model.method} on {counts.shape[0]:,} documents{labelled} "
        f"and {counts.shape[1]:,} words.\n\n"
        + text_table(["class", "keywords", "coverage", "predicted share"], rows)
    )


def training_warnings(training: Training) -> Iterator[str]:
    if missing := missing_words_warning(training.model.words, training.model.vocabulary):
        yield missing
    doubts = doubtful_words(training)
    yield from (f"'{term}' {reason}." for term, reason in doubts[:_MAX_DOUBTS])
    if len(doubts) > _MAX_DOUBTS:
        yield f"{len(doubts) - _MAX_DOUBTS:,} more words are less doubtful than these."
