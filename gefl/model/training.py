"""The one road from texts and words to a model: count once, then fit as often as words change."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gefl.encoder.embeddings import AUTO, NO_ENCODER, Embed, EncoderRecord, choose_encoder
from gefl.keywords.index import TextIndex
from gefl.keywords.patterns import Pattern, Patterns
from gefl.methods.auto.recipe import FULL_RECIPE, Recipe
from gefl.methods.registry import DEFAULT_METHOD, method_named
from gefl.methods.sample import Sample, distinct_rows
from gefl.methods.scorer import Features
from gefl.model.text_model import Predictions, TextModel
from gefl.supervision.knowledge import (
    Knowledge,
    catch_all_of,
    gather_knowledge,
    name_in_words,
)
from gefl.supervision.missing_words import describe_missing, missing_words
from gefl.supervision.words import Keyword, Words
from gefl.support.arrays import Array, Matrix
from gefl.support.errors import GeflError
from gefl.text import boilerplate
from gefl.text.digests import text_digest
from gefl.text.languages import foreign_documents
from gefl.text.profile import Profile, profile_of
from gefl.text.vocabulary import TextSettings, Vocabulary, build_vocabulary

_NEARLY_ALL, _HARDLY_ANY, _USUAL_LABEL = 0.9, 0.02, 0.7
_LABELS_TO_TELL = 5


class Corpus:
    """All that is worked out from the texts once, whatever the words.

    Parameters
    ----------
    texts : the documents as the user gave them
    settings : which terms are counted
    passages : the boilerplate to take out of them
    """

    def __init__(self, texts: Sequence[str], settings: TextSettings, passages: tuple[str, ...]):
        self.texts, self.settings, self.boilerplate = texts, settings, passages
        self._last_variant: Corpus | None = None
        self.index = TextIndex(boilerplate.without_boilerplate(texts, self.boilerplate))
        """Of the texts without their boilerplate."""

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.index.texts, *self.index.count(self.settings, Patterns()))

    @cached_property
    def profile(self) -> Profile | None:
        return profile_of(self.texts)

    def with_boilerplate(self, passages: tuple[str, ...]) -> "Corpus":
        """The same texts, with these passages taken out instead."""
        if not self._last_variant or self._last_variant.boilerplate != passages:
            self._last_variant = Corpus(self.texts, self.settings, passages)
        return self._last_variant

    def counted(self, words: Words | None) -> "CountedTexts":
        if words and words.literal:
            kept = set(words.terms.values()) - {""}
            return CountedTexts(*build_vocabulary(self.index.texts, self.settings, kept), self)
        patterns = words.patterns if words else Patterns()
        return CountedTexts(*self.index.count(self.settings, patterns), self)


@dataclass(frozen=True)
class CountedTexts:
    """Texts as counts. It unpacks into the vocabulary and the counts."""

    vocabulary: Vocabulary
    counts: Matrix
    corpus: Corpus | None = None
    """Without it, a keyword must be one of the terms, and only `ge-fl` can be trained."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.vocabulary, self.counts))

    @property
    def index(self) -> TextIndex | None:
        return self.corpus.index if self.corpus else None

    def with_keywords(self, words: Words) -> "CountedTexts":
        """The same texts, with a column for each of these keywords that occurs."""
        if not self.corpus or (not words.literal and words.patterns == self.vocabulary.patterns):
            return self
        return self.corpus.counted(words)

    def embed(self, encoder: str | Embed = AUTO) -> bool:
        """Do now the slow embedding that training with `encoder` needs. False if it uses none."""
        assert self.corpus
        sample = self.corpus.sample
        chosen = choose_encoder(encoder, sample.texts)
        return bool(chosen and sample.embedded(chosen))


@dataclass(frozen=True)
class Training:
    """A model with what it was fitted to. It unpacks into the model, counts and knowledge."""

    model: TextModel
    counted: CountedTexts
    knowledge: Knowledge
    features: Features
    foreign: int = 0
    """How many distinct documents were left out, as being in another language."""

    @property
    def counts(self) -> Matrix:
        return self.counted.counts

    def __iter__(self) -> Iterator[Any]:
        return iter((self.model, self.counts, self.knowledge))

    @cached_property
    def predictions(self) -> Predictions:
        """For the training documents. Any that a model's encoder has not read are embedded now."""
        return self.model.predict_counted(self.features.texts, self.counts)

    @cached_property
    def predicted_shares(self) -> Array:
        """(classes,) the share of the documents given each class, judged with no more embedding."""
        sample, embedded = self.features.sample, self.features.embedded
        if not (self.model.encoder and sample and embedded):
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
    *,
    encoder: str | Embed = AUTO,
    multi_label: bool = False,
    recipe: Recipe = FULL_RECIPE,
) -> Training:
    """Train a classifier: `count_texts`, then `train_on_counts`, which lists the parameters."""
    counted = count_texts(texts, words, method)
    return train_on_counts(
        counted, words, method, labels, encoder=encoder, multi_label=multi_label, recipe=recipe
    )


def count_texts(
    texts: Sequence[str], words: Words | None, method: str = DEFAULT_METHOD
) -> CountedTexts:
    """Count the terms that a method trains on.

    Parameters
    ----------
    texts : the documents
    words : every keyword of these that occurs gets a column; others can be added in training
    method : 'auto' or 'ge-fl'
    """
    how = method_named(method)
    some = () if how.is_plain else distinct_rows(texts)[0][: boilerplate.SAMPLE_SIZE]
    passages = boilerplate.find_boilerplate([texts[row] for row in some])
    return Corpus(texts, how.settings(len(texts)), passages).counted(words)


