"""A text's paragraphs, and the place of each."""

import re

PAGE_BREAK = "\f"

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SENTENCE_END = re.compile(r"""[.!?:。！？؟।]["'”’»)」]?$""")
_FULL_LINE = 0.9
"""A line that is this long, as a share of the longest, was probably wrapped."""
_WIDEST_PAGE = 200
"""In characters. No longer line was wrapped."""


def paragraphs_of(text: str) -> dict[str, str]:
    """Each paragraph on one line, under its place: 'para3', or 'page2-para3' if there are pages.

    Blank lines part paragraphs. A text that has none is parted as `with_paragraph_breaks` says.
    An empty text is one empty paragraph, so that no document vanishes.
    """
    pages = text.split(PAGE_BREAK)
    found: dict[str, str] = {}
    for page_number, page in enumerate(pages, 1):
        page = "\n".join(page.strip().splitlines())
        blocks = _BLANK_LINE.split(
            page if _BLANK_LINE.search(page) else with_paragraph_breaks(page)
        )
        paragraphs = filter(None, (" ".join(block.split()) for block in blocks))
        prefix = f"page{page_number}-" if len(pages) > 1 else ""
        found |= {f"{prefix}para{n}": paragraph for n, paragraph in enumerate(paragraphs, 1)}
    return found or {"para1": ""}


def with_paragraph_breaks(page: str) -> str:
    """Lines, with a blank one after each that ends a sentence and was not merely wrapped."""
    lines = [line.strip() for line in page.splitlines()]
    width = max(map(len, lines), default=0)
    is_wrapped = width <= _WIDEST_PAGE and not all(map(_SENTENCE_END.search, lines))
    longest_last_line = _FULL_LINE * width if is_wrapped else width
    return "\n".join(
        f"{line}\n" if len(line) <= longest_last_line and _SENTENCE_END.search(line) else line
        for line in lines
    )
