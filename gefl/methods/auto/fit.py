"""The default recipe from end to end: counts and knowledge become one linear model on tf-idf."""

import numpy as np
from threadpoolctl import threadpool_limits

from gefl.learn.linear import LinearModel
from gefl.methods.auto.discriminant import Discriminant
from gefl.methods.auto.latent import LatentSpace
from gefl.methods.auto.recipe import FULL_RECIPE, Recipe
from gefl.methods.auto.sampling import sample_rows
from gefl.methods.auto.self_training import SelfTraining
from gefl.methods.auto.start import starting_logits
from gefl.methods.auto.statements import honour_statements
from gefl.methods.ge_fl import fit_ge_fl
from gefl.methods.scorer import Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.text.vocabulary import Vocabulary, document_frequencies
from gefl.text.weighting import Weighting

_DISCRIMINANT_DIRECTIONS = 150


def fit_auto(
    counts: Matrix, vocabulary: Vocabulary, knowledge: Knowledge, recipe: Recipe = FULL_RECIPE
) -> Scorer:
    if not counts.nnz:
        return fit_ge_fl(counts, vocabulary, knowledge)  # there are only the shares to learn
    # With no constant added, idf is a stop list for any language.
    idf = np.log((counts.shape[0] + 1) / np.maximum(document_frequencies(counts), 1))
    weighting = Weighting("sublinear", idf.astype(np.float32), "l2")
    features = weighting.apply(counts)
    sample = sample_rows(counts, knowledge)
    seen = features[sample]
    directions = _start_directions(len(knowledge.classes))

    # Threaded BLAS would make the model depend on the number of cores.
    with threadpool_limits(1, user_api="blas"):
        space = LatentSpace.of(seen, max(directions, _DISCRIMINANT_DIRECTIONS))
        start = starting_logits(features, sample, space.strongest(directions), knowledge, recipe)
        discriminant = Discriminant.of(seen, space)
        model = SelfTraining(features, sample, knowledge, discriminant, recipe).run(start)
    if recipe.calibration:
        model = _calibrated(model, seen)
    return Scorer(weighting, honour_statements(model, seen, knowledge))


def _start_directions(n_classes: int) -> int:
    """Enough to tell the classes apart, and too few to single out the documents with keywords."""
    return min(max(5 * n_classes, 40), 400)


def _calibrated(model: LinearModel, features: Matrix) -> LinearModel:
    """Self-training is too sure of itself, and the more so the longer a corpus's documents are."""
    temperature = float(np.sqrt(features.sum() / features.shape[0]))
    return LinearModel(model.weights / temperature, model.intercept / temperature)
