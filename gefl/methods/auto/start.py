"""The first guess at every document's class: GE-FL on embeddings and a few latent topics.

There a keyword speaks for its whole topic, also in documents that share no word with it, and a
class's name speaks for the documents nearest to it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from gefl.encoder.embeddings import embed
from gefl.features.sample import Embedded, Sample
from gefl.learn.fit import fit_linear
from gefl.learn.terms import Term, generalized_expectation
from gefl.methods.auto.recipe import Recipe
from gefl.methods.constraints import class_weight, loss_terms
from gefl.supervision.associations import Associations
from gefl.supervision.knowledge import Knowledge, name_in_words
from gefl.supervision.references import schapire
from gefl.support.arrays import Array, Matrix, unit_length

_MOST_SPELLINGS = 20  # More would not fit in the encoder's window.


@dataclass(frozen=True)
class Problem:
    """The documents that the recipe learns from, with all that is known of their classes."""

    sample: Sample
    words: Matrix
    """(documents, terms) tf-idf."""
    embedded: Embedded | None
    knowledge: Knowledge
    recipe: Recipe

    @property
    def encoder_trust(self) -> float:
        """From 0 with no encoder, to 1 where it reads every text whole."""
        return 1 - self.recipe.long_text_discount * self.embedded.long_share if self.embedded else 0

    @cached_property
    def has_keyword(self) -> Array:
        """(documents, classes) whether the document has a keyword of the class."""
        return self.knowledge.associations.votes(self.words) > 0

    @cached_property
    def class_vectors(self) -> Array:
        """(dimensions, classes) where each class lies among the embeddings."""
        assert self.embedded
        return _class_vectors(self.embedded, self.knowledge)

    @cached_property
    def narrowness(self) -> Array | float:
        """(classes,) how much less than usual the documents spread along a class's vector.

        It is a log ratio, and 0 with no encoder. A class that is really there spreads them out.
        """
        if not (self.embedded and self.recipe.names and self.class_vectors.any()):
            return 0
        spreads = (self.embedded.places[: len(self.embedded.vectors)] @ self.class_vectors).std(0)
        usual = np.median(spreads[self.class_vectors.any(axis=0)])
        ratios = np.divide(usual, spreads, np.ones_like(spreads), where=spreads > 0)
        return self.embedded.representativeness * np.log(ratios.clip(1))


def first_guess(problem: Problem) -> Array:
    """Fit GE-FL, and return its (documents, classes) logits."""
    recipe, n_classes, trust = problem.recipe, len(problem.knowledge.classes), problem.encoder_trust
    terms = loss_terms(problem.knowledge, problem.words)
    # There are enough directions to tell the classes apart, and too few to single out a keyword.
    directions = max(recipe.directions_per_class * n_classes, recipe.start_directions)
    features = problem.sample.latent.coordinates(directions, power=0.5)
    if problem.embedded:
        features = np.hstack([trust * problem.embedded.places, (1 - trust / 2) * features])
        if recipe.names:
            terms.append(_nearest_documents_term(problem, problem.embedded))
    features = features if recipe.latent_start else problem.words
    return fit_linear(features, n_classes, terms, recipe.start_variance).logits(features)


def _nearest_documents_term(problem: Problem, embedded: Embedded) -> Term:
    """Being near a class's vector, and far from the others, is one more keyword of that class."""
    similarities = embedded.places[: len(embedded.vectors)] @ problem.class_vectors
    second, best = np.sort(similarities, axis=1)[:, -2:].T[:, :, np.newaxis]
    leads = 2 * similarities - np.where(similarities == best, second, best)
    n_documents, n_classes = similarities.shape
    count = max(1, int(problem.recipe.nearest_share * n_documents / n_classes))
    is_near = np.zeros((len(problem.sample), n_classes), np.float32)
    np.put_along_axis(is_near, np.argsort(-leads, axis=0, kind="stable")[:count], 1, axis=0)
    is_near *= similarities.any(axis=0)
    targets = schapire(Associations(np.arange(n_classes), np.eye(n_classes, dtype=bool)))
    strength = class_weight(problem.knowledge)
    return generalized_expectation(sparse.csr_array(is_near), targets, strength)


def _class_vectors(embedded: Embedded, knowledge: Knowledge) -> Array:
    """Unit vectors, or zeros for the catch-all and for a class of which nothing is said.

    A class's vector is the sum of four kinds: its name's, its description's, the mean of its
    keywords', and that of "name: keywords". What all classes have in common is taken from each.
    """
    kinds: list[dict[int, list[str]]] = [{}, {}, {}, {}]
    for number, name in enumerate(map(name_in_words, knowledge.classes)):
        words = [word.replace("*", "") for word in knowledge.spellings[number][:_MOST_SPELLINGS]]
        lead, description = f"{name}: " * bool(name), knowledge.descriptions[number]
        texts = [name], [description and lead + description], words, [lead + ", ".join(words)]
        for kind, own in zip(kinds, texts, strict=True):
            if number != knowledge.catch_all and any(own) and (words or kind is not kinds[3]):
                kind[number] = own
    vectors = np.zeros((len(knowledge.classes), embedded.vectors.shape[1]), np.float32)
    all_texts = sorted({text for kind in kinds for own in kind.values() for text in own})
    if not all_texts:
        return vectors.T
    vector_of = dict(zip(all_texts, embed(all_texts, embedded.encoder), strict=True))
    everything = np.mean(list(vector_of.values()), axis=0)
    is_alone = len({number for kind in kinds for number in kind}) == 1
    for kind in filter(None, kinds):
        means = np.array([np.mean([vector_of[t] for t in own], axis=0) for own in kind.values()])
        centre = everything if len(kind) < len(max(kinds, key=len)) else means.mean(axis=0)
        vectors[list(kind)] += unit_length(
            means - (embedded.vectors.mean(axis=0) if is_alone else centre)
        )
    return unit_length(vectors).T
