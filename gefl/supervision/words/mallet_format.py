"""MALLET's labelled features (`puck hockey`) and constraints (`puck hockey:0.9 baseball:0.1`)."""

import re

from gefl.supervision.words.words import Keyword, Words, assemble, parse_fraction, with_probability
from gefl.support.errors import GeflError

_FRACTION = re.compile(r"0?\.\d+|1\.0+|[\d.]+[eE]-\d+")


def mallet_words(text: str, origin: str) -> Words:
    """The words in the text of a MALLET file, which messages call `origin`."""
    keywords: list[Keyword] = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("# "):
            keywords += _statements(line.split(), f"{origin}, line {number}")
    is_numbered = all(k.word.isdecimal() and k.label.isdecimal() for k in keywords)
    if (keywords and is_numbered) or any(map(_FRACTION.fullmatch, {k.label for k in keywords})):
        raise GeflError(
            f"{origin}: words or classes are given by number, and gefl cannot tell which are "
            "meant. Name both, as in 'puck hockey:0.9 baseball:0.1'."
        )
    return assemble(origin, (keyword.label for keyword in keywords), keywords, {})


def _statements(fields: list[str], place: str) -> list[Keyword]:
    word, *labels = fields
    has_number = {bool(label.rpartition(":")[0]) for label in labels}
    if len(has_number) != 1:
        raise GeflError(
            f"{place}: expected a word and its classes, as in 'puck hockey' or "
            "'puck hockey:0.9 baseball:0.1'."
        )
    if has_number == {False}:
        return [Keyword(word, label) for label in labels]
    return [
        with_probability(Keyword(word, label), numbers.split(","), place)
        if "," in numbers
        else Keyword(word, label, probability=parse_fraction(numbers, place))
        for label, _, numbers in (field.rpartition(":") for field in labels)
    ]
