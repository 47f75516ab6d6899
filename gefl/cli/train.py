"""The `gefl train` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from gefl.cli.options import (
    PATH,
    documents_argument,
    encoder_option,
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
        note(alarm)
    click.echo(training_report(result))
    for warning in keyword_warnings(result):
        note(warning)
    click.echo("\n" + next_step(result, _suggest_command(), out))
    note(f"Saved {out}.")


def _suggest_command() -> list[str]:
    """The `gefl suggest` that reads the same documents, words and labels as this command."""
    context = click.get_current_context()
    arguments = ["gefl", "suggest", str(context.params["docs"])]
    for option in context.command.params:
        value = context.params[str(option.name)]
        is_given = context.get_parameter_source(str(option.name)) == ParameterSource.COMMANDLINE
        if not is_given or option.name in ("docs", "out"):
            continue
        if isinstance(value, bool):
            arguments.append((option.opts if value else option.secondary_opts)[0])
            continue
        for each in value if isinstance(value, tuple) else [value]:
            arguments += [option.opts[0], str(each)]
    return arguments
