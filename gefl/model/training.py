"""The one road from texts and words to a model: count, fit to keywords, correct with labels."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gefl.encoder.choice import AUTO, NO_ENCODER, choose_encoder
from gefl.encoder.embeddings import reads_any_language
from gefl.encoder.record import EncoderRecord
from gefl.encoder.runtime import Embed
from gefl.features.sample import Sample, distinct_rows
from gefl.keywords.index import TextIndex
from gefl.keywords.patterns import Pattern, Patterns
from gefl.methods.auto.recipe import FULL_RECIPE, Recipe
from gefl.methods.registry import DEFAULT_METHOD, method_named
from gefl.methods.scorer import Features, Scorer
from gefl.model.corpus import CountedTexts, PreparedCorpus
from gefl.model.text_model import Predictions, Scores, TextModel
from gefl.supervision.knowledge import Knowledge, catch_all_of, gather_knowledge, name_in_words
from gefl.supervision.missing_words import describe_missing, missing_words
from gefl.supervision.words import Keyword, Words
from gefl.support.arrays import Array, Matrix
from gefl.support.errors import GeflError
from gefl.text import boilerplate
from gefl.text.languages import UNKNOWN, LanguageMix, taught_languages
from gefl.text.vocabulary import Vocabulary

__all__ = ["CountedTexts", "Training", "count_texts", "train", "train_on_counts"]

_NEARLY_ALL, _HARDLY_ANY = 0.9, 0.02
_LEAST_LANGUAGE_SHARE = 0.01
"""A rarer language in the survey is likely a mistake of the detector's."""


@dataclass(frozen=True)
class _KeywordStep:
    """All that training needs but the labels. What it computes is kept for the next labels."""

    counted: CountedTexts
    words: Words
    knowledge: Knowledge
    features: Features
    method: str
    recipe: Recipe
    languages: tuple[str, ...] = ()
    """Those that the model learns. The paper's method does not tell languages apart."""

    @cached_property
    def scorer(self) -> Scorer:
        return method_named(self.method).fit(self.features, self.knowledge, self.recipe)

    @cached_property
    def embeddings(self) -> Array:
        return self.features.embeddings(np.arange(len(self.features.texts)))

    @cached_property
    def scores(self) -> Scores:
        embeddings = self.embeddings if self.scorer.meaning else None
        return self.model(self.scorer).scores(self.features.texts, self.counted.counts, embeddings)

    def model(self, scorer: Scorer) -> TextModel:
        corpus, embedded = self.counted.corpus, self.features.embedded
        return TextModel(
            self.knowledge.classes,
            self.counted.vocabulary,
            scorer,
            self.words,
            self.method,
            corpus.settings,
            self.knowledge.multi_label,
            corpus.boilerplate,
            EncoderRecord.of(embedded.encoder) if embedded and scorer.meaning else None,
            corpus.profile,
            languages=self.languages,
        )

    def with_labels(self, labels: Mapping[int, str], sampled: Collection[int]) -> "Training":
        method, corpus = method_named(self.method), self.counted.corpus
        knowledge = self.knowledge.with_labels(dict(sorted(labels.items())), self.words.origin)
        if not labels:
            return Training(self.model(self.scorer), knowledge, self)

        # Equal texts count once, in an order of their own, and not at all if their labels differ.
        rows_of: dict[str, list[int]] = {}
        for row in sorted(labels, key=lambda row: (corpus.digests[row], corpus.texts[row])):
            rows_of.setdefault(corpus.digests[row], []).append(row)
        agreed = {d: rows for d, rows in rows_of.items() if len({labels[r] for r in rows}) == 1}
        distinct = {rows[0]: labels[rows[0]] for rows in agreed.values()}
        if method.correct:
            sampled = set(sampled)
            sampled = [rows[0] for rows in agreed.values() if not sampled.isdisjoint(rows)]
            taught = self.knowledge.with_labels(distinct, self.words.origin)
            scorer = method.correct(self.scorer, self.features, taught, sampled, self.recipe)
        else:
            scorer = method.fit(self.features, knowledge, self.recipe)
        known_labels = {corpus.digests[row]: label for row, label in distinct.items()}
        model = replace(
            self.model(scorer), labelled_digests=frozenset(rows_of), known_labels=known_labels
        )
        return Training(model, knowledge, self)


