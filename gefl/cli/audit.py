"""The `gefl audit` command."""

import json
from pathlib import Path
from shlex import join
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from gefl.cli.options import PATH, documents_argument, given_options, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource

_DEFAULT_SIZE = 100
_DEFAULT_PER_GROUP = 20
_STEPS_OF_OPTIONS = {
    "size": ["--out"],
    "seed": ["--out"],
    "focus": ["--out", "--answers"],
    "by": ["--out", "--answers"],
    "accuracy": ["--answers"],
    "recall": ["--answers"],
    "picture": ["--answers"],
    "against": ["--answers", "--against"],
    "as_json": ["--answers", "--against"],
}

by_option = click.option(
    "--by",
    metavar="COLUMN",
    help="Group the documents by this column. For dates, add :week, :month, :quarter or :year.",
)


def _a_share(_: click.Context, __: click.Parameter, value: float) -> float:
    if not 0 < value <= 1:  # click's FloatRange would let NaN through.
        raise click.BadParameter("must be above 0 and at most 1.")
    return value


@click.command()
@model_argument
@click.option("--out", type=PATH, help="Draw a sample into this sheet, CSV or .xlsx.")
@click.option(
    "--size",
    type=click.IntRange(1),
    help=f"How many to draw.  [default: {_DEFAULT_SIZE}, or {_DEFAULT_PER_GROUP} for each group]",
)
@click.option("--seed", type=click.IntRange(0), default=0, help="Which sample.  [default: 0]")
@click.option("--answers", type=PATH, help="Report from this sheet, once it is filled in.")
@click.option("--class", "focus", metavar="NAME", help="Measure this class, though it is rare.")
@by_option
@click.option("--against", type=PATH, metavar="OLD_MODEL", help="Compare with this model.")
@click.option(
    "--accuracy",
    default=0.9,
    show_default=True,
    callback=_a_share,
    help="What the confidence threshold should reach.",
)
@click.option(
    "--recall",
    default=0.9,
    show_default=True,
    callback=_a_share,
    help="How much of a rare class its threshold should find.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@click.option("--picture", type=PATH, help="Draw the shares and thresholds, as PNG, PDF or SVG.")
@documents_argument()
def audit(model_path: Path, source: "DocumentSource", **options: Any) -> None:
    """Find out how good a model is by labelling a random sample.

    First draw a sheet with --out, and fill in its label column. Then --answers reports the
    accuracy and each class's true share of the documents, with 95% intervals.

    \b
    Examples:
      gefl audit tickets.gefl tickets.csv --out sheet.xlsx
      gefl audit tickets.gefl tickets.csv --answers sheet.xlsx --by date:month
      gefl audit tickets.gefl tickets.csv --class faults --out faults.xlsx
      gefl audit new.gefl tickets.csv --against old.gefl --answers sheet.xlsx
    """
    out, answers = options.pop("out"), options.pop("answers")
    if (out and answers) or not (out or answers or options["against"]):
        raise click.UsageError("Give either --out, to draw a sheet, or --answers, to read one.")
    if out:
        _draw(model_path, source, out, **_options_of("--out", options))
    elif answers:
        _report(model_path, source, answers, **_options_of("--answers", options))
    else:
        _show_moves(model_path, source, **_options_of("--against", options))


def _options_of(step: str, options: dict[str, Any]) -> dict[str, Any]:
    """The options that belong to one step. Any other that the user gave is refused."""
    for option in click.get_current_context().command.params:
        steps = _STEPS_OF_OPTIONS.get(name := str(option.name), [step])
        if step not in steps and _is_given(name):
            wanted = " or ".join(own for own in steps if own != "--against")
            raise click.UsageError(f"{option.opts[0]} goes with {wanted}.")
    return {name: value for name, value in options.items() if step in _STEPS_OF_OPTIONS[name]}


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _draw(
    model_path: Path,
    source: "DocumentSource",
    out: Path,
    size: int | None,
    seed: int,
    focus: str | None,
    by: str | None,
) -> None:
    from gefl.cli.outputs import check_output
    from gefl.evaluation.audit_sheet import draw_sheet
    from gefl.evaluation.population import read_population
    from gefl.model.model_file import load_model
    from gefl.support.errors import class_meant
    from gefl.support.progress import note
    from gefl.support.terminal import wrapped

    output = check_output(out, "sheet", source.path, model_path)
    model = load_model(model_path)
    focus = focus and class_meant(focus, model.classes, str(model_path))
    population = read_population(source, by)
    groups = len(population.grouping.names) if population.grouping else 1
    size = size or max(_DEFAULT_SIZE, _DEFAULT_PER_GROUP * groups)
    output.write_table([sheet := draw_sheet(model, population, size, seed, focus)])
    how = "one of these"
    if model.multi_label:
        how = "each of these that applies, joined by |, or the word none"
    evenly = f", evenly over {groups:,} groups" if groups > 1 else ""
    options = given_options("out", "size", "seed", "focus")
    arguments = join(map(str, [model_path, source.path, "--answers", out, *options]))
    instructions = (
        f"Drew {len(sheet['id']):,} documents into {out}{evenly}. Working from the top, write in "
        f"the label column {how}: {', '.join(model.classes)}."
    )
    note(f"{wrapped(instructions)}\nThen run:\n  gefl audit {arguments}")


def _report(
    model_path: Path,
    source: "DocumentSource",
    answers: Path,
    focus: str | None,
    by: str | None,
    against: Path | None,
    accuracy: float,
    recall: float,
    as_json: bool,
    picture: Path | None,
) -> None:
    from gefl.cli.outputs import check_output
    from gefl.evaluation.audit_sheet import read_audit_sheet
    from gefl.evaluation.findings import Questions, examine_sheet
    from gefl.evaluation.population import read_population
    from gefl.model.model_file import load_model
    from gefl.render.audit_report import audit_report
    from gefl.support.errors import class_meant
    from gefl.support.progress import note

    output = picture and check_output(picture, "picture", source.path, model_path, answers, against)
    model = load_model(model_path)
    focus = focus and class_meant(focus, model.classes, str(model_path))
    questions = Questions(accuracy, focus, recall, load_model(against) if against else None)
    sheet = read_audit_sheet(answers)
    _, findings = examine_sheet(model, read_population(source, by), sheet, note, questions)
    if not findings.rare_class and _is_given("recall"):
        raise click.UsageError("--recall is about one class. Name it with --class.")
    if output:
        from gefl.render.pictures import draw_audit

        with output.open() as file:
            draw_audit(findings.audit, file, output.path.suffix)
    click.echo(json.dumps(findings.as_json(), indent=2) if as_json else audit_report(findings))


def _show_moves(model_path: Path, source: "DocumentSource", against: Path, as_json: bool) -> None:
    from gefl.evaluation.audit import json_ready
    from gefl.evaluation.comparison import compare_models
    from gefl.evaluation.population import read_population
    from gefl.model.model_file import load_model
    from gefl.render.audit_report import moves_report
    from gefl.support.progress import note

    models, population = [load_model(against), load_model(model_path)], read_population(source)
    old, new = (population.predict(model)[0] for model in models)
    comparison = compare_models(old, new)
    if as_json:
        click.echo(json.dumps({"against": json_ready(comparison)}, indent=2))
        return
    click.echo(moves_report(comparison))
    if comparison.moved:
        note("To learn which model is better, draw a sheet with --out, and give it as --answers.")
