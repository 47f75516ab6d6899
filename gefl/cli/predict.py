"""The `gefl predict` command."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.options import PATH, documents_argument, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


def _class_and_probability(
    _: click.Context, __: click.Parameter, setting: str | None
) -> tuple[str, float] | None:
    if setting is None:
        return None
    name, _equals, probability = setting.rpartition("=")
    with suppress(ValueError):
        if name and 0 <= float(probability) <= 1:
            return name.strip(), float(probability)
    raise click.BadParameter("give a class and a probability from 0 to 1, as in faults=0.2.")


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
@click.option(
    "--threshold",
    metavar="CLASS=P",
    callback=_class_and_probability,
    help="Give this class wherever its probability is at least P, and nowhere else.",
)
@documents_argument()
def predict(
    model_path: Path,
    source: "DocumentSource",
    out: Path,
    keep_columns: bool,
    min_confidence: float,
    threshold: tuple[str, float] | None,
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
    from gefl.support.errors import class_meant
    from gefl.support.progress import note, track

    if not 0 <= min_confidence <= 1:  # click's FloatRange would let NaN through.
        raise click.BadParameter("must be between 0 and 1.", param_hint="--min-confidence")
    output = check_output(out, "predictions file", source.path, model_path)
    model = load_model(model_path)
    if threshold:
        threshold = class_meant(threshold[0], model.classes, str(model_path)), threshold[1]
    batches = track(read_batches(source, with_columns=keep_columns), "Batches")
    with output.open() as file:
        remarks = write_predictions(
            model, batches, file, min_confidence, output.table_format, threshold
        )
    for remark in remarks:
        note(remark)
