"""The `gefl evaluate` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import PATH, documents_argument, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


@click.command()
@model_argument
@click.option(
    "--label-column",
    metavar="NAME",
    help="The column of true labels.  [default: label, class or category]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--picture", type=PATH, help="Draw the confusion matrix, as PNG, PDF or SVG.")
@documents_argument()
def evaluate(
    model_path: Path, source: "DocumentSource", as_json: bool, picture: Path | None
) -> None:
    """Score a model against true labels.

    Prints accuracy, each class's F1 and a confusion matrix. In a folder or archive, the names of
    the subfolders are the labels. For a model of several labels, join a document's labels with |.
    Documents whose labels the model was trained on are left out.

    \b
    Examples:
      gefl evaluate tickets.gefl checked.csv --label-column team
      gefl evaluate news.gefl articles/ --picture confusion.png
    """
    import json

    from gefl.cli.outputs import check_output
    from gefl.corpora.documents import read_batches
    from gefl.evaluation import scores
    from gefl.model.model_file import load_model
    from gefl.render.evaluation_report import evaluation_report

    output = picture and check_output(picture, "picture", source.path, model_path)
    result = scores.evaluate(
        load_model(model_path), read_batches(source, with_labels=True), str(source)
    )
    if output:
        from gefl.render.pictures import draw_confusion

        with output.open() as file:
            draw_confusion(result, file, output.path.suffix)
    click.echo(json.dumps(result.as_json(), indent=2) if as_json else evaluation_report(result))
