"""The `gefl topics` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import PATH, documents_argument, encoder_option

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource
    from gefl.evaluation.population import Population

_MAX_TOPICS = 200


@click.command()
@click.option(
    "--count",
    type=click.IntRange(2, _MAX_TOPICS),
    help="How many groups to make.  [default: as many as the documents fall into]",
)
@click.option("--model", "model_path", type=PATH, help="With --class: the model that has it.")
@click.option("--class", "name", metavar="NAME", help="Group only the documents given this class.")
@click.option("--out", type=PATH, metavar="WORDS", help="Write the groups as a .yaml words file.")
@encoder_option
@documents_argument()
def topics(
    source: "DocumentSource",
    count: int | None,
    model_path: Path | None,
    name: str | None,
    out: Path | None,
    encoder: str,
) -> None:
    """Group documents by topic, to find the classes.

    Shows each group's size, the words that set it apart, and a few typical texts.

    \b
    Examples:
      gefl topics tickets.csv --out topics.yaml
      gefl topics tickets.csv --model tickets.gefl --class other
    """
    if bool(model_path) != bool(name):
        raise click.UsageError("To look inside a class, give both --model and --class.")

    from gefl.cli.outputs import check_output
    from gefl.evaluation.population import read_population
    from gefl.model.topics import find_topics
    from gefl.model.training import count_texts
    from gefl.render.topics_report import topics_report, topics_words_file
    from gefl.support.errors import GeflError
    from gefl.support.progress import note

    output = out and check_output(out, "words file", source.path, model_path)
    population = read_population(source)
    rows = _rows_of_class(population, model_path, name) if model_path and name else None
    sample = count_texts(population.texts, None).corpus.sample
    found = find_topics(sample, count, encoder, rows)
    click.echo(topics_report(found, population.texts), err=bool(output and output.is_stream))
    if not output:
        return
    if not any(topic.words for topic in found):
        raise GeflError(f"No word sets any group apart, so {out} was not written.")
    output.write_text(topics_words_file(found, population.texts))
    step = "Copy the groups that you want into your own words file, and train again."
    note(f"Saved {out}. {step if name else 'Edit it, then give it to `gefl train` as --words.'}")


def _rows_of_class(population: "Population", model_path: Path, name: str) -> tuple[int, ...]:
    from gefl.model.model_file import load_model
    from gefl.model.topics import rows_to_group
    from gefl.support.errors import GeflError, class_meant
    from gefl.support.progress import note

    model = load_model(model_path)
    name = class_meant(name, model.classes, str(model_path))
    auditor, _ = population.predict(model)
    given = auditor.is_given(name).nonzero()[0].tolist()
    if not (rows := rows_to_group(model, name, population.texts, given, auditor.confidence)):
        raise GeflError(f"{model_path} gives the class '{name}' to none of these documents.")
    if more := len(rows) - len(given):
        note(f"Looking at the {len(given):,} documents of '{name}', and {more:,} doubtful ones.")
    return rows
