"""Documents that are whole files or messages: in a folder, an archive or a mailbox."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from itertools import takewhile
from pathlib import Path

from gefl.corpora.archive import Member, read_members, refuse_oversized_document
from gefl.corpora.documents import mail
from gefl.corpora.documents.office import OFFICE_SUFFIXES, NoText, office_text
from gefl.corpora.documents.source import DocumentSource, decode, encoding_of, is_code_page
from gefl.corpora.documents.table import Row, Table
from gefl.corpora.markup import visible_paragraphs, visible_text
from gefl.support.errors import GeflError
from gefl.support.progress import note

NOT_DOCUMENTS = (
    ".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls", ".ods", ".yaml", ".yml",
    ".gefl", ".doc", ".odt", ".rtf", ".ppt", ".pptx", ".css", ".js", ".svg",
    ".png", ".jpg", ".jpeg", ".gif", ".zip", ".gz", "thumbs.db", "desktop.ini",
)  # fmt: skip

_OTHER_KIND = "not text, HTML, PDF or Word"
_MOST_NAMED = 10
_PAGE = re.compile(r"\s*<(?:!doctype html|html|head|meta|title|body)\b", re.IGNORECASE)
_DECLARED_CHARSET = re.compile(rb"<meta[^>]+charset", re.IGNORECASE)


def files_table(path: Path, source: DocumentSource) -> Table:
    """Each file's path is its id, and its subfolder its label."""
    return _table(read_members(path), source)


def single_table(file: Path, source: DocumentSource) -> Table:
    """A table of one document, whose id is the file's name."""
    refuse_oversized_document(source.path, source.path.name, file.stat().st_size)
    return _table([Member(source.path.name, file.read_bytes())], source)


def mailbox_table(file: Path, source: DocumentSource) -> Table:
    """A row for each message, read one at a time."""

    def rows() -> Iterator[Row]:
        with file.open("rb") as lines:
            for message in mail.split_mailbox(lines):
                yield [_readable(".eml", message, decode(message, source.encoding), source)]

    return Table(["text"], rows(), may_hold_markup=False)


def _table(members: Iterable[Member], source: DocumentSource) -> Table:
    names, texts, code_pages = [], [], Counter[str]()
    skipped: dict[str, list[str]] = defaultdict(list)
    for name, content in _with_mailboxes_opened(members):
        try:
            text, encoding = _text_and_encoding(name.lower(), content, source)
        except NoText as reason:
            skipped[str(reason)].append(name)
            continue
        names.append(name)
        texts.append(text)
        if is_code_page(encoding) and not source.encoding:
            code_pages[encoding] += 1
    remarks = [_describe_skipped(files, reason) for reason, files in skipped.items()]
    if remarks and not texts:
        advice = " If one is a table of documents, name it itself." * (_OTHER_KIND in skipped)
        raise GeflError(f"{source} holds nothing to read. {' '.join(remarks)}{advice}")
    for remark in remarks:
        note(f"{source}: {remark}")
    if code_pages:
        found = ", ".join(
            f"{count:,} of {len(texts):,} files as {encoding}"
            for encoding, count in code_pages.most_common()
        )
        note(f"{source}: read {found}. If letters look wrong, give --encoding.")
    rows: Iterator[Row] = zip(names, texts, _labels(names), strict=True)
    return Table(["id", "text", "label"], rows, may_hold_markup=False)


def _describe_skipped(names: list[str], reason: str) -> str:
    files = "1 file that is" if len(names) == 1 else f"{len(names):,} files that are"
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return f"Skipped {files} {reason}: {', '.join(names[:_MOST_NAMED])}{more}."


def _with_mailboxes_opened(members: Iterable[Member]) -> Iterator[Member]:
    for name, content in members:
        may_be_mailbox = mail.is_mailbox(content) and not name.lower().endswith(".eml")
        if may_be_mailbox and b"\nFrom " in content:
            messages = enumerate(mail.split_mailbox(BytesIO(content)), 1)
            yield from (Member(f"{name}#{number}", message) for number, message in messages)
        else:
            yield Member(name, content)


def _text_and_encoding(name: str, content: bytes, source: DocumentSource) -> tuple[str, str]:
    if name.endswith(OFFICE_SUFFIXES):
        return office_text(name, content), "utf-8"
    if name.endswith(NOT_DOCUMENTS):
        raise NoText(_OTHER_KIND)
    encoding = source.encoding or encoding_of(content)
    if "\0" in (text := decode(content, encoding)):
        raise NoText(_OTHER_KIND)
    return _readable(name, content, text, source), encoding


def _readable(name: str, content: bytes, text: str, source: DocumentSource) -> str:
    """What a person would read of a file: no markup, and of a message only subject and body."""
    header, body = mail.split_header(text)
    from_html = visible_paragraphs if source.split else visible_text
    if name.endswith(".eml") or mail.is_message(header):
        if mail.needs_decoding(header):
            body = mail.body_of(content, "text/plain", source.encoding)
            body = body or from_html(mail.body_of(content, "text/html", source.encoding))
        return f"{mail.subject_of(header, source.encoding)}\n{body}"
    is_html = name.endswith((".html", ".htm")) or header.get_content_type() == "text/html"
    if is_html or _PAGE.match(text):
        is_declared = not (source.encoding or header) and _DECLARED_CHARSET.search(content[:1024])
        return from_html(content if is_declared else body)
    return text


def _labels(names: Sequence[str]) -> list[str]:
    """Each file's folder, at the first level where they differ, since archives add a level."""
    folders = [name.split("/")[:-1] for name in names]
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    if all(len(path) == depth for path in folders):
        depth = max(depth - 1, 0)
    return [path[depth] if len(path) > depth else "" for path in folders]
