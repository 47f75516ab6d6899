"""The `gefl train` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import (
    PATH,
    documents_argument,
    encoder_option,
    given_options,
    method_option,
    multi_label_option,
)

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource

labelled_option = click.option(
    "--labelled",
    type=PATH,
    multiple=True,
    metavar="SHEET",
    help="A filled-in sheet, or another file or folder of labelled documents. Can be repeated.",
)


@click.command()
@click.option("--words", "words_path", type=PATH, required=True, help="Keywords for each class.")
@click.option("--out", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
@method_option
@encoder_option
@multi_label_option
@click.option(
    "--label-column",
    metavar="NAME",
    help="Also learn from the labels in this column; blank cells are unlabelled.",
)
@labelled_option
@documents_argument()
def train(
    source: "DocumentSource",
    words_path: Path,
    out: Path,
    method: str | None,
    encoder: str,
    multi_label: bool,
    labelled: tuple[Path, ...],
) -> None:
    """Train a classifier from keywords and unlabelled documents.

    DOCS is a table, a file of lines, a mailbox, a folder, an archive or the name of a corpus;
    - is standard input.

    \b
    Examples:
      gefl train tickets.csv --words words.yaml --out tickets.gefl
      gefl train tickets.csv --words words.yaml --labelled first.csv --out tickets.gefl
      gefl train reviews.xlsx --words aspects.yaml --out reviews.gefl --multi-label
      gefl train articles/ --words words.csv --out news.gefl --method ge-fl
    """
    from gefl.cli.labelled import read_labelled
    from gefl.cli.outputs import check_output
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.model import training
    from gefl.model.model_file import save_model
    from gefl.render.keyword_report import keyword_warnings
    from gefl.render.training_report import next_step, training_alarms, training_report
    from gefl.supervision.words import read_words
    from gefl.support.progress import note
    from gefl.support.terminal import wrapped

    check_output(out, "model", source.path, words_path, *labelled)
    words = read_words(words_path)
    documents = read_labelled(source, labelled, words, multi_label)
    result = training.train(
        documents.texts,
        words,
        method or DEFAULT_METHOD,
        documents.labels,
        sampled=documents.sampled,
        encoder=encoder,
        multi_label=multi_label,
    )
    save_model(result.model, out)
    # What casts doubt on the whole model comes before the figures that it casts doubt on.
    for alarm in training_alarms(result):
        note(wrapped(alarm))
    click.echo(training_report(result))
    for warning in keyword_warnings(result):
        note(wrapped(warning))
    suggest = ["gefl", "suggest", str(source.path), *given_options("out")]
    click.echo("\n" + next_step(result, suggest, out))
    note(f"Saved {out}.")
