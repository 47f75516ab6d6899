"""The text that a reader of HTML would see."""

import re
from html import unescape
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser

from gefl.support.errors import GeflError

_MAX_OPEN_TAGS = 10_000
_NESTING_TAG = re.compile(
    r"<(/?)(?!(?:p|[bh]r|li|t[drh]|d[dt]|img|option|input|meta|link)\b)[a-z]", re.IGNORECASE
)
_OPENING_TAG = r"<(?:br|hr|p|div|span)(?: [^<>]{0,300})?/?>"
# A sentence may mention an opening tag, and then sets it off like a word: "replace <br> with".
_TAG_IN_USE = re.compile(
    r"</(?:p|div|span|a|b|i|u|em|strong|font|li|[uo]l|t[dr]|table|h\d|pre|code|blockquote|style"
    r"|script|body|html)>"
    r"|<(?:img|a) [\w-]+="
    rf"""|{_OPENING_TAG}(?: *[<\r\n]|[^ .,;:?!)"'`])"""
    rf"""|(?<=[^\s("'`]){_OPENING_TAG}""",
    re.IGNORECASE,
)
_BLOCKS = "p, div, li, tr, dt, dd, pre, blockquote, title, h1, h2, h3, h4, h5, h6, hr"
_PARAGRAPH_MARK, _LINE_MARK = "\ue000", "\ue001"
_PARAGRAPH_END = re.compile(rf"{_PARAGRAPH_MARK}|{_LINE_MARK}\s*{_LINE_MARK}")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")


def visible_text(html: str | bytes) -> str:
    """The text of a page. Bytes are decoded as the page itself declares."""
    return _text_of(_parsed(html))


def visible_paragraphs(html: str | bytes) -> str:
    """As `visible_text`, with each paragraph on one line and blank lines between them."""
    page = _parsed(html)
    for block in page.css(_BLOCKS):
        block.insert_before(_PARAGRAPH_MARK)
        block.insert_after(_PARAGRAPH_MARK)
    for line_break in page.css("br"):
        line_break.insert_after(_LINE_MARK)
    blocks = (block.replace(_LINE_MARK, " ") for block in _PARAGRAPH_END.split(_text_of(page)))
    return "\n\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


def _parsed(html: str | bytes) -> LexborHTMLParser:
    _refuse_deep_nesting(html if isinstance(html, str) else html.decode("latin-1"))
    page = LexborHTMLParser(html, encoding=True)
    page.strip_tags(["script", "style", "template"])
    # These tags often style part of a word, which must stay one word.
    page.unwrap_tags(["b", "i", "u", "em", "strong", "font", "small", "big", "mark"])
    page.merge_text_nodes()
    return page


def _text_of(page: LexborHTMLParser) -> str:
    return page.root.text(separator=" ") if page.root else ""


def _refuse_deep_nesting(html: str) -> None:
    """The parser's time grows with the square of the depth."""
    if html.count("<") > _MAX_OPEN_TAGS:
        depths = accumulate(-1 if slash else 1 for slash in _NESTING_TAG.findall(html))
        if max(depths, default=0) > _MAX_OPEN_TAGS:
            raise GeflError(
                f"The document that starts '{html[:60]}' leaves over {_MAX_OPEN_TAGS:,} HTML tags "
                "open, the limit. Remove it, or save it as text."
            )


def without_markup(cells: list[str], keep_paragraphs: bool = False) -> list[str]:
    """Cells that may or may not be HTML, as text. `a < b` and `<me@example.org>` are not HTML."""
    return [_cell_text(c, keep_paragraphs) if "<" in c or "&" in c else c for c in cells]


def _cell_text(cell: str, keep_paragraphs: bool) -> str:
    if _TAG_IN_USE.search(cell):
        return visible_paragraphs(cell) if keep_paragraphs else " ".join(visible_text(cell).split())
    return _ENTITY.sub(lambda entity: unescape(entity[0]), cell)
