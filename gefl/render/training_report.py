"""What `gefl train` prints about the model as a whole."""

from collections.abc import Iterator

import numpy as np

from gefl.model.training import Training
from gefl.render.keyword_report import boilerplate_warnings, keyword_matches, keyword_warnings
from gefl.support.terminal import printable, text_table

_LOW_AGREEMENT = 0.55
"""Of the way from chance to certainty."""
_SWALLOWING = 0.9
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
    heading = (
        f"Trained {model.method} on {counts.shape[0]:,} documents{labelled} "
        f"and {counts.shape[1]:,} words."
    )
    parts = [
        printable("\n".join([heading, *_remarks(training)])),
        text_table(["class", "keywords", "coverage", "predicted share"], rows),
        keyword_matches(training),
    ]
    return "\n\n".join(filter(None, parts))


def training_alarms(training: Training) -> Iterator[str]:
    """Reasons to distrust the whole model."""
    yield from boilerplate_warnings(training)
    model, knowledge, shares = training.model, training.knowledge, training.predicted_shares
    agreement, chance = model.scorer.agreement, 1 / len(shares)
    if agreement is not None and agreement < chance + _LOW_AGREEMENT * (1 - chance):
        yield (
            f"The model's views of the documents disagree widely: expect at most about "
            f"{round(agreement * 20) / 20:.0%} of the labels to be right. Add keywords, "
            "descriptions or labels, and measure it with `gefl audit`."
        )
    largest = int(shares.argmax())
    is_expected = largest == knowledge.catch_all or not np.isnan(knowledge.shares[largest])
    if shares[largest] >= _SWALLOWING * shares.sum() > 0 and len(shares) > 1 and not is_expected:
        yield (
            f"'{model.classes[largest]}' takes {shares[largest]:.0%} of the documents. If it is "
            "not so large, give the other classes more keywords, or give it its `share`."
        )
    if scarce := model.scorer.scarce:
        yield (
            f"The documents show little sign of {', '.join(scarce)}, which is kept small. If that "
            "is wrong, give it better keywords or its `share`."
        )
    is_known = knowledge.associations.classes.sum(axis=0) + knowledge.labels.sum(axis=0)
    blank = [c for c in model.words.wordless_classes if not is_known[model.classes.index(c)]]
    if knowledge.catch_all is not None:
        blank = [name for name in blank if name != model.classes[knowledge.catch_all]]
    if blank and not training.features.embedded:
        yield f"With no encoder and no keywords, nothing is known of {', '.join(blank)}. Add some."


def training_warnings(training: Training) -> Iterator[str]:
    """The alarms, then the doubts about single keywords."""
    yield from training_alarms(training)
    yield from keyword_warnings(training)


def _remarks(training: Training) -> Iterator[str]:
    model, embedded = training.model, training.features.embedded
    if embedded:
        needs = "needs it" if model.encoder else "reads words alone, and does not need it"
        name = getattr(embedded.encoder, "name", "given")
        yield f"The encoder {name} read {len(embedded.vectors):,} of them. The model {needs}."
    if passages := [" ".join(passage.split()) for passage in model.boilerplate]:
        shown = [p[:_PASSAGE_CHARACTERS] + "…" * (len(p) > _PASSAGE_CHARACTERS) for p in passages]
        more = f" and {len(shown) - _MAX_PASSAGES} more" * (len(shown) > _MAX_PASSAGES)
        yield f"Ignored as boilerplate: {', '.join(map(repr, shown[:_MAX_PASSAGES]))}{more}."
    if training.foreign:
        yield f"Left out as being in another language than the keywords: {training.foreign:,}."
