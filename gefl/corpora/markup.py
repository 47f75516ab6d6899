"""The text that a reader of an HTML page would see."""

from selectolax.lexbor import LexborHTMLParser


def visible_text(html: str) -> str:
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style", "template"])
    # These style part of a word as often as they part two.
    page.unwrap_tags(["b", "i", "u", "em", "strong", "font", "small", "big", "mark"])
    page.merge_text_nodes()
    return page.root.text(separator=" ") if page.root else ""