@dataclass(frozen=True)
class Training:
    """A model with what it was fitted to. It unpacks into the model, counts and knowledge."""

    model: TextModel
    knowledge: Knowledge
    _step: _KeywordStep

    def __iter__(self) -> Iterator[Any]:
        return iter((self.model, self.counts, self.knowledge))

    @property
    def counted(self) -> CountedTexts:
        """The training documents."""
        return self._step.counted

    @property
    def counts(self) -> Matrix:
        """The (documents, terms) counts of the training documents."""
        return self.counted.counts

    @property
    def features(self) -> Features:
        """The documents as the method got them."""
        return self._step.features

    @property
    def languages(self) -> LanguageMix:
        """The documents' languages, led by that of the keywords."""
        return self.counted.corpus.languages.led_by(self.model.words.language)

    @cached_property
    def foreign(self) -> int:
        """How many documents get no label, as they are in a language that the model cannot read."""
        corpus, sample = self.counted.corpus, self.features.sample
        if sample is None:
            return 0
        was_sampled = corpus.sample.place_of_row < len(corpus.sample)
        left_out = np.flatnonzero(was_sampled & (sample.place_of_row >= len(sample)))
        texts = [corpus.texts[row] for row in left_out.tolist()]
        return len(self.model.predict(texts).foreign) if texts else 0

    def with_labels(self, labels: Mapping[int, str], sampled: Collection[int] = ()) -> "Training":
        """The same keyword model, corrected with these labels in place of any earlier ones.

        With the default method this takes a moment, since the keyword model is not fitted again.
        The arguments are those of `train_on_counts`.
        """
        return self._step.with_labels(labels, sampled)

    @cached_property
    def predictions(self) -> Predictions:
        """For the training documents. Any that a model's encoder has not read are embedded now."""
        model, step = self.model, self._step
        digests = self.counted.corpus.digests if model.known_labels else ()
        given = {r: model.known_labels[d] for r, d in enumerate(digests) if d in model.known_labels}
        if not method_named(model.method).correct:
            return model.predict_counted(self.features.texts, self.counts, given=given)
        # Labels change only the weights, so the rest of the keyword model's scores still holds.
        logits = model.scorer.linear.logits(step.scores.features)
        if model.scorer.meaning:
            logits += model.scorer.meaning.logits(step.embeddings)
        scores = step.scores._replace(logits=logits * step.scores.scales[:, np.newaxis])
        return model.predictions(scores, given)

    @cached_property
    def predicted_shares(self) -> Array:
        """(classes,) the share of the documents given each class, judged with no more embedding."""
        sample, embedded = self.features.sample, self.features.embedded
        if not (self.model.encoder and sample and embedded) or len(embedded.vectors) == len(sample):
            return self.predictions.chosen.mean(axis=0)
        read = len(embedded.vectors)
        counts = self.counts[sample.rows[:read]]
        chosen = self.model.predict_counted(sample.texts[:read], counts, embedded.vectors).chosen
        sampled = sample.copies.sum() / self.counts.shape[0]
        return sampled * np.average(chosen, axis=0, weights=sample.copies[:read])


def train(
    texts: Sequence[str],
    words: Words,
    method: str = DEFAULT_METHOD,
    labels: Mapping[int, str] | None = None,
    **options: Any,
) -> Training:
    """Train a classifier: `count_texts`, then `train_on_counts`, which lists the parameters."""
    return train_on_counts(count_texts(texts, words, method), words, method, labels, **options)


def count_texts(
    texts: Sequence[str], words: Words | None, method: str = DEFAULT_METHOD
) -> CountedTexts:
    """Count the terms that a method trains on.

    Args:
        texts: The documents.
        words: Every keyword of these that occurs gets a column. Others can be added in training.
        method: 'auto' or 'ge-fl'.
    """
    how = method_named(method)
    some = () if how.is_plain else distinct_rows(texts)[0][: boilerplate.SAMPLE_SIZE]
    passages = boilerplate.find_boilerplate([texts[row] for row in some])
    return PreparedCorpus(texts, how.settings(len(texts)), passages).counted(words)


