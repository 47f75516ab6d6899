"""Everything that can differ between two cells. docs/configs.md describes each setting."""

from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
)

from gefl.corpora.formats import PostPart
from gefl.experiments.schema import Strict
from gefl.learn.lbfgs import Stopping
from gefl.methods.registry import DEFAULT_METHOD
from gefl.supervision.oracle import Discard
from gefl.text.constraint_weights import ConstraintWeighting
from gefl.text.vocabulary import TextSettings

Share = Annotated[float, Field(gt=0, lt=1)]
PATH_SETTINGS = ("documents", "words_file", "logs", "simulated_annotators")


def _as_several(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


class DataSettings(Strict):
    """What is read and prepared once, for all the cells that agree on it."""

    corpus: str | None = None
    documents: str | None = None
    text_columns: Annotated[tuple[str, ...], BeforeValidator(_as_several)] = ()
    label_column: str | None = None
    classes: tuple[str, ...] | dict[str, tuple[str, ...]] | None = None
    part: PostPart = "body"
    deduplicate: bool = False

    stop_list: bool = TextSettings.stop_list
    numbers: bool = TextSettings.numbers
    min_length: PositiveInt = TextSettings.min_length
    min_documents: PositiveInt = TextSettings.min_documents
    lda_topics: Annotated[int, Field(ge=2, le=1000)] = 50

    words_file: str | None = None
    stress: str | None = None
    stress_draw: NonNegativeInt = 0
    logs: str | None = None
    simulated_annotators: str | None = None


class Settings(DataSettings):
    split: Literal["random", "published", "study", "none"] = "random"
    test_share: Share = 0.25

    features: str = "oracle"
    frequency_threshold: NonNegativeInt = 20
    shown: PositiveInt | None = None
    associations: Literal["oracle", "file", "log"] = "oracle"
    lift: NonNegativeFloat = 1.2
    discard: Discard = "lift"
    words: PositiveInt | None = None
    words_per_class: PositiveInt | None = None
    reference: str = "voted"
    majority: Annotated[float, Field(gt=0, le=1)] = 0.9
    weighting: ConstraintWeighting = "presence"

    labelled: NonNegativeInt | Literal["all", "log"] = 0
    labelled_per_class: NonNegativeInt = 0
    class_shares: Literal["unknown", "uniform", "oracle"] = "unknown"
    shares_strength: PositiveFloat = 10.0
    seconds: NonNegativeFloat | None = None
    sample_every: Annotated[float, Field(ge=1)] | None = None

    trainer: str = "ge-fl"
    representation: Literal["counts", "tf-idf"] = "counts"
    variance: PositiveFloat = 1.0
    tolerance: NonNegativeFloat = Stopping.tolerance
    max_iterations: PositiveInt = Stopping.max_iterations
    entropy_weight: NonNegativeFloat = 0.2
    rounds: PositiveInt = 1000
    classifier: Literal["naive-bayes", "logistic"] = "naive-bayes"
    document_length: PositiveFloat | None = 9.0
    word_prior: PositiveFloat = 0.001
    first_word_prior: PositiveFloat = 0.1
    class_prior: PositiveFloat = 0.005
    unlabelled_weight: PositiveFloat = 1.0
    epochs: PositiveInt = 20
    temperature_start: PositiveFloat = 1.0
    temperature_rate: Share = 0.8
    temperature_end: PositiveFloat = 1.0
    recipe: str = DEFAULT_METHOD
    without: str | None = None

    measure: str = "accuracy"

    @property
    def data(self) -> DataSettings:
        return DataSettings(**{name: getattr(self, name) for name in DataSettings.model_fields})

    @property
    def stopping(self) -> Stopping:
        return Stopping(self.tolerance, self.max_iterations)
