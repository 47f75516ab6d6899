"""How the files of each public corpus become labelled texts."""

import csv
import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from gefl.corpora.archive import read_members
from gefl.corpora.corpus import LabelledText
from gefl.corpora.markup import visible_text

Texts = Iterator[LabelledText]
PostPart = Literal["body", "subject-and-body", "own-words", "everything"]
"""What to read of a newsgroup post. 'everything' has the Newsgroups header, which is the label."""

AG_NEWS_CLASSES = ("politics", "sports", "business", "technology")
THUCNEWS_CLASSES = (
    "finance", "realty", "stocks", "education", "science",
    "society", "politics", "sports", "game", "entertainment",
)  # fmt: skip

_BLANK_LINE = re.compile(r"\n\r?\n")
_SUBJECT = re.compile(r"^Subject:(.*)$", re.MULTILINE)
_QUOTED_OR_HEADER_LINE = re.compile(
    r"^(?:[ \t]*[>|:#].*|[\w-]+: .*|.*\b(?:writes|wrote):[ \t]*|In article .*)$", re.MULTILINE
)
_HTTP_HEADER = re.compile(r"\A(?:(?:HTTP/|[\w-]+: )[^\n]*\n)+")


def newsgroups(path: Path, part: PostPart = "body") -> Texts:
    """Either edition of 20 Newsgroups. A post's folder is its label."""
    for folders, post in _latin1_files(path):
        in_test_set = "20news-bydate-test" in (path.name, *folders)
        yield LabelledText(post_text(post, part), folders[-1], in_test_set)


def webkb(path: Path, raw: bool = False) -> Texts:
    """The pages of the paper's four classes: their visible text, or if `raw`, their files."""
    for folders, page in _latin1_files(path):
        if len(folders) >= 2 and folders[-2] in ("course", "faculty", "project", "student"):
            yield LabelledText(page if raw else page_text(page), folders[-2])


def industry_sector(path: Path, raw: bool = False) -> Texts:
    """As `webkb`. The page financial.sector/banking.sector/PAGE is labelled 'financial.banking'."""
    for folders, page in _latin1_files(path):
        levels = [f.rpartition(".")[0] for f in folders if f.endswith((".sector", ".industry"))]
        if levels:
            yield LabelledText(page if raw else page_text(page), ".".join(levels))


def movie_reviews(path: Path) -> Texts:
    """A review's folder is its label."""
    for folders, review in _latin1_files(path):
        yield LabelledText(review, folders[-1])


def ag_news(path: Path) -> Texts:
    """Rows of a class number, a title and a text, in which a backslash is a line break."""
    for number, title, body in csv.reader(_lines(path)):
        text = f"{title}\n{body}".replace("\\", "\n")
        yield LabelledText(text, AG_NEWS_CLASSES[int(number) - 1])


def sms_spam(path: Path) -> Texts:
    """Lines of a label, a tab and a message."""
    for line in _lines(path):
        label, text = line.split("\t", 1)
        yield LabelledText(text, label)


def thucnews(path: Path) -> Texts:
    """Lines of a headline, a tab and a class number."""
    for line in _lines(path):
        text, number = line.rsplit("\t", 1)
        yield LabelledText(text, THUCNEWS_CLASSES[int(number)])


def text_and_label(path: Path) -> Texts:
    """A CSV with those two columns, gzipped or not. Several labels stay joined by '|'."""
    csv.field_size_limit(2**31 - 1)  # Some documents are longer than the default of 128 kB.
    open_text = gzip.open if path.suffix == ".gz" else open
    with open_text(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, restval=""):
            yield LabelledText(row["text"], row["label"])


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line]


def _latin1_files(path: Path) -> Iterator[tuple[list[str], str]]:
    """The folders above each file, and its text. A file outside any folder is a read-me."""
    for name, content in read_members(path):
        if folders := name.split("/")[:-1]:
            yield folders, content.decode("latin-1")


def post_text(post: str, part: PostPart) -> str:
    """The chosen part of a newsgroup post."""
    header, body, *_ = *_BLANK_LINE.split(post, maxsplit=1), ""
    match part:
        case "body":
            return body
        case "subject-and-body":
            return "\n".join([*_SUBJECT.findall(header), body])
        case "own-words":
            return _QUOTED_OR_HEADER_LINE.sub("", body.partition("\n-- \n")[0])
        case "everything":
            return post


def page_text(page: str) -> str:
    """What a browser shows of a page that was saved with its HTTP header."""
    return visible_text(_HTTP_HEADER.sub("", page))
