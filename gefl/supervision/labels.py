"""Which class a label in a user's file means, in training and in scoring alike."""

from collections.abc import Callable, Collection, Sequence

from gefl.supervision.knowledge import SEPARATOR, catch_all_of, classes_in, classes_of
from gefl.supervision.words import Words
from gefl.supervision.words.words import MAX_CLASSES
from gefl.support.errors import GeflError

SOURCE_COLUMN, SAMPLED = "answer_source", "sampled"
"""In this column of a sheet, this word marks the rows that gefl chose, or drew at random."""

_NO_CLASS = ("none", "(none)")


def match_labels(
    labels: Collection[str], words: Words, origin: str, warn: Callable[[str], None]
) -> dict[str, str]:
    """Case is no difference, and a catch-all takes strangers. Without one they keep their names."""
    classes, catch_all = classes_of(words), catch_all_of(words)
    spellings = {name.casefold(): name for name in classes}
    class_of = {x: x if x in classes else spellings.get(x.casefold(), "") for x in labels}
    strangers = sorted(label for label, name in class_of.items() if not name)
    listed = ", ".join(f"'{label[:40]}'" for label in strangers[:5]) + " ..." * (len(strangers) > 5)
    all_strangers = len(strangers) == len(labels) and not (catch_all and strangers)
    if all_strangers or len(strangers) > MAX_CLASSES:
        raise GeflError(
            f"{origin}: its labels ({listed or 'all blank'}) are not the model's classes "
            f"({', '.join(classes)}). Name the right column with --label-column, or put "
            "files in subfolders named as the classes."
        )
    if strangers:
        fate = f"count as '{catch_all}'" if catch_all else "can never be predicted"
        warn(f"{origin}: labels that are not classes of the model {fate}: {listed}.")
    return {label: name or catch_all or label for label, name in class_of.items()}


def labels_as_written(
    labels: Collection[str],
    words: Words,
    multi_label: bool,
    origin: str,
    warn: Callable[[str], None],
) -> dict[str, str]:
    """Each of a user's labels as a model would write it. With several, `none` becomes blank."""
    spellings = {name.casefold() for name in words.classes}
    if not multi_label:
        for label in sorted(labels):
            if SEPARATOR in label and label.casefold() not in spellings:
                raise GeflError(
                    f"{origin}: '{label[:60]}' names several classes, but the model gives each "
                    "document one. Keep one label, or train with --multi-label."
                )
        return match_labels(labels, words, origin, warn)
    no_class = set(_NO_CLASS) - spellings
    named = {x: [name for name in classes_in(x) if name.casefold() not in no_class] for x in labels}
    class_of = match_labels(set().union(*named.values()), words, origin, warn)
    unlisted = set(classes_of(words)) - set(words.classes)  # the rival of a single class
    return {x: SEPARATOR.join(sorted({class_of[n] for n in named[x]} - unlisted)) for x in labels}


def training_labels(
    labels: Sequence[str],
    words: Words,
    origin: str,
    warn: Callable[[str], None],
    multi_label: bool = False,
) -> dict[int, str]:
    """The label of each document that has one, by position."""
    given = set(labels) - {""}
    written = labels_as_written(given, words, multi_label, origin, warn) if given else {}
    return {row: written[label] for row, label in enumerate(labels) if label}
