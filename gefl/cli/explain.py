"""The `gefl explain` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import documents_argument, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


@click.command()
@model_argument
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="Words to list.")
@click.option("--id", "ids", metavar="ID", multiple=True, help="Only this document. Repeatable.")
@documents_argument(required=False)
def explain(
    model_path: Path, source: "DocumentSource | None", top: int, ids: tuple[str, ...]
) -> None:
    """Show the words learned, or why documents got their labels.

    A word's figure is what it adds to the log odds of the label over the runner-up.

    \b
    Examples:
      gefl explain tickets.gefl
      gefl explain tickets.gefl tickets.csv --id 17
    """
    from gefl.corpora.documents import read_batches
    from gefl.model import explanation
    from gefl.model.model_file import load_model
    from gefl.render.explanations import explanation_report, learned_words_report
    from gefl.support.errors import GeflError

    model = load_model(model_path)
    if source is None:
        if ids:
            raise GeflError("--id picks among documents. Name their file after the model.")
        click.echo(learned_words_report(explanation.learned_words(model, top)))
        return
    missing = set(ids)
    for batch in read_batches(source):
        rows = [row for row, name in enumerate(batch.ids) if not ids or name in ids]
        explanations = explanation.explain(model, [batch.texts[row] for row in rows], top)
        for row, why in zip(rows, explanations, strict=True):
            click.echo(explanation_report(batch.ids[row], batch.texts[row], why))
            missing.discard(batch.ids[row])
    if missing:
        raise GeflError(f"{source} has no id '{min(missing)}'. `gefl predict` lists the ids.")
