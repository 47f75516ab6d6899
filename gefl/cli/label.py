"""The `gefl label` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import documents_argument, encoder_option, method_option, multi_label_option

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.option("--words", "words_path", type=_FILE, help="The words file to start or add to.")
@click.option("--classes", metavar="A,B", default="", help="Classes to start with or add.")
@click.option("--label-column", metavar="NAME", help="True labels, only to show accuracy.")
@method_option
@encoder_option
@multi_label_option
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
    encoder: str,
    multi_label: bool,
    port: int,
    no_browser: bool,
    study: bool,
    annotator: str | None,
    log: Path | None,
    length: int | None,
) -> None:
    """Choose keywords, and check and correct a classifier, on a local page.

    DOCS is as for `gefl train`. Every answer is saved at once.

    \b
    Examples:
      gefl label tickets.csv --words mine.yaml --classes billing,delivery,faults
      gefl label tickets.csv --words words.yaml --label-column label
      gefl label med-space --study --annotator ada
    """
    if not study and (annotator or log or length):
        raise click.UsageError("--annotator, --log and --length go with --study.")
    if study and multi_label:
        raise click.UsageError("A study gives each document one class. Leave out --multi-label.")
    if not (study or words_path):
        raise click.UsageError("Name the file to keep your words in: --words FILE.")

    from gefl.annotate import server
    from gefl.annotate.collection import load_collection
    from gefl.annotate.editing.actions import typed_names
    from gefl.annotate.live_model import TrainingOptions
    from gefl.annotate.study import StudySession, default_log_path
    from gefl.annotate.work import WorkSession
    from gefl.cli.outputs import refuse_to_overwrite
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.supervision.words import read_words
    from gefl.support.progress import note

    names = typed_names(classes) if classes.strip(", ") else []
    with server.listen(port) as listener:
        collection = load_collection(source)
        note(f"Preparing {len(collection):,} documents.")
        if words_path and not study:
            refuse_to_overwrite(saved_in := words_path, source.path)
            options = TrainingOptions(method or DEFAULT_METHOD, encoder, multi_label)
            app = WorkSession(collection, words_path, names, options).app()
        else:
            who = annotator or "anonymous"
            saved_in = log or default_log_path(collection, who)
            refuse_to_overwrite(saved_in, source.path, words_path)
            if not names and words_path and words_path.exists():
                names = list(read_words(words_path).classes)  # A study shows none of its words.
            app = StudySession(collection, names, who, saved_in, length).app()
        note(f"Answers are saved in {saved_in}. Stop with Ctrl-C. The page is at:")
        click.echo(server.address_of(listener))
        server.serve(app, listener, open_browser=not no_browser)