def train_on_counts(
    counted: CountedTexts,
    words: Words,
    method: str = DEFAULT_METHOD,
    labels: Mapping[int, str] | None = None,
    work_in_progress: bool = False,
    *,
    sampled: Collection[int] = (),
    encoder: str | Embed = AUTO,
    multi_label: bool = False,
    recipe: Recipe = FULL_RECIPE,
) -> Training:
    """Fit a classifier to counted texts.

    Args:
        counted: From `count_texts`.
        words: The classes and their keywords, which need not be those that were counted.
        method: 'auto' or 'ge-fl'.
        labels: The labels of some of the texts, by position.
        work_in_progress: Fit even if there is nothing to learn from.
        sampled: The labelled positions that were chosen without sight of their labels, at random
            or by gefl. The other labels are tested for whether they resemble a random sample.
        encoder: 'auto', 'none', a name on the hub, a folder, or a function from texts to vectors.
        multi_label: Give a document any number of classes. Its label joins them with |.
        recipe: The stages and constants of 'auto'.
    """
    words = counted.corpus.with_language(replace(words, literal=False))
    is_plain = method_named(method).is_plain
    if is_plain and encoder not in (AUTO, NO_ENCODER):
        raise GeflError("The paper's method uses no encoder. Leave out --encoder or --method.")
    if not is_plain:
        words = _with_names_as_keywords(words, counted.index)
        counted = _with_telling_passages(counted.with_keywords(words), words)
    vocabulary, counts = counted = counted.with_keywords(words)
    knowledge = gather_knowledge(words, vocabulary, {}, multi_label)
    features = Features(counted.index.texts, vocabulary, counts)
    languages: tuple[str, ...] = ()
    if not is_plain:
        mix = counted.corpus.languages.led_by(words.language)
        chosen = choose_encoder(encoder, features.texts, mix)
        sample, languages = _readable_sample(counted, knowledge.associations.columns, mix, chosen)
        features = replace(features, sample=sample, embedded=chosen and sample.embedded(chosen))
    if not (work_in_progress or labels or features.embedded):
        _refuse_to_guess(words, vocabulary, knowledge)
    step = _KeywordStep(counted, words, knowledge, features, method, recipe, languages)
    return step.with_labels(labels or {}, sampled)


def _readable_sample(
    counted: CountedTexts, keywords: Array, mix: LanguageMix, encoder: Embed | None
) -> tuple[Sample, tuple[str, ...]]:
    """The documents to learn from, and their languages.

    Only a multilingual encoder carries keywords over into another language. Without one, the
    documents of a language with no keywords would all be taken for one class, so they are left out.
    """
    sample = counted.corpus.sample_for(counted.counts, keywords, mix)
    if encoder and reads_any_language(encoder):
        common = (name for name, share in mix.shares.items() if share >= _LEAST_LANGUAGE_SHARE)
        return sample, tuple(common)
    languages = counted.corpus.languages_of(sample.rows)
    has_keyword = np.diff(counted.counts[sample.rows][:, keywords].indptr) > 0
    taught = tuple(taught_languages(languages, has_keyword))
    if not taught:
        return sample, (mix.main,)
    return sample.without(~np.isin(languages, [UNKNOWN, *taught])), taught


def _with_names_as_keywords(words: Words, index: TextIndex) -> Words:
    """A class with no keywords has its name for one, where that occurs."""
    bare = set(words.wordless_classes) - {catch_all_of(words)}
    if not bare:
        return words
    names = [Keyword(name_in_words(c), c) for c in sorted(bare) if name_in_words(c)]
    found = [k for k in names if len(index.rows_with(Patterns([Pattern(k.word)], words.language)))]
    # A blank description keeps a class whose name does not occur from becoming the catch-all.
    descriptions = dict.fromkeys(sorted(bare), "") | words.descriptions
    return replace(words, keywords=(*words.keywords, *found), descriptions=descriptions)


def _with_telling_passages(counted: CountedTexts, words: Words) -> CountedTexts:
    """Put back a repeated passage whose keywords are nearly all the evidence for their class."""
    corpus = counted.corpus
    if not corpus.boilerplate:
        return counted
    keywords = Vocabulary(words.patterns.names, words.patterns)

    def has_keyword(vocabulary: Vocabulary, counts: Matrix) -> Array:
        return gather_knowledge(words, vocabulary, {}).associations.votes(counts) > 0

    inside = has_keyword(keywords, keywords.count(corpus.boilerplate))
    elsewhere = has_keyword(counted.vocabulary, counted.counts)

    def is_telling(passage: str, classes: Array) -> bool:
        holders = sum(passage in text for text in corpus.texts) if classes.any() else 0
        is_needed = (elsewhere[:, classes].sum(axis=0) < _HARDLY_ANY * holders).any()
        return is_needed and holders <= _NEARLY_ALL * len(corpus.texts)

    pairs = zip(corpus.boilerplate, inside, strict=True)
    passages = tuple(passage for passage, classes in pairs if not is_telling(passage, classes))
    if passages == corpus.boilerplate:
        return counted
    return corpus.with_boilerplate(passages).counted(words)


def _refuse_to_guess(words: Words, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    if knowledge.associations.classes.any():
        return
    if missing := missing_words(words, vocabulary):
        raise GeflError(
            f"{words.origin}: none of the words is in the documents: "
            f"{describe_missing(missing, vocabulary)}. Give words that are."
        )
    if not len(knowledge.associations):
        raise GeflError(
            f"{words.origin}: no words for {', '.join(words.classes)}, and no encoder to go by "
            "their names. Add some; `gefl suggest` proposes words."
        )
