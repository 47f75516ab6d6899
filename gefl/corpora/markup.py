"""The text that a reader of an HTML page would see."""

from selectolax.lexbor import LexborHTMLParser


def visible_text(html: str) -> str:
    page = LexborHTMLParser(html)
    page.strip_tags(["script", "style", "template"])
    return page.root.text(separator=" ") if page.root else ""
