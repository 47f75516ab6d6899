"""The stages of the default recipe, each with a switch, and the constants that were tuned."""

from dataclasses import dataclass, fields

FEW_DOCUMENTS = 100
"""A word of one document only confirms its label, but a smaller corpus has few others."""


@dataclass(frozen=True)
class Recipe:
    """One set of values serves every task. docs/default-recipe.md says what each stage is worth."""

    latent_start: bool = True
    """Fit GE-FL on embeddings and latent directions. Off: on the words."""
    names: bool = True
    """A class's name, keywords and description speak for the documents nearest to them."""
    even_classes: bool = True
    """Each class's keywords together weigh the same in GE-FL, however many they are."""
    self_training: bool = True
    """Relabel and refit several times. Off: once."""
    votes: bool = True
    """Keywords keep voting, in each round and in the final weights."""
    discriminant: bool = True
    """Add a linear discriminant on the embeddings, or else on the latent directions."""
    neighbours: bool = True
    """A document leans toward the labels of those with the nearest embeddings."""
    skew: bool = True
    """Lean toward large classes, most where the keywords confirm them. Off: plain shares."""
    catch_all_share: bool = True
    """Estimate the catch-all's share from where the keywords run out."""
    scarce_classes: bool = True
    """A class that the documents show no sign of is kept small."""
    calibration: bool = True
    """Bring the confidence to the rate at which the views agree. No label changes."""

    start_directions: int = 40
    start_variance: float = 3.0
    latent_beside_embeddings: float = 0.5
    nearest_share: float = 0.3
    """Of an even class's size: how many documents a name speaks for."""
    sharpening: float = 2.5
    """GE-FL aims at 0.9 and is held back by its prior, so it guesses better than it claims."""

    rounds: int = 10
    smoothing: float = 1.0
    """Occurrences that naive Bayes adds to every term, for each class."""
    shrinkage: float = 0.4
    """How far a discriminant's covariance is drawn toward a sphere."""
    leaning: float = 0.95
    keyword_trust: float = 3.0
    """How much further the prior leans where the keywords' frequencies show the same skew."""
    vote_weight: float = 0.3
    """The part of a reference distribution's log odds that a keyword adds."""
    match_weight: float = 5.0
    """Of the cosine between a document's words and a class's keywords."""

    # The weights of the views for a document that the encoder has not read...
    bayes_weight: float = 2.5
    left_out_weight: float = 1.3
    """A further factor where a document's own words are left out of what judges it."""
    latent_weight: float = 1.0
    """Divided by the number of classes and one: a few directions tell only a few classes apart."""

    # ...and for one that it has.
    read_bayes_weight: float = 1.7
    start_weight: float = 0.7
    embedding_weight: float = 0.28
    documents_for_embeddings: int = 3_000
    """With fewer, the discriminant on embeddings weighs less: it only repeats its labels."""
    similarity_weight: float = 5.0
    neighbour_weight: float = 1.0
    long_text_discount: float = 0.6
    """How far these give way to the first two, where the encoder sees only how texts open."""

    guess_weight: float = 1.0
    label_weight: float = 30.0
    """In the final fit, of a guessed label and of a known one, against a prior of variance 1."""
    small_corpus_boost: float = 5.0
    """How many times more the similarity to a class counts there, in the smallest corpus."""
    base_weight: float = 0.7
    """Of self-training's linear parts, from which the final fit starts."""
    labels_to_halve_guesses: float = 20.0
    """For each class. Guesses and those parts fade as labels grow."""
    restored_part: float = 0.6
    """Of what has faded, which returns after the fit: two models err less than one."""

    further_evidence: float = 0.6
    """With several labels, the part of a class's usual evidence that earns a further label."""
    other_words_weight: float = 0.25
    """In that evidence, beside the keywords."""
    pair_weight: float = 0.5
    """Of two documents joined into one, in the final fit."""
    likeness_for_a_label: float = 0.4
    """A document keeps a label if it is this much as like the class as its own documents are."""


FULL_RECIPE = Recipe()
STAGES = [field.name for field in fields(Recipe) if field.type is bool]
