"""All that is worked out from the documents once, however often the keywords change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from gefl.encoder.choice import AUTO, choose_encoder
from gefl.encoder.runtime import Embed
from gefl.features.sample import Sample, fingerprints_of
from gefl.keywords.index import TextIndex
from gefl.keywords.patterns import Patterns
from gefl.keywords.spelling import AUTO_LANGUAGE, NO_LANGUAGE
from gefl.supervision.words import Words
from gefl.support.arrays import Array, Matrix
from gefl.text import stop_words
from gefl.text.boilerplate import without_boilerplate
from gefl.text.digests import text_digest
from gefl.text.languages import LanguageMix, detect_languages, survey_languages, taught_languages
from gefl.text.profile import Profile, profile_of
from gefl.text.vocabulary import TextSettings, Vocabulary

_DOCUMENTS_TO_ASK = 2_000


class PreparedCorpus:
    """The user's documents, tokenised, with each view of them computed when it is first needed.

    Args:
        texts: The documents as the user gave them.
        settings: Which terms are counted.
        passages: The boilerplate to take out of them.

    Attributes:
        index: Of the texts without their boilerplate.
    """

    def __init__(self, texts: Sequence[str], settings: TextSettings, passages: tuple[str, ...]):
        self.texts, self.settings, self.boilerplate = texts, settings, passages
        self.index = TextIndex(without_boilerplate(texts, passages))
        self._last_variant: PreparedCorpus | None = None
        self._last_sample: Sample | None = None
        self._language_of_row: dict[int, str] = {}

    @cached_property
    def languages(self) -> LanguageMix:
        """The languages that the documents are written in."""
        return survey_languages(self.index.texts)

    def languages_of(self, rows: Array) -> list[str]:
        """The language of each of these documents, as `detect_languages` names it."""
        known, wanted = self._language_of_row, rows.tolist()
        new = [row for row in wanted if row not in known]
        known.update(zip(new, detect_languages(self.index.texts[row] for row in new), strict=True))
        return [known[row] for row in wanted]

    def with_language(self, words: Words) -> Words:
        """The words in the language that they name, or else in that of the documents.

        Of several, it is the commonest whose documents hold the keywords as they were typed.
        """
        languages = self.languages.notable
        if len(languages) > 1 and words.language == AUTO_LANGUAGE:
            rows = self.sample.rows[:_DOCUMENTS_TO_ASK]
            holders = self.index.rows_with(replace(words, language=NO_LANGUAGE).patterns)
            taught = taught_languages(self.languages_of(rows), np.isin(rows, holders))
            languages = [name for name in languages if name in taught] or languages
        return words.for_language(languages[0])

    @cached_property
    def profile(self) -> Profile | None:
        """What the documents look like, to compare new ones with."""
        return profile_of(self.texts)

    @cached_property
    def digests(self) -> list[str]:
        """Each document's `text_digest`."""
        return list(map(text_digest, self.texts))

    @cached_property
    def sample(self) -> Sample:
        """The documents that the default recipe learns from, before any keyword is known."""
        return self._sample(stop_words.of(*self.languages.notable))

    def sample_for(self, counts: Matrix, keywords: Array, languages: LanguageMix) -> Sample:
        """A sample in which no document stands for one that has other keywords.

        Args:
            counts: (documents, terms) counts that include the keywords.
            keywords: The keywords' columns.
            languages: Whose stop words count for less. A words file can overrule the detector.
        """
        function_words = stop_words.of(*languages.notable)
        marks = fingerprints_of(counts, np.isin(np.arange(counts.shape[1]), keywords))
        for sample in filter(None, [self.sample, self._last_sample]):
            originals = sample.rows[sample.place_of_row[sample.variants]]
            has_true_copies = np.array_equal(marks[sample.variants], marks[originals])
            if has_true_copies and sample.function_words == function_words:
                return sample
        self._last_sample = self._sample(function_words, marks)
        return self._last_sample

    def with_boilerplate(self, passages: tuple[str, ...]) -> "PreparedCorpus":
        """The same texts, with these passages taken out instead."""
        if not self._last_variant or self._last_variant.boilerplate != passages:
            self._last_variant = PreparedCorpus(self.texts, self.settings, passages)
        return self._last_variant

    def counted(self, words: Words | None) -> "CountedTexts":
        """The counts, with a column for each of these keywords that occurs."""
        patterns = self.with_language(words).patterns if words else Patterns()
        return CountedTexts(*self.index.count(self.settings, patterns), self)

    def _sample(self, function_words: frozenset[str], marks: Array | int = 0) -> Sample:
        vocabulary, counts = self.index.count(self.settings, Patterns())
        return Sample.of(self.index.texts, vocabulary, counts, function_words, marks)


@dataclass(frozen=True)
class CountedTexts:
    """Texts as counts. It unpacks into the vocabulary and the counts."""

    vocabulary: Vocabulary
    counts: Matrix
    corpus: PreparedCorpus

    def __iter__(self) -> Iterator[Any]:
        return iter((self.vocabulary, self.counts))

    @property
    def index(self) -> TextIndex:
        """Where keywords are searched for."""
        return self.corpus.index

    def with_keywords(self, words: Words) -> "CountedTexts":
        """The same texts, with a column for each of these keywords that occurs."""
        return self if words.patterns == self.vocabulary.patterns else self.corpus.counted(words)

    def embed(self, encoder: str | Embed = AUTO) -> bool:
        """Do now the slow embedding that training with `encoder` needs. False if it uses none."""
        sample = self.corpus.sample
        chosen = choose_encoder(encoder, sample.texts, self.corpus.languages)
        return bool(chosen and sample.embedded(chosen))
