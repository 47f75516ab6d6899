"""gefl suggest"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import PATH, documents_argument, method_option

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


@click.command()
@click.option("--words", "words_path", type=PATH, help="The keywords so far.")
@click.option("--top", type=click.IntRange(1), default=30, show_default=True, help="Words to list.")
@method_option
@documents_argument()
def suggest(
    source: "DocumentSource", words_path: Path | None, top: int, method: str | None
) -> None:
    """Propose words to label.

    Without keywords, these are the leading words of the documents' topics. With some, they are
    the words that the model would learn most from.

    \b
    Examples:
      gefl suggest tickets.csv
      gefl suggest tickets.csv --words words.yaml --top 10
    """
    from gefl.corpora.documents import read_documents
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.model import suggestions
    from gefl.supervision.words import read_words
    from gefl.support.terminal import text_table

    words = read_words(words_path) if words_path else None
    found = suggestions.suggest(read_documents(source).texts, words, top, method or DEFAULT_METHOD)
    header = ["word", "documents", "likely class"][: 2 + any(s.likely_class for s in found)]
    rows = [[s.word, f"{s.documents:,}", s.likely_class][: len(header)] for s in found]
    click.echo(text_table(header, rows))
