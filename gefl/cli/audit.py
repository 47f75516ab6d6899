"""The `gefl audit` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from gefl.cli.options import PATH, documents_argument, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource

_OPTIONS_OF = {"--out": ("size", "seed"), "--answers": ("accuracy", "as_json", "picture")}


@click.command()
@model_argument
@click.option("--out", type=PATH, help="Draw a sample into this sheet, CSV or .xlsx.")
@click.option(
    "--size", type=click.IntRange(1), default=100, help="How many to draw.  [default: 100]"
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Which sample.  [default: 0]")
@click.option("--answers", type=PATH, help="Report from this sheet, once it is filled in.")
@click.option(
    "--accuracy",
    type=float,
    default=0.9,
    help="What the confidence threshold should reach.  [default: 0.9]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--picture", type=PATH, help="Draw the shares and thresholds, as PNG, PDF or SVG.")
@documents_argument()
def audit(
    model_path: Path,
    source: "DocumentSource",
    out: Path | None,
    size: int,
    seed: int,
    answers: Path | None,
    accuracy: float,
    as_json: bool,
    picture: Path | None,
) -> None:
    """Find out how good a model is by labelling a random sample.

    First draw a sheet with --out, and fill in its label column. Then --answers reports the
    accuracy and each class's true share of the documents, with 95% intervals.

    \b
    Examples:
      gefl audit tickets.gefl tickets.csv --out sheet.xlsx
      gefl audit tickets.gefl tickets.csv --answers sheet.xlsx --picture audit.png
    """
    if out and not answers:
        _refuse_options_of("--answers")
        _draw(model_path, source, out, size, seed)
    elif answers and not out:
        _refuse_options_of("--out")
        _report(model_path, source, answers, accuracy, as_json, picture)
    else:
        raise click.UsageError("Give either --out, to draw a sheet, or --answers, to read one.")


def _refuse_options_of(other_step: str) -> None:
    context = click.get_current_context()
    for option in context.command.params:
        is_given = context.get_parameter_source(str(option.name)) != ParameterSource.DEFAULT
        if is_given and option.name in _OPTIONS_OF[other_step]:
            raise click.UsageError(f"{option.opts[0]} goes with {other_step}.")


def _draw(model_path: Path, source: "DocumentSource", out: Path, size: int, seed: int) -> None:
    from gefl.cli.outputs import check_output
    from gefl.corpora.documents import read_batches
    from gefl.evaluation.audit_sheet import draw_sheet
    from gefl.model.model_file import load_model
    from gefl.support.progress import note, track

    output = check_output(out, "sheet", source.path, model_path)
    model = load_model(model_path)
    sheet = draw_sheet(model, track(read_batches(source), "Batches"), size, seed)
    output.write_table([sheet])
    how = "one of these"
    if model.multi_label:
        how = "each of these that applies, joined by |, or the word none"
    note(
        f"Drew {len(sheet['id']):,} documents into {out}. Working from the top, write in the label "
        f"column {how}: {', '.join(model.classes)}.\n"
        f"Then run: gefl audit {model_path} {source.path} --answers {out}"
    )


def _report(
    model_path: Path,
    source: "DocumentSource",
    answers: Path,
    accuracy: float,
    as_json: bool,
    picture: Path | None,
) -> None:
    import json

    from gefl.cli.outputs import check_output
    from gefl.corpora.documents import DocumentSource, read_batches
    from gefl.evaluation.audit_sheet import audit_sheet
    from gefl.model.model_file import load_model
    from gefl.render.audit_report import audit_report
    from gefl.support.progress import note, track

    if not 0 < accuracy <= 1:  # click's range lets NaN through
        raise click.BadParameter("must be above 0 and at most 1.", param_hint="--accuracy")
    output = picture and check_output(picture, "picture", source.path, model_path, answers)
    batches = track(read_batches(source), "Batches")
    result = audit_sheet(load_model(model_path), batches, DocumentSource(answers), note, accuracy)
    if output:
        from gefl.render.pictures import draw_audit

        with output.open() as file:
            draw_audit(result, file, output.path.suffix)
    click.echo(json.dumps(result.as_json(), indent=2) if as_json else audit_report(result))
