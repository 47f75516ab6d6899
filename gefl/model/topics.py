"""Groups documents by topic, to show what the classes could be.

A document is a point: its embedding beside its place in the corpus's LSA. Each point is averaged
with its nearest neighbours, which draws dense regions together, and k-means divides the result.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from statistics import median_low

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from gefl.encoder.choice import AUTO, choose_encoder
from gefl.encoder.runtime import Embed
from gefl.features.sample import Sample
from gefl.model.distinctive_words import distinctive_words
from gefl.model.text_model import TextModel
from gefl.model.typical import typical_rows
from gefl.supervision.knowledge import catch_all_of
from gefl.support.arrays import Array, Matrix
from gefl.support.errors import GeflError
from gefl.text.boilerplate import without_boilerplate
from gefl.text.languages import survey_languages
from gefl.text.vocabulary import Vocabulary

_DOUBTFUL = 0.6
_CLUSTERED = 8_000
"""So many documents are clustered. Any others join the group with the nearest centre."""
_DIMENSIONS = 100
_LATENT_WEIGHT = 0.5
_NEIGHBOURS = 15
_SMOOTHING_STEPS = 2
_COUNTS_TRIED = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25)
_TOLERANCE = 0.05
_RESTARTS = 4
_WORDS_IN_A_NAME = 2
_HANDLE = re.compile(r"(?<!\w)@(\w+)")
_HANDLES = 30


@dataclass(frozen=True)
class Topic:
    """A group of similar documents."""

    name: str
    """Made of its first words, and unlike the other groups' names."""
    share: float
    """Its share of the documents that were grouped."""
    documents: int
    words: list[str]
    """The words and phrases that set it apart, best first. They can serve as keywords."""
    typical: list[int]
    """The rows of a few typical documents, among all the texts."""


def rows_to_group(
    model: TextModel, name: str, texts: Sequence[str], given: Iterable[int], confidence: Array
) -> tuple[int, ...]:
    """The documents in which to look for what a class hides.

    They are the `given` rows, which have the class `name`. For the catch-all they are also the
    `texts` with no keyword and a low `confidence`, since the model gives most of a missing class
    to the nearest listed one.
    """
    rows = set(given)
    if name == catch_all_of(model.words):
        keywords = Vocabulary(model.words.patterns.names, model.words.patterns)
        counts = keywords.count(without_boilerplate(texts, model.boilerplate))
        rows.update(np.flatnonzero((counts.sum(axis=1) == 0) & (confidence < _DOUBTFUL)).tolist())
    return tuple(sorted(rows))


def find_topics(
    sample: Sample,
    count: int | None = None,
    encoder: str | Embed = AUTO,
    rows: Collection[int] | None = None,
) -> list[Topic]:
    """Group documents by topic, largest group first. The same texts always give the same groups.

    Args:
        sample: The corpus's sample, as `count_texts` makes it.
        count: How many groups to make; by default, as many as the documents fall into.
        encoder: As for training. With none, documents are grouped by their words alone.
        rows: Group only these rows of the texts, such as those of one class. Words are still chosen
            to be rare in all the other documents.
    """
    places = sample.place_of_row if rows is None else sample.place_of_row[list(rows)]
    members, copies = np.unique(places[places < len(sample)], return_counts=True)
    if len(members) < 2 * (count or 2):
        raise GeflError(
            f"There are only {len(members):,} different documents to group. "
            f"{count or 2} groups need at least {2 * (count or 2)}."
        )
    languages = survey_languages(sample.texts)
    chosen = choose_encoder(encoder, sample.texts, languages)
    handles, addressees = _mentions([sample.texts[member] for member in members.tolist()])
    points = _points(sample, members, chosen, addressees)
    groups = _cluster(points, count)
    sizes = np.bincount(groups, copies)
    order = [group for group in np.argsort(-sizes, kind="stable").tolist() if sizes[group]]
    group_of = np.full(len(sample), -1)
    group_of[members] = groups
    words = distinctive_words(sample, group_of, languages, chosen, handles)
    shares = sizes / sizes.sum()
    return [
        Topic(
            name,
            float(shares[group]),
            round(shares[group] * len(places)),
            words[group],
            sample.rows[members[groups == group][typical_rows(points[groups == group])]].tolist(),
        )
        for group, name in zip(order, _names([words[group] for group in order]), strict=True)
    ]


