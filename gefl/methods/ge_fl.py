"""The paper's model: word counts, Schapire's distributions, a prior of variance 1."""

from gefl.learn.fit import fit_linear
from gefl.methods.constraints import loss_terms
from gefl.methods.scorer import Scorer
from gefl.supervision.knowledge import Knowledge
from gefl.support.arrays import Matrix
from gefl.text.vocabulary import Vocabulary
from gefl.text.weighting import Weighting


def fit_ge_fl(counts: Matrix, vocabulary: Vocabulary, knowledge: Knowledge) -> Scorer:
    terms = loss_terms(knowledge, counts)
    return Scorer(Weighting(), fit_linear(counts, len(knowledge.classes), terms, variance=1.0))
