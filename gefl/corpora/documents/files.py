"""A folder or archive with one document in each file."""

import email.policy
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import cast

from gefl.corpora.archive import Member, read_members, refuse_oversized_document
from gefl.corpora.documents.decoding import decode
from gefl.corpora.documents.source import DocumentSource
from gefl.corpora.documents.table import Row, Table
from gefl.corpora.formats import page_text, post_text
from gefl.support.errors import GeflError
from gefl.support.progress import note

NOT_DOCUMENTS = (
    ".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls", ".ods", ".yaml", ".yml",
    ".gefl", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx", ".css", ".js", ".svg",
    ".png", ".jpg", ".jpeg", ".gif", ".zip", ".gz", "thumbs.db", "desktop.ini",
)  # fmt: skip

_HEADER = re.compile(r"(?:HTTP/.*\n)?(?:[\w.-]+:.*\n|[ \t]+\S.*\n)*+")
_MIME_ENCODED = re.compile(r"base64|quoted-printable|multipart/|text/html|\?[bq]\?")
_PAGE = re.compile(r"\s*<(?:!doctype html|html|head|title|body)\b", re.IGNORECASE)


def files_table(path: Path, source: DocumentSource) -> Table:
    """Each file's path is its id, and its subfolder its label."""
    return _table(read_members(path), source)


def single_table(file: Path, source: DocumentSource) -> Table:
    refuse_oversized_document(source.path, source.path.name, file.stat().st_size)
    return _table([Member(source.path.name, file.read_bytes())], source)


def _table(members: Sequence[Member], source: DocumentSource) -> Table:
    texts, skipped = {}, []
    for name, content in members:
        if name.lower().endswith(NOT_DOCUMENTS) or "\0" in (
            text := decode(content, source.encoding)
        ):
            skipped.append(name)
        else:
            texts[name] = _readable(name, text, content)
    if skipped and not texts:
        raise GeflError(
            f"{source} holds no text or HTML file, only others such as {skipped[0]}. "
            "Name a table itself; convert PDF and Word files to text."
        )
    if skipped:
        note(f"{source}: {len(skipped):,} not text or HTML and skipped, such as {skipped[0]}.")
    rows: list[Row] = list(zip(texts, texts.values(), _labels(list(texts)), strict=True))
    return Table(["id", "text", "label"], iter(rows))


def _readable(name: str, text: str, content: bytes) -> str:
    """Without markup, or the routing headers of a message, which tend to give its class away."""
    header = (_HEADER.match(text) or [""])[0].lower()
    if all(f"\n{field}:" in f"\n{header}" for field in ("from", "subject")):
        if _MIME_ENCODED.search(header):
            return _mail_text(content)
        return post_text(text[: len(header)], "subject-and-body") + text[len(header) :]
    if name.lower().endswith((".html", ".htm")) or "text/html" in header or _PAGE.match(text):
        return page_text(text)
    return text


def _mail_text(content: bytes) -> str:
    """The email package is too slow to spend on plain messages."""
    message = email.message_from_bytes(content, policy=email.policy.default)
    text = ""
    if body := message.get_body(("plain", "html")):
        try:
            text = body.get_content()
        except LookupError:  # a charset that Python does not know
            text = decode(cast(bytes, body.get_payload(decode=True)))
        text = page_text(text) if body.get_content_subtype() == "html" else text
    return f"{message['subject']}\n{text}"


def _labels(names: Sequence[str]) -> list[str]:
    """The first level of folders that tells files apart, for archives wrap all in one folder."""
    folders = [name.split("/")[:-1] for name in names]
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    if all(len(path) == depth for path in folders):
        depth = max(depth - 1, 0)
    return [path[depth] if len(path) > depth else "" for path in folders]
