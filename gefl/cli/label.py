"""gefl label"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import documents_argument, method_option

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.option("--words", "words_path", type=_FILE, help="The words file to start or add to.")
@click.option("--classes", metavar="A,B", default="", help="Classes to start with or add.")
@click.option("--label-column", metavar="NAME", help="True labels, only to show accuracy.")
@method_option
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--study", is_flag=True, help="Run the paper's timed user study.")
@click.option("--annotator", metavar="NAME", help="Who takes the study.  [default: anonymous]")
@click.option("--log", type=_FILE, help="The study's log.  [default: logs/DOCS-ANNOTATOR.jsonl]")
@click.option(
    "--length", type=click.IntRange(1), help="Words, and documents, in the study.  [default: 100]"
)
@documents_argument()
def label(
    source: "DocumentSource",
    words_path: Path | None,
    classes: str,
    method: str | None,
    port: int,
    no_browser: bool,
    study: bool,
    annotator: str | None,
    log: Path | None,
    length: int | None,
) -> None:
    """Label words on a local page, and watch the classifier learn.

    DOCS is as for `gefl train`, or the name of a corpus. Every answer is saved at once.

    \b
    Examples:
      gefl label tickets.csv --words mine.yaml --classes billing,delivery,faults
      gefl label tickets.csv --words words.yaml --label-column label
      gefl label med-space --study --annotator ada
    """
    if not study and (annotator or log or length):
        raise click.UsageError("--annotator, --log and --length go with --study.")
    if not (study or words_path):
        raise click.UsageError("Name the file to keep your words in: --words FILE.")

    from gefl.annotate import modes, server
    from gefl.annotate.collection import load_collection
    from gefl.annotate.protocol import STUDY_LENGTH
    from gefl.cli.outputs import refuse_to_overwrite
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.support.progress import note

    names = [name for name in classes.split(",") if name.strip()]
    with server.listen(port) as listener:
        collection = load_collection(source)
        note(f"Preparing {len(collection.documents):,} documents.")
        if words_path and not study:
            refuse_to_overwrite(saved_in := words_path, source.path)
            app = modes.work_app(collection, words_path, names, method or DEFAULT_METHOD)
        else:
            who = annotator or "anonymous"
            saved_in = log or modes.default_log_path(collection, who)
            refuse_to_overwrite(saved_in, source.path, words_path)
            app = modes.study_app(
                collection, words_path, names, who, saved_in, length or STUDY_LENGTH
            )
        note(f"Answers are saved in {saved_in}. Stop with Ctrl-C. The page is at:")
        click.echo(server.address_of(listener))
        server.serve(app, listener, open_browser=not no_browser)
