"""gefl train"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import (
    PATH,
    documents_argument,
    encoder_option,
    method_option,
    multi_label_option,
)

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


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
@click.option("--labelled", type=PATH, help="Another file or folder, of labelled documents.")
@documents_argument()
def train(
    source: "DocumentSource",
    words_path: Path,
    out: Path,
    method: str | None,
    encoder: str,
    multi_label: bool,
    labelled: Path | None,
) -> None:
    """Train a classifier from keywords and unlabelled documents.

    DOCS is a table, a file of lines, a mailbox, a folder, an archive or the name of a corpus;
    - is standard input.

    \b
    Examples:
      gefl train tickets.csv --words words.yaml --out tickets.gefl
      gefl train reviews.xlsx --words aspects.yaml --out reviews.gefl --multi-label
      gefl train articles/ --words words.csv --out news.gefl --method ge-fl
    """
    from gefl.cli.outputs import check_output
    from gefl.corpora.documents import read_documents
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.model import training
    from gefl.model.model_file import save_model
    from gefl.render.keyword_report import keyword_warnings
    from gefl.render.training_report import training_alarms, training_report
    from gefl.supervision.labels import training_labels
    from gefl.supervision.words import read_words
    from gefl.support.progress import note

    check_output(out, "model", source.path, words_path, labelled)
    words = read_words(words_path)
    # With a file of labelled documents, --label-column is about that file.
    documents = read_documents(
        replace(source, label_column=None) if labelled else source,
        with_labels=bool(source.label_column and not labelled),
    )
    texts, labels = documents.texts, documents.labels
    if labelled:
        extra = read_documents(
            replace(source, path=labelled, id_column=None, format=None), with_labels=True
        )
        texts, labels = extra.texts + texts, extra.labels
    known = training_labels(labels, words, str(labelled or source), note, multi_label)
    result = training.train(
        texts, words, method or DEFAULT_METHOD, known, encoder=encoder, multi_label=multi_label
    )
    save_model(result.model, out)
    # What casts doubt on the whole model comes before the figures that it casts doubt on.
    for alarm in training_alarms(result):
        note(alarm)
    click.echo(training_report(result))
    for warning in keyword_warnings(result):
        note(warning)
    note(f"Saved {out}.")
