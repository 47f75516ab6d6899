"""The first guess at every document's class: GE-FL on embeddings and a few latent topics.

There a keyword speaks for its whole topic, also in documents that share no word with it, and a
class's name speaks for the documents nearest to it.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest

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
from gefl.text.vocabulary import document_frequencies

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
    def support(self) -> Array:
        """(terms + 1,) how well each term is attested, from near 0 for a rare one to 1.

        The last value is for a keyword that occurs nowhere.
        """
        frequencies = np.append(document_frequencies(self.words), 0) + 1
        return frequencies / (frequencies + self.recipe.extra_documents)

    @cached_property
    def class_vectors(self) -> Array:
        """(dimensions, classes) where each class lies among the embeddings."""
        assert self.embedded
        return _class_vectors(self, self.embedded)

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
    terms = loss_terms(_with_rare_keywords_weakened(problem), problem.words)
    # There are enough directions to tell the classes apart, and too few to single out a keyword.
    directions = max(recipe.directions_per_class * n_classes, recipe.start_directions)
    features = problem.sample.latent.coordinates(directions, power=0.5)
    if problem.embedded:
        features = np.hstack([trust * problem.embedded.places, (1 - trust / 2) * features])
        if recipe.names:
            terms.append(_nearest_documents_term(problem, problem.embedded))
    features = features if recipe.latent_start else problem.words
    return fit_linear(features, n_classes, terms, recipe.start_variance).logits(features)


def _with_rare_keywords_weakened(problem: Problem) -> Knowledge:
    """Each keyword's strength is scaled by its support, beside that of the best one of its class.

    GE-FL gives every keyword the same say, so one of two documents could move a whole topic.
    """
    knowledge, listed = problem.knowledge, problem.knowledge.associations
    support = problem.support[listed.columns]
    best_of_class = (listed.classes.T * support).max(axis=1, initial=0)
    best = np.maximum((listed.classes * best_of_class).max(axis=1), support)
    return replace(knowledge, strengths=knowledge.strengths * support / best)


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


def _class_vectors(problem: Problem, embedded: Embedded) -> Array:
    """Unit vectors, or zeros for the catch-all and for a class of which nothing is said.

    A class's vector is the sum of one for each kind of text that describes it. What all classes
    have in common is taken from each.
    """
    n_classes, catch_all = len(problem.knowledge.classes), problem.knowledge.catch_all
    described = {n: _texts_about(problem, n) for n in range(n_classes) if n != catch_all}
    kinds = [{n: own[kind] for n, own in described.items() if own[kind]} for kind in range(4)]
    vectors = np.zeros((n_classes, embedded.vectors.shape[1]), np.float32)
    all_texts = sorted({text for kind in kinds for own in kind.values() for text in own})
    if not all_texts:
        return vectors.T
    vector_of = dict(zip(all_texts, embed(all_texts, embedded.encoder), strict=True))
    everything = np.mean(list(vector_of.values()), axis=0)
    is_alone = len({number for kind in kinds for number in kind}) == 1

    def mean_vector(weights: dict[str, float]) -> Array:
        return np.average([vector_of[text] for text in weights], 0, list(weights.values()))

    for kind in filter(None, kinds):
        means = np.array([mean_vector(own) for own in kind.values()])
        centre = everything if len(kind) < len(max(kinds, key=len)) else means.mean(axis=0)
        vectors[list(kind)] += unit_length(
            means - (embedded.vectors.mean(axis=0) if is_alone else centre)
        )
    return unit_length(vectors).T


def _texts_about(problem: Problem, number: int) -> list[dict[str, float]]:
    """Four kinds of weighted texts: a class's name, description, keywords and "name: keywords"."""
    knowledge = problem.knowledge
    name, description = name_in_words(knowledge.classes[number]), knowledge.descriptions[number]
    support = {
        word.replace("*", ""): problem.support[-1 if column is None else column]
        for word, column in knowledge.spellings[number].items()
    }
    keywords = dict(nlargest(_MOST_SPELLINGS, support.items(), key=lambda pair: pair[1]))
    # A text cannot weigh its words, so it lists only those with half of the best one's support.
    main = sorted(word for word in keywords if 2 * support[word] >= max(keywords.values()))
    lead = f"{name}: " * bool(name)
    return [
        {name: 1} if name else {},
        {lead + description: 1} if description else {},
        keywords,
        {lead + ", ".join(main): 1} if main else {},
    ]
