"""The experts whose opinions self-training adds up. Each learns from the current soft labels."""

from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from gefl.features.sample import NEIGHBOURS
from gefl.methods.auto.start import Problem
from gefl.methods.constraints import keyword_targets
from gefl.support.arrays import Array, Matrix
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights

_TINY = 1e-3  # It keeps an empty class, or a probability of 0, from dividing by zero.


class Opinion(NamedTuple):
    """What an expert says, with any part of it that a linear model can say of new documents."""

    logits: Array
    """(documents, classes)"""
    word_weights: Array | float = 0
    embedding_weights: Array | float = 0


class Expert(Protocol):
    """Anything that forms an opinion of the documents from their soft labels."""

    def __call__(self, soft_labels: Array) -> Opinion:
        """Learn from (documents, classes) soft labels, in which a row of zeros teaches nothing."""


def experts_for(problem: Problem, start: Array) -> list[Expert]:
    """The experts, each at its weight, with naive Bayes first.

    Args:
        problem: The documents. Experts that rest on the encoder count as far as it is trusted.
        start: (documents, classes) The logits of the first guess.
    """
    recipe, embedded, trust = problem.recipe, problem.embedded, problem.encoder_trust
    bayes_weight = trust * recipe.bayes_weight + (1 - trust) * recipe.bayes_weight_alone
    # With few documents and no encoder, a document's rare words would only confirm its own label.
    is_scant = not embedded and len(problem.sample) < recipe.small_corpus
    experts = [naive_bayes(problem.words, bayes_weight, leave_one_out=is_scant)]
    if recipe.votes:
        experts += [keyword_votes(problem), fixed(Opinion(trust * recipe.start_weight * start))]
    directions = max(1, len(problem.sample) // recipe.documents_per_direction)
    if recipe.discriminant and trust < 1:
        # A few directions can tell only a few classes apart.
        topics = problem.sample.latent.coordinates(directions, power=0.5)
        weight = (1 - trust) / (len(problem.knowledge.classes) + 1)
        by_topics = discriminant(topics - topics.mean(axis=0), recipe.shrinkage, weight)
        experts.append(lambda soft_labels: Opinion(by_topics(soft_labels).logits))
    if embedded and recipe.discriminant:
        weight = trust * recipe.discriminant_weight * min(1, directions / embedded.places.shape[1])
        weight *= embedded.representativeness
        experts.append(discriminant(embedded.places, recipe.shrinkage, weight))
    if embedded and recipe.names:
        weights = trust * recipe.similarity_weight * problem.class_vectors
        experts.append(fixed(Opinion(embedded.places @ weights, embedding_weights=weights)))
    if embedded and recipe.neighbours:
        experts.append(nearest_neighbours(embedded.neighbours, trust * recipe.neighbour_weight))
    return experts


def naive_bayes(words: Matrix, weight: float, leave_one_out: bool) -> Expert:
    """Multinomial naive Bayes on (documents, terms) tf-idf.

    With `leave_one_out`, each document is judged by what the others teach, which is slower.
    """
    by_term, mean_value = words.T.tocsr(), float(words.data.mean())

    def expert(soft_labels: Array) -> Opinion:
        totals, pseudo_count = multiply(by_term, soft_labels), mean_value * soft_labels.shape[1]
        sizes = totals.sum(axis=0, dtype=np.float64)
        weights = weight * naive_bayes_weights(totals, sizes, pseudo_count)
        if not leave_one_out:
            return Opinion(multiply(words, weights), weights)
        own = soft_labels.repeat(np.diff(words.indptr), axis=0) * words.data[:, np.newaxis]
        by_cell = naive_bayes_weights((totals[words.indices] - own).clip(0), sizes, pseudo_count)
        cells = sparse.csr_array((words.data, np.arange(words.nnz), words.indptr))
        return Opinion(weight * multiply(cells, by_cell), weights)

    return expert


def naive_bayes_weights(totals: Array, sizes: Array, pseudo_count: float) -> Array:
    """(terms, classes) log p(term | class) / p(term), from each class's `totals` and their sum.

    Every term gets `pseudo_count` more, divided as the classes divide the corpus, so smoothing
    favours neither large classes nor small ones. Half of a document's words are taken to come
    from the corpus at large, so no single word can rule a class out.
    """
    shares = ((sizes + _TINY) / (sizes + _TINY).sum()).astype(np.float32)
    ratios = totals + pseudo_count * shares
    ratios /= ratios.sum(axis=1, keepdims=True)
    ratios /= 2 * shares
    ratios += 0.5
    return np.log(ratios, out=ratios)


def discriminant(points: Array, shrinkage: float, weight: float) -> Expert:
    """Fisher's linear discriminant on centred points, with a shrunken covariance.

    Naive Bayes counts correlated words many times over, and so drifts toward the corpus's loudest
    themes. Here a loud theme counts no more than a quiet one.
    """
    covariance = points.T @ points / len(points)
    sphere = max(covariance.diagonal().mean(), _TINY**3) * np.eye(len(covariance), dtype=np.float32)
    precision = np.linalg.inv((1 - shrinkage) * covariance + shrinkage * sphere)

    def expert(soft_labels: Array) -> Opinion:
        sizes = soft_labels.sum(axis=0) + _TINY
        means = points.T @ soft_labels / sizes
        # Woodbury's identity takes the spread between the classes out of the covariance.
        weights = precision @ means
        between = (1 - shrinkage) * (sizes / len(points))[:, np.newaxis] * (means.T @ weights)
        weights = weight * weights @ np.linalg.inv(np.eye(len(sizes), dtype=np.float32) - between)
        logits = points @ weights - (means * weights).sum(axis=0) / 2
        return Opinion(logits, embedding_weights=weights)

    return expert


def nearest_neighbours(graph: Matrix, weight: float) -> Expert:
    """The log of the mean label of a document's neighbours. The graph covers the first ones."""
    size = graph.shape[0]

    def expert(soft_labels: Array) -> Opinion:
        # One more neighbour, of no particular class, keeps any class from being ruled out.
        around = multiply(graph, soft_labels[:size]) + 1 / (NEIGHBOURS * soft_labels.shape[1])
        logits = np.zeros_like(soft_labels)
        logits[:size] = weight * np.log(around)
        return Opinion(logits)

    return expert


def keyword_votes(problem: Problem) -> Expert:
    """What the keywords say by themselves, which keeps self-training from drifting from them."""
    knowledge, weight = problem.knowledge, problem.recipe.vote_weight
    columns, n_classes = knowledge.associations.columns, len(knowledge.classes)
    if knowledge.catch_all is not None:
        weight += problem.recipe.catch_all_vote_weight / (n_classes - 1)
    log_odds = np.log(np.maximum(keyword_targets(knowledge)[0] * n_classes, _TINY))
    log_odds -= log_odds.mean(axis=1, keepdims=True)
    votes = (weight * knowledge.strengths[:, np.newaxis] * log_odds).astype(np.float32)
    values = problem.words[:, columns]

    # The saved model reads tf-idf, on which these weights cast the same votes on average.
    mean_values = (values.sum(axis=0) + _TINY) / (values.count_nonzero(axis=0) + _TINY)
    weights = np.zeros((problem.words.shape[1], n_classes), np.float32)
    weights[columns] = votes / mean_values[:, np.newaxis]
    return fixed(Opinion(multiply(constraint_weights(values, "presence"), votes), weights))


def fixed(opinion: Opinion) -> Expert:
    """An expert that learns nothing."""
    return lambda soft_labels: opinion
