"""The `gefl suggest` command."""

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
from gefl.cli.train import labelled_option

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource
    from gefl.supervision.words import Words

_EXCERPT = 160
_WEAKEST = 3


@click.command()
@click.option("--words", "words_path", type=PATH, help="The keywords so far.")
@click.option("--class", "for_class", metavar="NAME", help="Only for this class.")
@click.option("--documents", "wants_documents", is_flag=True, help="Documents, instead of words.")
@click.option("--top", type=click.IntRange(1), default=30, show_default=True, help="How many.")
@click.option("--out", type=PATH, metavar="SHEET", help="With --documents: a sheet to fill in.")
@labelled_option
@method_option
@encoder_option
@multi_label_option
@click.option("--label-column", metavar="NAME", help="The labels so far; blank cells have none.")
@documents_argument()
def suggest(
    source: "DocumentSource",
    words_path: Path | None,
    for_class: str | None,
    wants_documents: bool,
    top: int,
    out: Path | None,
    labelled: tuple[Path, ...],
    method: str | None,
    encoder: str,
    multi_label: bool,
) -> None:
    """Propose words, or documents, to label next.

    Without keywords, they cover the documents' topics. With some, they are those that the model
    would learn most from, above all for its weakest classes.

    \b
    Examples:
      gefl suggest tickets.csv
      gefl suggest tickets.csv --words words.yaml --class billing --top 10
      gefl suggest tickets.csv --words words.yaml --documents --out first.csv
      gefl suggest tickets.csv --words words.yaml --documents --labelled first.csv --out next.csv
    """
    from gefl.cli.labelled import read_labelled
    from gefl.cli.outputs import check_output
    from gefl.evaluation.sheets import blank_sheet
    from gefl.methods.registry import DEFAULT_METHOD
    from gefl.model.suggestions import Suggestions, class_named
    from gefl.model.training import count_texts, train_on_counts
    from gefl.supervision.labels import SAMPLED, SOURCE_COLUMN
    from gefl.supervision.missing_words import missing_words_warning
    from gefl.supervision.words import read_words
    from gefl.support.errors import GeflError
    from gefl.support.progress import note
    from gefl.support.terminal import excerpt, text_table, wrapped

    words = read_words(words_path) if words_path else None
    if not words and (for_class or source.label_column or labelled):
        raise click.UsageError("--class and labels need the classes: give --words too.")
    if out and not wants_documents:
        raise click.UsageError("--out writes a sheet of documents: give --documents too.")
    output = out and check_output(out, "sheet", source.path, words_path, *labelled)
    for_class = class_named(for_class, words) if for_class and words else None
    documents = read_labelled(source, labelled, words, multi_label)
    counted = count_texts(documents.texts, None, method := method or DEFAULT_METHOD)
    suggestions = Suggestions(counted)
    if words:
        training = train_on_counts(
            counted,
            words,
            method,
            documents.labels,
            work_in_progress=True,
            sampled=documents.sampled,
            encoder=encoder,
            multi_label=multi_label,
        )
        suggestions.learn_from(training, training.predictions.probabilities)
        if missing := missing_words_warning(
            words, training.model.vocabulary, training.model.boilerplate
        ):
            note(wrapped(missing))
        if not for_class and len(weakest := suggestions.weakest_classes()) > 1:
            few = weakest[: min(_WEAKEST, len(weakest) // 2)]
            note(wrapped(f"The model is least sure of {', '.join(few)}."))

    if output:
        asked = [row for row, _ in suggestions.documents(top, for_class)]
        if not asked:
            raise GeflError(f"{source} has no document left to ask about.")
        sheet = blank_sheet([documents.ids[r] for r in asked], [documents.texts[r] for r in asked])
        output.write_table([{**sheet, SOURCE_COLUMN: [SAMPLED] * len(asked)}])
        note(_instructions(output.path, len(asked), words, multi_label))
        return
    if wants_documents:
        table = [["id", "likely class", "text"]] + [
            [documents.ids[row], likely, excerpt(documents.texts[row], _EXCERPT)]
            for row, likely in suggestions.documents(top, for_class)
        ]
    else:
        table = [["word", "documents", "likely class"]] + [
            [word, f"{count:,}", likely]
            for word, count, likely in suggestions.words(top, for_class)
        ]
    shown = [n for n, heading in enumerate(table[0]) if words or heading != "likely class"]
    header, *rows = ([row[n] for n in shown] for row in table)
    click.echo(text_table(header, rows))


def _instructions(sheet: Path, size: int, words: "Words | None", multi_label: bool) -> str:
    from gefl.supervision.knowledge import classes_of
    from gefl.support.terminal import wrapped

    classes = f" The classes are: {', '.join(classes_of(words, multi_label))}." if words else ""
    several = " Join several with |, and write none for no class." if multi_label else ""
    return wrapped(
        f"Wrote {size:,} documents to {sheet}. Fill in its label column from the top, as far as "
        f"you like.{classes}{several}\nThen add --labelled {sheet} to `gefl train`, or to this "
        "command for the next sheet."
    )
