"""Harder versions of a keyword task, made from its labelled corpus before any trainer sees it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from gefl.corpora.corpus import Corpus, LabelledText
from gefl.corpora.named import load_corpus
from gefl.supervision.knowledge import REST, catch_all_of
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

Stress = Callable[[Corpus, Words, np.random.Generator], tuple[Corpus, Words]]

_SKEW = 20
_FEW_DOCUMENTS = 300
_WRONG_SHARE = 0.1
_AUTO_REPLY = "I am out of the office until Monday, and will answer your message when I return."
_AUTO_REPLIES = 30
_COPIES = 600
_RARE = (0.01, 0.05)

MARKS = {"(added)": -1, "(foreign)": -2}
"""What an added document has for a label, and for the number of its class. It is not scored."""
ADDING = ("foreign-text", "auto-replies", "600-copies")


def skewed(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """Class sizes fall geometrically, in a random order, to a twentieth of the largest."""
    classes, labels = np.unique(corpus.labels, return_inverse=True)
    proportions = rng.permutation(np.geomspace(1, 1 / _SKEW, len(classes)))
    return _in_proportion(corpus, labels, proportions, rng), words


def few_documents(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """A small random sample."""
    return sample(corpus, _FEW_DOCUMENTS, rng), words


def one_keyword(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """Each class keeps one of its keywords, chosen at random."""
    shuffled = [words.keywords[at] for at in rng.permutation(len(words.keywords))]
    chosen = {keyword.label: keyword for keyword in shuffled if not keyword.negative}
    return corpus, replace(words, keywords=tuple(chosen.values()))


def wrong_keywords(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """A tenth of the keywords, at least one, move to another class; a lone one is copied."""
    keywords = list(words.keywords)
    for at in rng.permutation(len(keywords))[: max(1, round(_WRONG_SHARE * len(keywords)))]:
        right = keywords[at]
        others = [name for name in words.classes if name != right.label]
        keywords[at] = right._replace(label=str(rng.choice(others)))
        if all(keyword.label != right.label for keyword in keywords):
            keywords.append(right)
    return corpus, replace(words, keywords=tuple(keywords))


def catch_all(
    part: float, share: float, corpus: Corpus, words: Words, rng: np.random.Generator
) -> tuple[Corpus, Words]:
    """This part of the classes lose their words, and merge into this share of the documents."""
    n_unlisted = np.clip(round(part * len(words.classes)), 1, len(words.classes) - 1)
    listed = sorted(rng.permutation(words.classes)[n_unlisted:].tolist())
    documents = [d if d.label in listed else d._replace(label=REST) for d in corpus.documents]
    corpus = replace(corpus, documents=documents)
    is_unlisted = np.equal(corpus.labels, REST).astype(int)
    proportions = np.array([1 - share, share])
    keywords = tuple(keyword for keyword in words.keywords if keyword.label in listed)
    return (
        _in_proportion(corpus, is_unlisted, proportions, rng),
        Words((*listed, REST), keywords, origin=words.origin),
    )


def footer(
    share: float, corpus: Corpus, words: Words, rng: np.random.Generator
) -> tuple[Corpus, Words]:
    """This share of the documents end with one signature, which holds a keyword."""
    listed = [keyword.word for keyword in words.keywords if not keyword.negative]
    signature = f"\nRegards, the Acme {'team' if 'team' in listed else rng.choice(listed)}"
    signed = rng.random(len(corpus.documents)) < share
    documents = [
        document._replace(text=document.text + signature) if is_signed else document
        for document, is_signed in zip(corpus.documents, signed, strict=True)
    ]
    return replace(corpus, documents=documents), words


def foreign_text(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """One Chinese headline is added for every three documents."""
    headlines = sample(load_corpus("thucnews"), len(corpus.documents) // 3, rng).texts
    return _adding(corpus, headlines, "(foreign)"), words


def auto_replies(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """Identical out-of-office replies are added."""
    return _adding(corpus, [_AUTO_REPLY] * _AUTO_REPLIES, "(added)"), words


def copies(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """Copies of one document are added. It has a keyword, if any document has."""
    texts = sorted(
        (corpus.documents[row].text for row in rng.permutation(len(corpus.documents))),
        key=lambda text: not any(keyword.word in text for keyword in words.keywords),
    )
    return _adding(corpus, texts[:1] * _COPIES, "(added)"), words


def rare_class(
    share: float, corpus: Corpus, words: Words, rng: np.random.Generator
) -> tuple[Corpus, Words]:
    """A class with words keeps them, but is cut to this share of the documents."""
    with_words = [name for name in words.classes if name not in words.wordless_classes]
    return _cut_to_share(corpus, rng.choice(with_words), share, rng), words


def one_against_rest(
    corpus: Corpus, words: Words, rng: np.random.Generator
) -> tuple[Corpus, Words]:
    """One class keeps its words and 1% to 5% of the documents. All others become `other`."""
    name = str(rng.choice([c for c in words.classes if c not in (*words.wordless_classes, REST)]))
    documents = [d if d.label == name else d._replace(label=REST) for d in corpus.documents]
    corpus = _cut_to_share(replace(corpus, documents=documents), name, rng.uniform(*_RARE), rng)
    keywords = tuple(keyword for keyword in words.keywords if keyword.label == name)
    described = {c: text for c, text in words.descriptions.items() if c == name}
    return corpus, replace(
        words, classes=(name,), keywords=keywords, shares={}, descriptions=described
    )


def empty_catch_all(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """The words gain a catch-all, to which no document belongs."""
    if catch_all_of(words) or REST in words.classes:
        raise GeflError(f"{words.origin} has a catch-all already. Leave it out of this stress.")
    return corpus, replace(words, classes=(*words.classes, REST))


def _rearranged(change: Callable[[list[LabelledText]], list[LabelledText]]) -> Stress:
    return lambda corpus, words, rng: (replace(corpus, documents=change(corpus.documents)), words)


STRESSES: dict[str, Stress] = {
    "skewed": skewed,
    "300-documents": few_documents,
    "one-keyword": one_keyword,
    "wrong-keywords": wrong_keywords,
    "catch-all": partial(catch_all, 1 / 3, 1 / 3),
    "small-catch-all": partial(catch_all, 1 / 5, 1 / 8),
    "large-catch-all": partial(catch_all, 1 / 2, 2 / 3),
    "clean": _rearranged(list),
    "footer": partial(footer, 1),
    "footer-on-some": partial(footer, 0.3),
    "foreign-text": foreign_text,
    "auto-replies": auto_replies,
    "600-copies": copies,
    "five-times": _rearranged(lambda documents: documents * 5),
    "rare-class": partial(rare_class, 0.01),
    "absent-class": partial(rare_class, 0),
    "one-against-rest": one_against_rest,
    "empty-catch-all": empty_catch_all,
    "reversed": _rearranged(lambda documents: documents[::-1]),
}


def sample(corpus: Corpus, size: int, rng: np.random.Generator) -> Corpus:
    """Up to `size` documents, in their order."""
    return _rows(corpus, rng.permutation(len(corpus.documents))[:size])


def _cut_to_share(corpus: Corpus, name: str, share: float, rng: np.random.Generator) -> Corpus:
    """Drop random documents of one class, until it has at most this share."""
    is_rare = np.equal(corpus.labels, name)
    others = np.flatnonzero(~is_rare)
    kept = rng.permutation(np.flatnonzero(is_rare))[: round(len(others) * share / (1 - share))]
    return _rows(corpus, np.concatenate([others, kept]))


def _adding(corpus: Corpus, texts: list[str], mark: str) -> Corpus:
    return replace(corpus, documents=corpus.documents + [LabelledText(t, mark) for t in texts])


def _in_proportion(
    corpus: Corpus, groups: Array, proportions: Array, rng: np.random.Generator
) -> Corpus:
    """The largest random sample in which the groups have these proportions."""
    sizes = np.round(proportions * (np.bincount(groups) / proportions).min()).astype(int)
    drawn = [rng.permutation(np.flatnonzero(groups == g))[:size] for g, size in enumerate(sizes)]
    return _rows(corpus, np.concatenate(drawn))


def _rows(corpus: Corpus, rows: Array) -> Corpus:
    return replace(corpus, documents=[corpus.documents[row] for row in np.sort(rows)])
