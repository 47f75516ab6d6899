"""The first guess at every document's class: GE-FL on embeddings and a few latent directions.

There a keyword speaks for its whole topic, also in documents that share no word with it, and a
class's name speaks for the documents nearest to it.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from gefl.encoder.embeddings import embed
from gefl.learn.fit import fit_linear
from gefl.learn.terms import Term, generalized_expectation
from gefl.methods.auto.recipe import Recipe
from gefl.methods.constraints import class_weight, loss_terms
from gefl.methods.sample import Embedded
from gefl.supervision.associations import Associations
from gefl.supervision.knowledge import Knowledge, name_in_words
from gefl.supervision.references import schapire
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.text.latent import LatentSpace

_DIRECTIONS_PER_CLASS = 5
_MOST_SPELLINGS = 20


@dataclass(frozen=True)
class Views:
    """The documents of a sample, seen in each way that the recipe has."""

    words: Matrix
    """(documents, terms) tf-idf."""
    latent: LatentSpace
    embedded: Embedded | None
    class_vectors: Array | None
    """(dimensions, classes) where each class lies among the embeddings."""

    @cached_property
    def similarities(self) -> Array | None:
        """(documents read, classes) the cosine of a document's embedding to a class's."""
        if self.embedded is None or self.class_vectors is None:
            return None
        return self.embedded.places[: self.read] @ self.class_vectors

    @property
    def read(self) -> int:
        """How many documents, from the first, the encoder has read."""
        return len(self.embedded.vectors) if self.embedded else 0


def first_guess(views: Views, knowledge: Knowledge, recipe: Recipe) -> Array:
    """(documents, classes) logits."""
    n_classes = len(knowledge.classes)
    if recipe.even_classes:
        knowledge = replace(knowledge, strengths=knowledge.strengths * _even_factors(knowledge))
    terms = loss_terms(knowledge, views.words)
    # Enough directions to tell the classes apart, and too few to single out the keywords.
    directions = max(_DIRECTIONS_PER_CLASS * n_classes, recipe.start_directions)
    latent = views.latent.places(directions, power=0.5)

    def fitted(dense: Array, terms: list[Term]) -> Array:
        features = dense if recipe.latent_start else views.words
        return fit_linear(features, n_classes, terms, recipe.start_variance).logits(features)

    if not views.embedded:
        return fitted(latent, terms)
    has_words = knowledge.associations.classes.any(axis=0).sum() >= n_classes - 1
    unseen = views.embedded.unseen * has_words
    by_words = unseen * fitted(latent, terms) if unseen else 0
    if views.similarities is not None:
        terms.append(_nearest_documents_term(views, views.similarities, knowledge, recipe))
    both = np.hstack([views.embedded.places, recipe.latent_beside_embeddings * latent])
    return by_words + (1 - unseen) * fitted(both, terms)


def class_vectors(embedded: Embedded, knowledge: Knowledge) -> Array:
    """(dimensions, classes) unit vectors; zeros for a class of which nothing is said.

    A class's vector is the sum of four: its name's, its description's, the mean of its keywords',
    and that of "name: keywords". What all classes have in common is taken from each.
    """
    kinds: list[dict[int, list[str]]] = [{}, {}, {}, {}]
    for number, name in enumerate(map(name_in_words, knowledge.classes)):
        words = [word.replace("*", "") for word in knowledge.spellings[number][:_MOST_SPELLINGS]]
        lead, description = f"{name}: " * bool(name), knowledge.descriptions[number]
        texts = [name], [description and lead + description], words, [lead + ", ".join(words)]
        for kind, its in zip(kinds, texts, strict=True):
            if number != knowledge.catch_all and any(its) and (words or kind is not kinds[3]):
                kind[number] = its
    vectors = np.zeros((len(knowledge.classes), embedded.vectors.shape[1]), np.float32)
    all_texts = sorted({text for kind in kinds for its in kind.values() for text in its})
    if not all_texts:
        return vectors.T
    vector_of = dict(zip(all_texts, embed(all_texts, embedded.encoder), strict=True))
    everything = np.mean(list(vector_of.values()), axis=0)
    is_alone = len({number for kind in kinds for number in kind}) == 1
    for kind in filter(None, kinds):
        means = np.array([np.mean([vector_of[t] for t in its], axis=0) for its in kind.values()])
        centre = everything if len(kind) < len(max(kinds, key=len)) else means.mean(axis=0)
        vectors[list(kind)] += unit_length(
            means - (embedded.vectors.mean(axis=0) if is_alone else centre)
        )
    return unit_length(vectors).T


def nearest_documents(similarities: Array, count: int) -> Array:
    """(count, classes) for each class, the documents nearest to it and furthest from any other."""
    if similarities.shape[1] > 1:
        second, best = np.sort(similarities, axis=1)[:, -2:].T[:, :, np.newaxis]
        similarities = 2 * similarities - np.where(similarities == best, second, best)
    return np.argsort(-similarities, axis=0, kind="stable")[:count]


def _nearest_documents_term(
    views: Views, similarities: Array, knowledge: Knowledge, recipe: Recipe
) -> Term:
    """Being near a class's vector is one more keyword of that class."""
    n_classes = len(knowledge.classes)
    count = max(1, int(recipe.nearest_share * views.read / n_classes))
    is_near = np.zeros((views.words.shape[0], n_classes), np.float32)
    np.put_along_axis(is_near, nearest_documents(similarities, count), 1, axis=0)
    is_near *= similarities.any(axis=0)
    targets = schapire(Associations(np.arange(n_classes), np.eye(n_classes, dtype=bool)))
    return generalized_expectation(sparse.csr_array(is_near), targets, class_weight(knowledge))


def _even_factors(knowledge: Knowledge) -> Array:
    """(words,) factors of mean 1, without which the class with most keywords takes too much."""
    listed = knowledge.associations.classes
    parts = listed / np.maximum(listed.sum(axis=1, keepdims=True), 1)
    factors = parts @ (1 / np.maximum(parts.sum(axis=0), 1))
    is_for = factors > 0
    return np.where(is_for, factors / factors[is_for].mean(), 1) if is_for.any() else factors + 1
