"""MALLET's labelled features (`puck hockey`) and constraints (`puck hockey:0.9 baseball:0.1`)."""

from statistics import fmean

from gefl.supervision.words.words import Keyword, Words, assemble, parse_fraction
from gefl.support.errors import GeflError


def mallet_words(text: str, origin: str) -> Words:
    keywords: list[Keyword] = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.startswith("# "):
            keywords += _statements(line.split(), f"{origin}, line {number}")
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
    middles = {
        label: fmean(parse_fraction(bound, place) for bound in bounds.split(","))
        for label, _, bounds in (field.rpartition(":") for field in labels)
    }
    # The middles of ranges that can all be met may still add up to more than 1.
    scale = max(1, sum(middles.values())) if "," in "".join(labels) else 1
    return [Keyword(word, label, probability=middle / scale) for label, middle in middles.items()]
