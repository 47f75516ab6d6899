"""The stages of the default recipe, each with a switch, and the constants that were tuned."""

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
    """Keywords vote in every round, and so does the first guess."""
    discriminant: bool = True
    """Linear discriminants on the embeddings and the latent topics are among the experts."""
    neighbours: bool = True
    """A document leans toward the labels of the documents nearest to it."""
    skew: bool = True
    """The class prior favours large classes, and holds back any that outgrows its keywords."""
    catch_all_share: bool = True
    """Self-training starts from an estimate of the catch-all's share."""
    calibration: bool = True
    """Scale the confidence to the expected accuracy. No label changes."""

    # The first guess.
    start_directions: int = 40
    """GE-FL gets this many latent topics, or `directions_per_class` for each class if more."""
    directions_per_class: int = 5
    start_variance: float = 6.0
    nearest_share: float = 0.2
    """A class's name speaks for this part of an even share of the documents."""
    sharpening: float = 2.5
    """GE-FL aims at 0.9 and is held back by its prior, so it guesses better than it claims."""

    # The experts.
    rounds: int = 10
    long_text_discount: float = 0.5
    """How much less the encoder is trusted where it reads only excerpts of every text."""
    bayes_weight: float = 1.7
    bayes_weight_alone: float = 2.2
    """The weight of naive Bayes where there is no encoder."""
    discriminant_weight: float = 0.2
    shrinkage: float = 0.4
    """How far a discriminant's covariance is drawn toward a sphere."""
    documents_per_direction: int = 10
    """With fewer, a discriminant only repeats the labels that it is given."""
    similarity_weight: float = 5.0
    neighbour_weight: float = 1.3
    start_weight: float = 0.5
    vote_weight: float = 0.35
    catch_all_vote_weight: float = 1.5
    """Beside a catch-all, the listed classes divide this further weight among their votes."""

    # The sizes of the classes.
    small_corpus: int = 1_000
    """A corpus is small below so many documents: too few for estimates, and for rare words."""
    extra_documents: int = 10
    """Counts of documents are smoothed by so many, so that chance decides less in small ones."""
    leaning: float = 0.3
    """The encoder's experts even out the classes, so the prior's power is so much over 1."""
    outgrowth_penalty: float = 1.5
    absence_penalty: float = 25.0
    catch_all_coefficients: tuple[float, ...] = (-4.0, -6.2, 2.7)
    """An intercept, and a slope for each sign of the catch-all's size."""
    catch_all_push: float = 2.0
    """In logits, the most by which that estimate raises the catch-all, with no encoder."""

    confidence_coefficients: tuple[float, ...] = (-0.37, 0.78, 0.16)
    """An intercept, and a slope for each rate of agreement."""

    # Several labels.
    further_evidence: float = 0.6
    """The part of a class's usual keyword evidence that earns a further label."""
    least_certainty: float = 0.05
    """For a label with no keyword: its probability, times the expected accuracy squared."""

    # Labelled documents.
    label_variance: float = 0.5
    """The prior variance of the change that labels make to a weight."""
    sample_variance: float = 6.0
    """The same, where the labels are a fair sample."""
    intercept_variance: float = 0.5
    """Of the change that a fair sample makes to the sizes of the classes."""
    labels_to_trust: int = 50
    """A sample of this size gets half of those two variances."""


FULL_RECIPE = Recipe()
STAGES = [field.name for field in fields(Recipe) if field.type is bool]
