"""gefl train"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import PATH, documents_argument, method_option

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


@click.command()
@click.option("--words", "words_path", type=PATH, required=True, help="Keywords for each class.")
@click.option("--out", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
@method_option
@click.option(
    "--label-column",
    metavar="NAME",
    help="Also learn from the labels in this column; blank cells are unlabelled.",
)
@click.option("--labelled", type=PATH, help="Another file or folder, of labelled documents.")
@documents_argument()
def train(
    source: "DocumentSource", words_path: Path, out: Path, method: str | None, labelled: Path | None
) -> None:
    """Train a classifier from keywords and unlabelled documents.

    DOCS is a table, a file of lines, a folder or an archive; - is standard input.

    \b
    Examples:
      gefl train tickets.csv --words words.yaml --out tickets.gefl
      gefl train articles/ --words words.csv --out news.gefl --method ge-fl
    """
    from gefl.cli.outputs import refuse_to_overwrite, refuse_to_replace_with_model
    from gefl.corpora.documents import read_documents
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.model import training
    from gefl.model.model_file import save_model
    from gefl.render.training_report import training_report, training_warnings
    from gefl.supervision.labels import training_labels
    from gefl.supervision.words import read_words
    from gefl.support.progress import note

    refuse_to_overwrite(out, source.path, words_path, labelled)
    refuse_to_replace_with_model(out)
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
    known = training_labels(labels, words, str(labelled or source), note)
    result = training.train(texts, words, method or DEFAULT_METHOD, known)
    save_model(result.model, out)
    click.echo(training_report(result))
    for warning in training_warnings(result):
        note(warning)
    note(f"Saved {out}.")