def _mentions(texts: Sequence[str]) -> tuple[list[str], Array]:
    """The commonest @handles, and (texts, handles) which texts have each."""
    found = [set(_HANDLE.findall(text.lower())) if "@" in text else set() for text in texts]
    counts = Counter(handle for own in found for handle in sorted(own)).most_common(_HANDLES)
    handles = [handle for handle, count in counts if count >= _NEIGHBOURS]
    return handles, np.array([[handle in own for handle in handles] for own in found], np.float32)


def _points(sample: Sample, members: Array, encoder: Embed | None, addressees: Array) -> Array:
    latent = sample.latent.coordinates(power=0.5)[members]
    points = normalize(latent - latent.mean(axis=0))
    if encoder:
        embedded = sample.embedded(encoder).places[members]
        points = np.hstack([embedded - embedded.mean(axis=0), _LATENT_WEIGHT * points])
    with threadpool_limits(1):
        if addressees.size:  # Otherwise tweets would be grouped by whom they are sent to.
            points = points - addressees @ np.linalg.lstsq(addressees, points)[0]
        if min(points.shape) > _DIMENSIONS:
            points = PCA(_DIMENSIONS, random_state=0).fit(points[:_CLUSTERED]).transform(points)
    return normalize(points)


def _cluster(points: Array, count: int | None) -> Array:
    """Each point's group, by number."""
    core, rest = np.split(points, [_CLUSTERED])
    with threadpool_limits(1):  # Otherwise the result could depend on the number of cores.
        graph = kneighbors_graph(core, int(np.clip(len(core) // 10, 1, _NEIGHBOURS)))
        graph = sparse.csr_array(graph + graph.T, dtype=np.float32)
        smoothed, averaging = core, normalize(graph, "l1")
        for _ in range(_SMOOTHING_STEPS):
            smoothed = averaging @ smoothed
        smoothed = normalize(smoothed)
        groups = _k_means(smoothed, count or _natural_count(smoothed, graph), _RESTARTS)
        centres = normalize(np.equal.outer(range(groups.max() + 1), groups) @ core)
        return np.concatenate([groups, (rest @ centres.T).argmax(axis=1)])


def _k_means(points: Array, count: int, restarts: int = 1) -> Array:
    # There can be no more groups than distinct points, which a few dimensions tell apart.
    count = min(count, len(np.unique(points[:, :5].round(5), axis=0)))
    return KMeans(count, n_init=restarts, random_state=0).fit_predict(points)


def _natural_count(points: Array, graph: Matrix) -> int:
    """The middle one of the counts that divide the graph of neighbours about equally cleanly."""
    counts = [count for count in _COUNTS_TRIED if 2 * count <= len(points)]
    scores = np.array([_modularity(graph, _k_means(points, count)) for count in counts])
    return median_low(compress(counts, np.isclose(scores, scores.max(), rtol=_TOLERANCE)))


def _modularity(graph: Matrix, groups: Array) -> float:
    """The share of the links that stay within a group, less that which chance would give."""
    links, total = graph.tocoo(), graph.sum()
    within = links.data[groups[links.row] == groups[links.col]].sum() / total
    return float(within - np.square(np.bincount(groups, graph.sum(axis=1)) / total).sum())


def _names(word_lists: Sequence[list[str]]) -> list[str]:
    """No word belongs to two groups, so the names differ."""
    return [
        " & ".join(words[:_WORDS_IN_A_NAME]) if words else f"topic {number}"
        for number, words in enumerate(word_lists, 1)
    ]
