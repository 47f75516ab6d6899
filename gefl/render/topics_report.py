"""What `gefl topics` prints, and the words file that it writes."""

import math
from collections.abc import Sequence

import yaml

from gefl.model.topics import Topic
from gefl.support.terminal import WIDTH, excerpt, printable, wrapped

_QUOTED_WIDTH = WIDTH - 5
_ADVICE = """\
# Groups of documents that `gefl topics` found. This file trains as it is, but it is a first draft:
# rename the groups, join those that belong together, and delete words that do not fit.
# If you delete a whole group, add the line `other: []` to catch its documents.
"""


def topics_report(topics: Sequence[Topic], texts: Sequence[str]) -> str:
    """Each group's name, size, words and typical texts."""
    return "\n\n".join(
        "\n".join(
            [
                wrapped(f"{topic.name}: {_size(topic)}"),
                wrapped(", ".join(topic.words) or "(No word sets it apart.)", indent="  "),
                *(f"  > {_quoted(texts[row])}" for row in topic.typical),
            ]
        )
        for topic in topics
    )


def topics_words_file(topics: Sequence[Topic], texts: Sequence[str]) -> str:
    """A YAML words file, with a class for each group that has words of its own."""
    entries = [
        f"# {_size(topic)}, such as:\n# {_quoted(texts[topic.typical[0]])}\n"
        + yaml.safe_dump(
            {topic.name: topic.words}, allow_unicode=True, default_flow_style=None, width=math.inf
        )
        for topic in topics
        if topic.words
    ]
    return "\n".join([_ADVICE, *entries])


def _size(topic: Topic) -> str:
    return f"{topic.documents:,} document{'s' * (topic.documents != 1)} ({topic.share:.0%})"


def _quoted(text: str) -> str:
    """The start of a text, without any character that a YAML comment may not hold."""
    return "".join(filter(str.isprintable, printable(excerpt(text, _QUOTED_WIDTH))))
