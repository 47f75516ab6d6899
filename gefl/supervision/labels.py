"""Which class a label in a user's file means, in training and in scoring alike."""

from collections.abc import Callable, Collection

from gefl.supervision.knowledge import catch_all_of, classes_of
from gefl.supervision.words import Words
from gefl.supervision.words.words import MAX_CLASSES
from gefl.support.errors import GeflError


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


def training_labels(
    labels: list[str], words: Words, origin: str, warn: Callable[[str], None]
) -> dict[int, str]:
    """The class of each document whose label is not blank, by position."""
    class_of = match_labels(given, words, origin, warn) if (given := set(labels) - {""}) else {}
    return {row: class_of[label] for row, label in enumerate(labels) if label}
