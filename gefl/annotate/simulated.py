"""Simulated annotators: the oracle's answers, with errors and a pace that are given, not found."""

import numpy as np
from pydantic import BaseModel, Field

from gefl.annotate.protocol import Item, Study
from gefl.supervision.log import Answer, Header, Log
from gefl.supervision.oracle import Discard, Oracle
from gefl.text.vocabulary import Vocabulary

PREDICTIVE_LIFT = 1.2
"""Section 5.4 calls a word predictive when p(class | word) > 0.6 for one of two classes."""
DOCUMENT_SECONDS = 7.0
"""The paper's first annotator took 12 minutes for 100 documents."""
WORD_SECONDS = DOCUMENT_SECONDS / 3.7
"""The paper's annotators labelled words 3.7 times as fast."""
# How pure a word seems has this standard deviation around its true p(class | word).
_MISJUDGEMENT = 0.05
# Answer times follow a gamma distribution whose standard deviation is half its mean.
_TIME_SHAPE = 4


class Skill(BaseModel, extra="forbid", frozen=True):
    """The three accuracies of the paper's Table 3, and the pace."""

    document_labelling: float = Field(ge=0, le=1)
    feature_selection: float = Field(gt=0, le=1)
    feature_labelling: float = Field(ge=0, le=1)
    document_seconds: float = Field(default=DOCUMENT_SECONDS, gt=0, le=600)
    word_seconds: float = Field(default=WORD_SECONDS, gt=0, le=600)


def simulate(
    study: Study,
    header: Header,
    vocabulary: Vocabulary,
    oracle: Oracle,
    skill: Skill,
    rng: np.random.Generator,
    discard: Discard = "halfway",
) -> Log:
    """One annotator's log of a study. Its wrong words are those that seem to it the least pure.

    Args:
        study: What is shown.
        header: The log's header, which is then marked as simulated.
        vocabulary: The words of the oracle's columns.
        oracle: Knows the right answers.
        skill: The annotator's error rates and pace.
        rng: Draws the errors and the times.
        discard: The oracle's rule for the words that the annotator rightly keeps.
    """
    columns = np.array([vocabulary.columns[word] for word in study.words], int)
    distributions = oracle.distributions(columns)
    predictive = oracle.is_predictive(columns, PREDICTIVE_LIFT)
    best_class = dict(zip(study.words, distributions.argmax(axis=1), strict=True))

    # It keeps the words that the oracle would, and adds useless ones to match its selection rate.
    approved = oracle.associations(columns, PREDICTIVE_LIFT, discard).columns
    useful = np.flatnonzero(np.isin(columns, approved))
    n_useless = round(len(useful) * (1 / skill.feature_selection - 1))
    kept = np.concatenate([useful, rng.permutation(np.flatnonzero(~predictive))[:n_useless]])
    seeming_purity = rng.normal(distributions[kept].max(axis=1), _MISJUDGEMENT)
    n_wrong = rng.binomial(len(kept), 1 - skill.feature_labelling)
    is_wrong = {study.words[at]: n < n_wrong for n, at in enumerate(kept[seeming_purity.argsort()])}

    def label(right: int, errs: bool) -> str:
        n_classes = len(header.classes)
        slip = int(rng.integers(1, n_classes)) if errs else 0
        return header.classes[(right + slip) % n_classes]

    def answer(asked: Item) -> Answer:
        if isinstance(word := asked.item, str):
            given = label(best_class[word], is_wrong[word]) if word in is_wrong else None
            pace = skill.word_seconds
        else:
            right = oracle.labels(np.array([asked.item]))[0]
            given = label(right, rng.random() >= skill.document_labelling)
            pace = skill.document_seconds
        seconds = round(rng.gamma(_TIME_SHAPE, pace / _TIME_SHAPE), 2)
        return Answer(kind=asked.kind, item=asked.item, label=given, seconds=seconds)

    log = Log(header.model_copy(update={"simulated": True}))
    while asked := study.next_item(log):
        log = Log(log.header, (*log.answers, answer(asked)))
    return log
