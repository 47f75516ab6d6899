"""The `gefl predict` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import PATH, documents_argument, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


@click.command()
@model_argument
@click.option(
    "--out",
    type=PATH,
    default="-",
    help="A .csv, .xlsx, .parquet or .jsonl file.  [default: stdout]",
)
@click.option("--keep-columns", is_flag=True, help="Add the input's columns to each row.")
@click.option(
    "--min-confidence",
    type=float,
    default=0,
    help="Leave the label blank below this confidence.",
)
@documents_argument()
def predict(
    model_path: Path, source: "DocumentSource", out: Path, keep_columns: bool, min_confidence: float
) -> None:
    """Label documents: one row for each, in order.

    A document with no word that the model knows gets a blank label and confidence 0. A model with
    several labels joins them with |.

    \b
    Examples:
      gefl predict tickets.gefl new.xlsx --keep-columns --out labelled.xlsx
      echo "my parcel is late" | gefl predict tickets.gefl -
    """
    from gefl.cli.outputs import check_output
    from gefl.corpora.documents import read_batches
    from gefl.model.model_file import load_model
    from gefl.render.predictions_file import write_predictions
    from gefl.support.progress import note, track

    if not 0 <= min_confidence <= 1:  # click's range lets NaN through
        raise click.BadParameter("must be between 0 and 1.", param_hint="--min-confidence")
    output = check_output(out, "predictions file", source.path, model_path)
    model = load_model(model_path)
    batches = track(read_batches(source, with_columns=keep_columns), "Batches")
    with output.open() as file:
        remarks = write_predictions(model, batches, file, min_confidence, output.table_format)
    for remark in remarks:
        note(remark)