def train_on_counts(
    counted: CountedTexts,
    words: Words,
    method: str = DEFAULT_METHOD,
    labels: Mapping[int, str] | None = None,
    work_in_progress: bool = False,
    *,
    encoder: str | Embed = AUTO,
    multi_label: bool = False,
    recipe: Recipe = FULL_RECIPE,
) -> Training:
    """Fit a classifier to counted texts.

    Parameters
    ----------
    counted : from `count_texts`
    words : the classes and their keywords, which need not be those that were counted
    method : 'auto' or 'ge-fl'
    labels : the labels of some of the texts, by position
    work_in_progress : fit even if there is nothing to learn from
    encoder : 'auto', 'none', a name on the hub, a folder, or a function from texts to vectors
    multi_label : give a document any number of classes; its label joins them with |
    recipe : the stages and constants of 'auto'
    """
    how, corpus, labels = method_named(method), counted.corpus, labels or {}
    if how.is_plain and encoder not in (AUTO, NO_ENCODER):
        raise GeflError(f"The method '{method}' uses no encoder. Leave it out, or use 'auto'.")
    if not (corpus or counted.vocabulary.patterns):
        words = replace(words, literal=True)
    if corpus and not how.is_plain:
        words = _with_names_as_keywords(words, corpus.index)
        counted = _with_telling_passages(counted.with_keywords(words), words, labels)
        corpus = counted.corpus
    vocabulary, counts = counted = counted.with_keywords(words)
    knowledge = gather_knowledge(words, vocabulary, labels, multi_label)

    texts = corpus.index.texts if corpus else [""] * counts.shape[0]
    features, foreign = Features(texts, vocabulary, counts), 0
    if corpus and not how.is_plain:
        sample = _native_sample(corpus.sample, counts, knowledge)
        chosen, foreign = choose_encoder(encoder, sample.texts), len(corpus.sample) - len(sample)
        features = replace(features, sample=sample, embedded=chosen and sample.embedded(chosen))
    if not (work_in_progress or features.embedded):
        _refuse_to_guess(words, vocabulary, knowledge)

    scorer = how.fit(features, knowledge, recipe)
    needed = features.embedded if scorer.meaning else None
    model = TextModel(
        knowledge.classes,
        vocabulary,
        scorer,
        words,
        method,
        how.settings(counts.shape[0]),
        multi_label,
        corpus.boilerplate if corpus else (),
        EncoderRecord.of(needed.encoder) if needed else None,
        corpus.profile if corpus else None,
        frozenset(text_digest(corpus.texts[row]) for row in labels) if corpus else frozenset(),
    )
    return Training(model, counted, knowledge, features, foreign)


def _with_names_as_keywords(words: Words, index: TextIndex) -> Words:
    """A class with no keywords has its name for one, where that occurs."""
    bare = set(words.wordless_classes) - {catch_all_of(words)}
    if words.literal or not bare:
        return words
    names = [Keyword(name_in_words(c), c) for c in sorted(bare) if name_in_words(c)]
    found = [k for k in names if len(index.rows_with(Patterns([Pattern(k.word)], words.language)))]
    # A blank description keeps a class whose name does not occur from becoming the catch-all.
    descriptions = dict.fromkeys(sorted(bare), "") | words.descriptions
    return replace(words, keywords=(*words.keywords, *found), descriptions=descriptions)


def _with_telling_passages(
    counted: CountedTexts, words: Words, labels: Mapping[int, str]
) -> CountedTexts:
    """Put back a repeated passage that is a class's only evidence, or that labels tie to one."""
    corpus = counted.corpus
    if not corpus or not corpus.boilerplate:
        return counted
    keywords = Vocabulary(words.patterns.names, words.patterns)
    inside, elsewhere = (
        gather_knowledge(words, vocabulary, {}).associations.votes(counts) > 0
        for vocabulary, counts in [
            (keywords, keywords.count(corpus.boilerplate)),
            (counted.vocabulary, counted.counts),
        ]
    )
    everywhere = Counter(labels.values())

    def is_telling(passage: str, classes: Array) -> bool:
        if not (classes.any() or labels):  # nothing ties it to a class, so spare the search
            return False
        holders = sum(passage in text for text in corpus.texts)
        if holders > _NEARLY_ALL * len(corpus.texts):
            return False
        given = Counter(label for row, label in labels.items() if passage in corpus.texts[row])
        return (elsewhere[:, classes].sum(axis=0) < _HARDLY_ANY * holders).any() or any(
            count >= max(_LABELS_TO_TELL, _NEARLY_ALL * given.total())
            and everywhere[label] < _USUAL_LABEL * len(labels)
            for label, count in given.items()
        )

    pairs = zip(corpus.boilerplate, inside, strict=True)
    passages = tuple(passage for passage, classes in pairs if not is_telling(passage, classes))
    if passages == corpus.boilerplate:
        return counted
    return corpus.with_boilerplate(passages).counted(words)


def _native_sample(sample: Sample, counts: Matrix, knowledge: Knowledge) -> Sample:
    """Without the documents in a language of which neither keywords nor labels speak."""
    is_known = knowledge.speaks_of(counts)[sample.rows]
    return sample.without(foreign_documents(sample.vocabulary.terms, sample.counts, is_known))


def _refuse_to_guess(words: Words, vocabulary: Vocabulary, knowledge: Knowledge) -> None:
    if knowledge.associations.classes.any() or len(knowledge.labels):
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
