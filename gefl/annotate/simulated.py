"""Simulated annotators: the oracle's answers, with errors and a pace that are given, not found."""

import numpy as np
from pydantic import BaseModel, Field

from gefl.annotate.protocol import Item, Study
from gefl.supervision.log import Answer, Header, Log
from gefl.supervision.oracle import Oracle
from gefl.text.vocabulary import Vocabulary

PREDICTIVE_LIFT = 1.2
"""Section 5.4 calls a word predictive when p(class | word) > 0.6 for one of two classes."""
_TIME_SHAPE = 4  # answer times follow a gamma distribution with a spread of half its mean


class Skill(BaseModel, extra="forbid", frozen=True):
    """The three accuracies of the paper's Table 3, and the pace."""

    document_labelling: float = Field(ge=0, le=1)
    feature_selection: float = Field(gt=0, le=1)
    feature_labelling: float = Field(ge=0, le=1)
    document_seconds: float = Field(default=7.0, gt=0, le=600)
    word_seconds: float = Field(default=7.0 / 3.7, gt=0, le=600)


def simulate(
    study: Study,
    header: Header,
    vocabulary: Vocabulary,
    oracle: Oracle,
    skill: Skill,
    rng: np.random.Generator,
) -> Log:
    columns = np.array([vocabulary.columns[word] for word in study.words], int)
    distributions = oracle.distributions(columns)
    predictive = oracle.is_predictive(columns, PREDICTIVE_LIFT)
    best_class = dict(zip(study.words, distributions.argmax(axis=1), strict=True))

    # Keep every predictive word, and so many others that the predictive share is as given.
    n_needless = round(predictive.sum() * (1 / skill.feature_selection - 1))
    needless = rng.permutation(np.flatnonzero(~predictive))[:n_needless]
    kept = {study.words[at] for at in [*np.flatnonzero(predictive), *needless]}

    def label(right: int, accuracy: float) -> str:
        n_classes = len(header.classes)
        slip = 0 if rng.random() < accuracy else int(rng.integers(1, n_classes))
        return header.classes[(right + slip) % n_classes]

    def answer(asked: Item) -> Answer:
        if isinstance(word := asked.item, str):
            given = label(best_class[word], skill.feature_labelling) if word in kept else None
            pace = skill.word_seconds
        else:
            given = label(oracle.labels(np.array([asked.item]))[0], skill.document_labelling)
            pace = skill.document_seconds
        seconds = round(rng.gamma(_TIME_SHAPE, pace / _TIME_SHAPE), 2)
        return Answer(kind=asked.kind, item=asked.item, label=given, seconds=seconds)

    log = Log(header.model_copy(update={"simulated": True}))
    while asked := study.next_item(log):
        log = Log(log.header, (*log.answers, answer(asked)))
    return log
