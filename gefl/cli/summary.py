"""The `gefl summary` command."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from gefl.cli.audit import by_option
from gefl.cli.options import PATH, documents_argument, model_argument

if TYPE_CHECKING:
    from gefl.corpora.documents import DocumentSource


@click.command()
@model_argument
@click.option("--out", type=PATH, required=True, metavar="PAGE", help="The .html file to write.")
@click.option("--answers", type=PATH, help="A filled-in sheet from `gefl audit`.")
@by_option
@click.option("--title", help="The page's heading.  [default: the name of DOCS]")
@documents_argument()
def summary(
    model_path: Path,
    source: "DocumentSource",
    out: Path,
    answers: Path | None,
    by: str | None,
    title: str | None,
) -> None:
    """Write one page about the classes, to send or to print.

    It has each class's share, keywords and typical texts. With --answers the shares are corrected
    by the audit, and without it the page says that they are the model's guesses.

    \b
    Example:
      gefl summary tickets.gefl tickets.csv --answers sheet.csv --by date:month --out summary.html
    """
    from gefl.cli.outputs import check_output
    from gefl.evaluation.audit_sheet import read_audit_sheet
    from gefl.evaluation.findings import examine_sheet
    from gefl.evaluation.population import read_population
    from gefl.model.model_file import load_model
    from gefl.render.summary import summary_page
    from gefl.support.progress import note

    output = check_output(out, "summary", source.path, model_path, answers)
    model, population = load_model(model_path), read_population(source, by)
    if answers:
        auditor, findings = examine_sheet(model, population, read_audit_sheet(answers), note)
    else:
        auditor, findings = population.predict(model)[0], None
    title = title or Path(str(source)).name or "Documents"
    output.write_text(summary_page(model, population, auditor, findings, title))
    note(f"Saved {out}. It quotes some of the documents, so read it before you share it.")
