"""The experts whose opinions self-training adds up. Each learns from the current soft labels."""

from typing import NamedTuple, Protocol

import numpy as np

from gefl.methods.auto.start import Problem
from gefl.methods.constraints import keyword_targets
from gefl.support.arrays import Array, Matrix, unit_length
from gefl.support.product import multiply
from gefl.text.constraint_weights import constraint_weights
from gefl.text.weighting import inverse_document_frequencies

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
    experts = [naive_bayes(problem.words, bayes_weight)]
    if recipe.votes:
        experts.append(keyword_votes(problem))
    if recipe.discriminant and trust < 1 and recipe.latent_weight:
        topics = problem.sample.latent.coordinates(max(1, len(problem.sample) // 10), power=0.5)
        weight = (1 - trust) * recipe.latent_weight / (len(problem.knowledge.classes) + 1)
        by_topics = discriminant(topics - topics.mean(axis=0), recipe.shrinkage, weight)
        experts.append(lambda soft_labels: Opinion(by_topics(soft_labels).logits))
    if embedded and recipe.discriminant:
        weight = trust * recipe.discriminant_weight * min(1, len(embedded.vectors) / 3000)
        experts.append(discriminant(embedded.places, recipe.shrinkage, weight))
    if embedded and recipe.names:
        weights = trust * recipe.similarity_weight * problem.class_vectors
        by_names = Opinion(embedded.places @ weights, embedding_weights=weights)
        experts.append(lambda soft_labels: by_names)
    if embedded and recipe.start_weight:
        experts.append(lambda soft_labels: Opinion(trust * recipe.start_weight * start))
    if embedded and recipe.neighbours:
        experts.append(nearest_neighbours(embedded.neighbours, trust * recipe.neighbour_weight))
    return experts


def naive_bayes(words: Matrix, weight: float) -> Expert:
    """Multinomial naive Bayes on (documents, terms) tf-idf."""
    by_term, mean_value = words.T.tocsr(), float(words.data.mean())

    def expert(soft_labels: Array) -> Opinion:
        totals = multiply(by_term, soft_labels)
        weights = naive_bayes_weights(totals, mean_value * soft_labels.shape[1])
        weights *= weight
        return Opinion(multiply(words, weights), word_weights=weights)

    return expert


def naive_bayes_weights(totals: Array, pseudo_count: float) -> Array:
    """(terms, classes) log p(term | class) / p(term), from each class's sum of features.

    Every term gets `pseudo_count` more, divided as the classes divide the corpus, so smoothing
    favours neither large classes nor small ones. Half of a document's words are taken to come
    from the corpus at large, so no single word can rule a class out.
    """
    class_totals = totals.sum(axis=0, dtype=np.float64) + _TINY
    shares = (class_totals / class_totals.sum()).astype(np.float32)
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

    def expert(soft_labels: Array) -> Opinion:
        logits, (size, n_classes) = np.zeros_like(soft_labels), (graph.shape[0], len(soft_labels.T))
        logits[:size] = weight * np.log(multiply(graph, soft_labels[:size]) + 0.1 / n_classes)
        return Opinion(logits)

    return expert


def keyword_votes(problem: Problem) -> Expert:
    """What the keywords say by themselves, which keeps self-training from drifting from them."""
    knowledge, recipe, columns = (
        problem.knowledge,
        problem.recipe,
        problem.knowledge.associations.columns,
    )
    values = problem.words[:, columns]
    log_odds = np.log(np.maximum(keyword_targets(knowledge)[0] * len(knowledge.classes), _TINY))
    log_odds -= log_odds.mean(axis=1, keepdims=True)
    by_presence = (
        (
            recipe.vote_weight
            + recipe.vca * (knowledge.catch_all is not None) / (len(knowledge.classes) - 1)
        )
        * knowledge.strengths[:, np.newaxis]
        * log_odds
    ).astype("f4")
    logits = multiply(constraint_weights(values, "presence"), by_presence)

    # The saved model reads tf-idf, on which these weights cast the same votes on average.
    weights = np.zeros((problem.words.shape[1], len(knowledge.classes)), np.float32)
    weights[columns] = by_presence / mean_values(values)[:, np.newaxis]
    opinion = Opinion(logits, word_weights=weights)
    return lambda soft_labels: opinion


def keyword_profiles(problem: Problem) -> Array:
    """(keywords, classes) each class's keywords as a unit tf-idf vector, however many they are."""
    associations = problem.knowledge.associations
    idf = inverse_document_frequencies(problem.words[:, associations.columns])
    return unit_length(associations.classes.T * idf).T.astype(np.float32)


def mean_values(columns: Matrix) -> Array:
    """The mean of each column's cells that are not 0, or 1 if it has none."""
    return (columns.sum(axis=0) + _TINY) / (columns.count_nonzero(axis=0) + _TINY)
