"""The stages of the default recipe, each with a switch, and all the constants that were tuned."""

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Recipe:
    """One set of values serves every task. docs/default-recipe.md says what each stage is worth."""

    latent_start: bool = True
    """Fit GE-FL to embeddings and latent topics. Without it, GE-FL is fitted to the words."""
    names: bool = True
    """A class's name, keywords and description speak for the documents nearest to them."""
    self_training: bool = True
    """Relabel the documents several times. Without it, they are relabelled once."""
    votes: bool = True
    """Keywords vote in every round."""
    discriminant: bool = True
    """A linear discriminant on the embeddings and the latent topics is one of the experts."""
    neighbours: bool = True
    """A document leans toward the labels of the documents nearest to it."""
    skew: bool = True
    """The class prior favours large classes, and holds back any that outgrows its keywords."""
    catch_all_share: bool = True
    """The keywords' coverage bounds the share of the listed classes."""
    calibration: bool = True
    """Scale the confidence to the expected accuracy. No label changes."""

    long_text_discount: float = 0.5
    """How much less the encoder is trusted where it reads only excerpts of every text."""

    start_directions: int = 40
    """GE-FL gets this many latent topics, or `directions_per_class` for each class if more."""
    directions_per_class: int = 5
    start_variance: float = 6.0
    nearest_share: float = 0.2
    """A class's name speaks for this part of an even share of the documents."""
    sharpening: float = 2.5
    """GE-FL aims at 0.9 and is held back by its prior, so it guesses better than it claims."""

    rounds: int = 10
    bayes_weight: float = 1.7
    bayes_weight_alone: float = 2.2
    """The weight of naive Bayes where there is no encoder."""
    discriminant_weight: float = 0.3
    shrinkage: float = 0.4
    """How far the discriminant's covariance is drawn toward a sphere."""
    similarity_weight: float = 5.0
    neighbour_weight: float = 1.3
    vote_weight: float = 0.3
    vca: float = 0.0
    start_weight: float = 0.5
    latent_weight: float = 1.0

    leaning: float = 1.1
    """The power of the class sizes in the prior. Self-training tends to even them out."""
    outgrowth_penalty: float = 1.5
    keyword_recall: float = 0.85
    """Beside a catch-all, the keywords' documents number about this part of their classes."""
    theme_gain: float = 10.0
    """A catch-all is taken to be this many times as large as the themes that it finds alone."""
    kb: float = 2.0

    base_weight: float = 0.7
    """The final fit starts from this multiple of the experts' own weights."""

    confidence_coefficients: tuple[float, ...] = (-0.61, 0.78, 0.24)
    """An intercept, and a slope for each rate of agreement."""

    label_variance: float = 1.0
    """Of the change that labels make to a word's weight."""
    sample_variance: float = 4.0
    """The same, where the labels are a fair sample. It covers the intercept too."""
    nuisance: float = 10.0
    bias: float = 0.5
    keyword_model_weight: float = 0.8
    """How much of the keyword model a fair sample of labels starts from."""

    further_evidence: float = 0.6
    """With several labels, the part of a class's usual evidence that earns a further label."""
    other_words_weight: float = 0.25
    pair_weight: float = 0.5
    own: bool = True
    alike: float = 0.4
    least: float = 1000
    missed: float = 0.7


FULL_RECIPE = Recipe()
STAGES = [field.name for field in fields(Recipe) if field.type is bool]
