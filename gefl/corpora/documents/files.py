"""Documents that are whole files or messages: in a folder, an archive or a mailbox."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

from gefl.corpora.archive import Member, read_members, refuse_oversized_document
from gefl.corpora.documents.source import DocumentSource, decode, encoding_of, is_code_page
from gefl.corpora.documents.table import Row, Table
from gefl.corpora.markup import visible_text
from gefl.support.errors import GeflError
from gefl.support.progress import note

if TYPE_CHECKING:
    from email.message import Message

NOT_DOCUMENTS = (
    ".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls", ".ods", ".yaml", ".yml",
    ".gefl", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".css", ".js", ".svg",
    ".png", ".jpg", ".jpeg", ".gif", ".zip", ".gz", "thumbs.db", "desktop.ini",
)  # fmt: skip

_MAILBOX = re.compile(rb"From \S+ .*\d:\d\d.*\n[\w-]+:")
_HEADER = re.compile(r"(?:(?:HTTP/|From \S+ .*\d:\d\d).*\n)?(?:[\w.-]+:.*\n(?:[ \t]+\S.*\n)*+)*+")
_MAIL_FIELDS = ("\nsubject:", "\nto:", "\nmessage-id:", "\nmime-version:")
_MIME_MARKS = ("base64", "quoted-printable", "multipart/", "text/html", "iso-2022", "=?")
_SUBJECT = re.compile(r"\n[Ss](?i:ubject):(.*(?:\n[ \t].*)*)")
_PAGE = re.compile(r"\s*<(?:!doctype html|html|head|meta|title|body)\b", re.IGNORECASE)
_DECLARED_CHARSET = re.compile(rb"<meta[^>]+charset", re.IGNORECASE)


def files_table(path: Path, source: DocumentSource) -> Table:
    """Each file's path is its id, and its subfolder its label."""
    return _table(read_members(path), source)


def single_table(file: Path, source: DocumentSource) -> Table:
    refuse_oversized_document(source.path, source.path.name, file.stat().st_size)
    return _table([Member(source.path.name, file.read_bytes())], source)


def mailbox_table(file: Path, source: DocumentSource) -> Table:
    messages = ([_readable(".eml", m, decode(m, source.encoding), source)] for m in _messages(file))
    return Table(["text"], messages, may_hold_markup=False)


def is_mailbox(start: bytes) -> bool:
    return bool(_MAILBOX.match(start[:1024]))


def _messages(file: Path) -> Iterator[bytes]:
    import mailbox

    with closing(mailbox.mbox(file, create=False)) as box:
        yield from map(box.get_bytes, box.iterkeys())


def _table(members: Iterable[Member], source: DocumentSource) -> Table:
    names, texts, skipped, code_pages = [], [], [], Counter[str]()
    for name, content in _with_mailboxes_opened(members):
        if name.lower().endswith(NOT_DOCUMENTS):
            skipped.append(name)
            continue
        encoding = source.encoding or encoding_of(content)
        if "\0" in (text := decode(content, encoding)):
            skipped.append(name)
            continue
        names.append(name)
        texts.append(_readable(name.lower(), content, text, source))
        if is_code_page(encoding) and not source.encoding:
            code_pages[encoding] += 1
    if skipped and not texts:
        raise GeflError(
            f"{source} holds no text or HTML file, only others such as {skipped[0]}. "
            "Name a table itself; convert PDF and Word files to text."
        )
    if skipped:
        note(f"{source}: {len(skipped):,} not text or HTML and skipped, such as {skipped[0]}.")
    if code_pages:
        found = ", ".join(
            f"{count:,} of {len(texts):,} files as {encoding}"
            for encoding, count in code_pages.most_common()
        )
        note(f"{source}: read {found}. If letters look wrong, give --encoding.")
    rows: Iterator[Row] = zip(names, texts, _labels(names), strict=True)
    return Table(["id", "text", "label"], rows, may_hold_markup=False)


def _with_mailboxes_opened(members: Iterable[Member]) -> Iterator[Member]:
    for name, content in members:
        if is_mailbox(content) and b"\nFrom " in content and not name.lower().endswith(".eml"):
            with TemporaryDirectory(prefix="gefl-") as folder:  # `mailbox` reads only from a path
                (copy := Path(folder, "copy")).write_bytes(content)
                yield from (Member(f"{name}#{n}", m) for n, m in enumerate(_messages(copy), 1))
        else:
            yield Member(name, content)


def _readable(name: str, content: bytes, text: str, source: DocumentSource) -> str:
    """What a person would read of a file: no markup, and of a message only subject and body."""
    header = (_HEADER.match(text) or [""])[0]
    fields = f"\n{header.lower()}"
    if name.endswith(".eml") or ("\nfrom:" in fields and _has_any(fields, _MAIL_FIELDS)):
        subject = "".join(_SUBJECT.findall(f"\n{header}"))
        if _has_any(fields, _MIME_MARKS) or ("charset" in fields and not content.isascii()):
            return _mime_text(subject, content, source)
        return f"{subject}\n{text[len(header) :]}"  # the email package is slow, and not needed
    if name.endswith((".html", ".htm")) or "text/html" in fields or _PAGE.match(text):
        is_declared = not (source.encoding or header) and _DECLARED_CHARSET.search(content[:1024])
        return visible_text(content if is_declared else text[len(header) :])
    return text


def _has_any(text: str, marks: Iterable[str]) -> bool:
    return any(map(text.__contains__, marks))


def _mime_text(subject: str, content: bytes, source: DocumentSource) -> str:
    import email.policy

    subject = "".join(subject.splitlines()).strip()
    if "=?" in subject:
        subject = email.policy.default.header_factory("subject", subject)
    message = email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8))
    plain = _body(message, "text/plain", source)
    return f"{subject}\n{plain or visible_text(_body(message, 'text/html', source))}"


def _body(message: "Message", content_type: str, source: DocumentSource) -> str:
    texts = []
    for part in message.walk():
        is_broken = part.get_content_maintype() == "multipart" and not part.is_multipart()
        found = "text/plain" if is_broken else part.get_content_type()
        if found == content_type and part.get_content_disposition() != "attachment":
            if transfer := part["content-transfer-encoding"]:  # a stray space would stop decoding
                part.replace_header("content-transfer-encoding", str(transfer).strip())
            content = cast(bytes, part.get_payload(decode=True))
            try:
                texts.append(content.decode(source.encoding or part.get_content_charset("ascii")))
            except (LookupError, ValueError):  # the charset is unknown, missing or untrue
                texts.append(decode(content, source.encoding))
    return "\n".join(filter(str.strip, texts))


def _labels(names: Sequence[str]) -> list[str]:
    """The first level of folders that tells files apart, for archives wrap all in one folder."""
    folders = [name.split("/")[:-1] for name in names]
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    if all(len(path) == depth for path in folders):
        depth = max(depth - 1, 0)
    return [path[depth] if len(path) > depth else "" for path in folders]
