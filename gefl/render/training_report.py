"""What `gefl train` prints about the model as a whole."""

import shlex
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from gefl.model.alarms import model_alarms
from gefl.model.training import Training
from gefl.render.keyword_report import boilerplate_warnings, keyword_matches
from gefl.support.terminal import excerpt, printable, text_table, wrapped

_PASSAGE_CHARACTERS = 60
_MAX_PASSAGES = 3


def training_report(training: Training) -> str:
    """What was learned from, each class's share, and what each keyword matched."""
    model, counts, knowledge = training
    coverage = (knowledge.associations.votes(counts) > 0).mean(axis=0)
    figures = knowledge.associations.classes.sum(axis=0), coverage, training.predicted_shares
    rows = [
        [name + " (catch-all)" * (c == knowledge.catch_all), str(n), f"{held:.1%}", f"{share:.1%}"]
        for c, (name, n, held, share) in enumerate(zip(model.classes, *figures, strict=True))
    ]
    labelled = f" ({len(knowledge.labels):,} labelled)" if len(knowledge.labels) else ""
    method = " by the paper's method" if model.method == "ge-fl" else ""
    documents = "1 document" if counts.shape[0] == 1 else f"{counts.shape[0]:,} documents"
    heading = f"Trained{method} on {documents}{labelled} in {training.languages}."
    parts = [
        wrapped("\n".join([heading, *_remarks(training)])),
        text_table(["class", "keywords", "coverage", "predicted share"], rows)
        + "\nCoverage is the share of the documents that hold one of the class's keywords.",
        keyword_matches(training),
    ]
    return "\n\n".join(filter(None, parts))


def next_step(training: Training, suggest: list[str], model_path: Path) -> str:
    """How far to trust the shares, and the commands to run next.

    Args:
        training: What was trained.
        suggest: The words of a `gefl suggest` command for the same documents, words and labels.
        model_path: Where the model was saved.
    """
    sheet = next(name for n in count(1) if not Path(name := f"answers-{n}.csv").exists())
    ask = printable(shlex.join([*suggest, "--documents", "--out", sheet]))
    advice = (
        "The predicted shares are guesses until some documents are labelled. A few dozen labels "
        "usually make the model clearly better."
    )
    if len(training.knowledge.labels):
        advice = f"To measure how good {model_path} is, run `gefl audit`. More labels may help it."
    return f"{wrapped(f'{advice} For a sheet of documents to label, run:')}\n  {ask}"


def training_alarms(training: Training) -> Iterator[str]:
    """Reasons to distrust the whole model."""
    yield from boilerplate_warnings(training)
    yield from model_alarms(training)


def _remarks(training: Training) -> Iterator[str]:
    model, embedded = training.model, training.features.embedded
    if embedded:
        name = getattr(embedded.encoder, "name", "that you gave")
        yield f"The encoder {name} read {len(embedded.vectors):,} of them."
        yield (
            "Predicting with this model needs that encoder too."
            if model.encoder
            else "The model itself reads only words, so predicting needs no encoder."
        )
    if shown := [excerpt(passage, _PASSAGE_CHARACTERS) for passage in model.boilerplate]:
        more = f" and {len(shown) - _MAX_PASSAGES} more" * (len(shown) > _MAX_PASSAGES)
        yield f"Ignored as boilerplate: {', '.join(map(repr, shown[:_MAX_PASSAGES]))}{more}."
    if training.foreign:
        yield model.describe_foreign(training.foreign)
