"""The text of PDF and Word files, with a blank line after each paragraph."""

import re
import threading
from io import BytesIO
from zipfile import ZipFile

from gefl.corpora.archive import expansion_allowance
from gefl.corpora.documents.paragraphs import PAGE_BREAK, with_paragraph_breaks
from gefl.corpora.markup import visible_paragraphs

OFFICE_SUFFIXES = (".pdf", ".docx")

_LOCKED = "protected by a password"
_DAMAGED = "damaged"
_ENCRYPTED_WORD_FILE = b"\xd0\xcf\x11\xe0"
_HYPHEN_AT_LINE_END = re.compile("[\x02\ufffe]")
_PDFIUM_LOCK = threading.Lock()  # PDFium may be used by only one thread at a time.


class NoText(Exception):
    """A file gives no text. The message says why, and completes 'the file is ...'."""


def office_text(name: str, content: bytes) -> str:
    """The text of a file whose name ends in one of `OFFICE_SUFFIXES`.

    Raises:
        NoText: If it is damaged, has a password or holds only pictures.
    """
    text = _pdf_text(content) if name.lower().endswith(".pdf") else _word_text(content)
    if not text.strip():
        raise NoText("without text (a scan needs OCR first)")
    return text


def _pdf_text(content: bytes) -> str:
    import pypdfium2 as pdfium

    try:
        with _PDFIUM_LOCK, pdfium.PdfDocument(content) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
    except pdfium.PdfiumError as error:
        is_locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        raise NoText(_LOCKED if is_locked else _DAMAGED) from error
    pages = [_HYPHEN_AT_LINE_END.sub("", page) for page in pages]
    return "".join(with_paragraph_breaks(page) + PAGE_BREAK for page in pages)


def _word_text(content: bytes) -> str:
    import mammoth

    if content.startswith(_ENCRYPTED_WORD_FILE):
        raise NoText(f"{_LOCKED}, or in Word's old format")
    try:
        with ZipFile(BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= expansion_allowance(len(content)):
            html = mammoth.convert_to_html(BytesIO(content), convert_image=lambda image: []).value
            return visible_paragraphs(html)
    except Exception as error:  # The errors come from several libraries, with no common base.
        raise NoText(_DAMAGED) from error
    raise NoText("too large to unpack")
