"""One self-contained HTML page that sums up a model's classes, to send or to print."""

from gefl.render.summary.page import summary_page

__all__ = ["summary_page"]
