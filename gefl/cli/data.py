"""The command `gefl data`."""

import click


@click.group()
def data() -> None:
    """List and fetch the named corpora.

    gefl looks in $GEFL_DATA, then in your cache, and only then downloads.

    \b
    Examples:
      gefl data list
      gefl data fetch 20-newsgroups webkb
    """


@data.command("list")
def list_corpora() -> None:
    """Show each corpus's size and makers, and where it is or how to get it."""
    from gefl.corpora.named import corpus_names, how_to_convert, locate, source_of
    from gefl.corpora.sources import CAVEATS, SUBSETS
    from gefl.support.terminal import text_table

    rows = []
    for name in corpus_names():
        source, paths = source_of(name), locate(name)
        missing = f"{source.filename}, not fetched" if source.urls else how_to_convert(source)
        where = "embedded" if source.embedded else str(paths[0]) if paths else missing
        size = source.size(SUBSETS[name][1] if name in SUBSETS else None)
        rows.append([name, f"{size.documents:,}", str(size.classes), source.credit, where])
    click.echo(text_table(["corpus", "documents", "classes", "credit", "where"], rows))
    click.echo(f"\nindustry-sector: {CAVEATS['industry-sector']}.")


@data.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def fetch(names: tuple[str, ...]) -> None:
    """Download what is missing, and check each corpus's class counts."""
    from gefl.corpora.named import load_corpus
    from gefl.corpora.sources import CAVEATS
    from gefl.support.errors import CorpusUnavailable

    for name in names:
        try:
            corpus = load_corpus(name)
        except CorpusUnavailable as error:
            raise CorpusUnavailable(f"{name}: {error}.") from error
        sizes = f"{len(corpus.documents):,} documents in {len(corpus.classes)} classes"
        caveat = f" ({CAVEATS[name]})" if name in CAVEATS else ""
        click.echo(f"{name}: {sizes}, digest {corpus.digest[:16]}{caveat}")
