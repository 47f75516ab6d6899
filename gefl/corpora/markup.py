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
_TAG = re.compile(
    r"</(?:p|div|span|a|b|i|u|em|strong|font|li|[uo]l|t[dr]|table|h\d|pre|code|blockquote|style"
    r"|script|body|html)>|<(?:br|p|hr) ?/?>|<(?:img|a|p|div|span|br) [\w-]+=",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")


def visible_text(html: str | bytes) -> str:
    """The text of a page. Bytes are decoded as the page itself declares."""
    _refuse_deep_nesting(html if isinstance(html, str) else html.decode("latin-1"))
    page = LexborHTMLParser(html, encoding=True)
    page.strip_tags(["script", "style", "template"])
    # These style part of a word as often as they part two.
    page.unwrap_tags(["b", "i", "u", "em", "strong", "font", "small", "big", "mark"])
    page.merge_text_nodes()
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


def without_markup(cells: list[str]) -> list[str]:
    """Cells that may or may not be HTML, as text. `a < b` and `<me@example.org>` are not HTML."""
    return [_cell_text(cell) if "<" in cell or "&" in cell else cell for cell in cells]


def _cell_text(cell: str) -> str:
    if _TAG.search(cell):
        return " ".join(visible_text(cell).split())
    return _ENTITY.sub(lambda entity: unescape(entity[0]), cell)
