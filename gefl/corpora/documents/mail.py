"""Mail and news: mailboxes become messages, and a message becomes its subject and body."""

import codecs
import re
from collections.abc import Iterable, Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import HeaderParser
from itertools import chain, pairwise
from typing import cast

from gefl.corpora.documents.source import decode

_ENVELOPE = re.compile(rb"From \S+ .*\d:\d\d")
_FIELD = re.compile(rb"[\w-]+:")
_MAY_HAVE_HEADER = re.compile(r"(?P<status>HTTP/.*\n)?(?:From .*\n)?[\w.-]+:")
_END_OF_HEADER = re.compile(r"\n\r?\n|\Z")
_MAIL_FIELDS = ("subject", "to", "message-id", "mime-version")
# Mail programs declare these charsets, and write the larger ones of Windows.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def is_mailbox(start: bytes) -> bool:
    """Whether a file that starts with these bytes is an mbox file."""
    first, _, rest = start[:1024].partition(b"\n")
    return bool(_ENVELOPE.match(first) and _FIELD.match(rest))


def split_mailbox(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages in the lines of an mbox file.

    The mailbox module starts a message at every 'From ', but many programs leave such a line of
    the body unescaped. A real one is followed by a header field.
    """
    message: list[bytes] | None = None
    for line, following in pairwise(chain(lines, [b""])):
        line = line if message is not None else line.removeprefix(codecs.BOM_UTF8)
        is_after_blank = not message or message[-1].isspace()
        if (
            line.startswith(b"From ")
            and _FIELD.match(following)
            and (is_after_blank or _ENVELOPE.match(line))
        ):
            if message is not None:
                yield _joined(message)
            message = []
        elif message is not None:
            message.append(line)
    if message is not None:
        yield _joined(message)


def _joined(lines: list[bytes]) -> bytes:
    """A message, without the blank line that parts it from the next."""
    return b"".join(lines[:-1] if lines[-1:] == [b"\n"] else lines)


def split_header(text: str) -> tuple[Message, str]:
    """The header fields at the start of a message or a saved HTTP response, and the rest."""
    if not (start := _MAY_HAVE_HEADER.match(text)):
        return Message(), text
    first, last = (
        len(start["status"] or ""),
        cast(re.Match, _END_OF_HEADER.search(text)).start() + 1,
    )
    header = HeaderParser().parsestr(text[first:last])
    return header, cast(str, header.get_payload()) + text[last:]


def is_message(header: Message) -> bool:
    """Whether the fields are those of mail or news, and not just lines with a colon."""
    return "from" in header and any(name in header for name in _MAIL_FIELDS)


def subject_of(header: Message, encoding: str | None) -> str:
    """The subject on one line, with any encoded words decoded."""
    subject = "".join(header.get("subject", "").splitlines()).strip()
    try:
        return "".join(
            part if isinstance(part, str)
            else _decoded(part, charset, encoding) if charset
            else part.decode("raw-unicode-escape", "replace")
            for part, charset in decode_header(subject)
        )  # fmt: skip
    except HeaderParseError:
        return subject


def needs_decoding(header: Message) -> bool:
    """Whether the body is in parts, in HTML, in a transfer encoding or in a declared charset."""
    transfer = header.get("content-transfer-encoding", "").strip().lower()
    is_structured = header.get_content_type().startswith(("multipart/", "text/html"))
    has_charset = bool(header.get_content_charset())
    return is_structured or has_charset or transfer in ("base64", "quoted-printable")


def body_of(content: bytes, content_type: str, encoding: str | None) -> str:
    """The parts of a message that are of one type and are not attachments."""
    texts = []
    message = message_from_bytes(content.removeprefix(codecs.BOM_UTF8))
    for part in message.walk():
        is_broken = part.get_content_maintype() == "multipart" and not part.is_multipart()
        found = part.get_content_type()
        is_text = (
            found.startswith("text/") or part.get_content_charset()
        ) and not part.is_multipart()
        if is_broken or (part is message and is_text and found != "text/html"):
            found = "text/plain"
        if found == content_type and part.get_content_disposition() != "attachment":
            # A stray space in this field would stop the decoding.
            if transfer := part["content-transfer-encoding"]:
                part.replace_header("content-transfer-encoding", str(transfer).strip())
            payload = cast(bytes, part.get_payload(decode=True))
            texts.append(_decoded(payload, encoding or part.get_content_charset("ascii"), encoding))
    return "\n".join(filter(str.strip, texts))


def _decoded(content: bytes, charset: str, encoding: str | None) -> str:
    try:
        return content.decode(_SUPERSETS.get(codecs.lookup(charset).name, charset))
    except (LookupError, ValueError):  # The charset is unknown or untrue.
        return decode(content, encoding)
