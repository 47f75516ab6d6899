"""The settings that belong to no one part. docs/configs.md describes each."""

from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from gefl.annotate.simulated import DOCUMENT_SECONDS, WORD_SECONDS
from gefl.corpora.formats import PostPart
from gefl.corpora.named import corpus_names
from gefl.experiments.cells.stress import STRESSES
from gefl.experiments.parts import Settings
from gefl.experiments.schema import one_of
from gefl.supervision.oracle import Discard
from gefl.text.constraint_weights import ConstraintWeighting
from gefl.text.vocabulary import TextSettings

Share = Annotated[float, Field(gt=0, lt=1)]
Probability = Annotated[float, Field(ge=0, le=1)]
PATH_SETTINGS = ("documents", "words_file", "logs", "simulated_annotators")


def _as_several(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


class DataSettings(Settings):
    """What is read and prepared once, for all the cells that agree on it."""

    corpus: Annotated[str, one_of(corpus_names())] | None = None
    documents: str | None = None
    text_columns: Annotated[tuple[str, ...], BeforeValidator(_as_several)] = ()
    label_column: str | None = None
    classes: tuple[str, ...] | dict[str, tuple[str, ...]] | None = None
    part: PostPart = "body"
    deduplicate: bool = False
    first: PositiveInt | None = None
    sample: PositiveInt | None = None

    stop_list: bool = TextSettings.stop_list
    numbers: bool = TextSettings.numbers
    min_length: PositiveInt = TextSettings.min_length
    min_documents: PositiveInt = TextSettings.min_documents
    lda_topics: Annotated[int, Field(ge=2, le=1000)] = 50

    words_file: str | None = None
    literal: bool | None = None
    stress: Annotated[str, one_of(STRESSES)] | None = None
    stress_draw: NonNegativeInt = 0
    logs: str | None = None
    simulated_annotators: str | None = None
    annotator_discard: Discard = "halfway"


class RunSettings(Settings):
    """How a dataset is split, and what the trainer is told about it."""

    split: Literal["random", "published", "study", "none"] | PositiveInt = "random"
    test_share: Share = 0.25

    associations: Literal["oracle", "file", "log"] = "oracle"
    shown: PositiveInt | None = None
    lift: NonNegativeFloat = 1.2
    discard: Discard = "lift"
    words: PositiveInt | None = None
    words_per_class: PositiveInt | None = None
    weighting: ConstraintWeighting = "presence"

    labelled: NonNegativeInt | Literal["all", "log"] = 0
    labelled_from: Literal["random", "one-class", "errors"] = "random"
    labelled_per_class: NonNegativeInt = 0
    class_shares: Literal["unknown", "uniform", "oracle"] = "unknown"
    seconds: NonNegativeFloat | None = None
    sample_every: Annotated[float, Field(ge=1)] | None = None

    minutes: NonNegativeFloat | None = None
    word_seconds: PositiveFloat = WORD_SECONDS
    document_seconds: PositiveFloat = DOCUMENT_SECONDS
    word_accuracy: Probability = 1.0
    document_accuracy: Probability = 1.0
