"""The commands `gefl run`, `gefl report` and `gefl check`."""

from pathlib import Path

import click

FOLDER = click.Path(path_type=Path, file_okay=False)
_MAX_PROBLEMS_SHOWN = 40


@click.command()
@click.argument(
    "configs", metavar="CONFIG...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--out", type=FOLDER, default="results", show_default=True, help="Gets DIR/NAME/.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes.  [default: one for each core]")
@click.option("--set", "overrides", metavar="KEY=VALUE", multiple=True, help="Change the config.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the cells on this Dask cluster.")
def run(
    configs: tuple[Path, ...],
    out: Path,
    jobs: int | None,
    overrides: tuple[str, ...],
    scheduler: str | None,
) -> None:
    """Run experiments from YAML configs. An interrupted run resumes.

    CONFIG is a file, or the name of a bundled config such as demo or table1. If a corpus cannot
    be downloaded, the rest still runs, earlier results are kept, and the exit status is 1.

    \b
    Examples:
      gefl run demo
      gefl run configs/table1.yaml
      gefl run table1 --out scratch --set datasets=webkb --set variance=[0.1,1,10]
    """
    from gefl.corpora.download import remembering_failures
    from gefl.experiments.config.experiment import load_experiment
    from gefl.experiments.reporting.report import as_text
    from gefl.experiments.reporting.tables import dataset_notes
    from gefl.experiments.runner import run_experiment
    from gefl.experiments.workers import open_workers
    from gefl.support.progress import note

    experiments = [load_experiment(config, overrides) for config in configs]
    if len({experiment.name for experiment in experiments}) < len(experiments):
        raise click.UsageError("Two configs have the same name, so one folder. Rename one.")
    incomplete = []
    with open_workers(jobs, scheduler) as workers, remembering_failures():
        for experiment in experiments:
            results, is_saved = run_experiment(experiment, workers, folder := out / experiment.name)
            if len(results.runs):
                click.echo(as_text(results))
            else:
                note("\n".join(dataset_notes(results, results.runs)))
            if is_saved:
                note(f"Saved {folder}.")
            if results.manifest.failed_downloads or not is_saved:
                incomplete.append(experiment.name)
    if incomplete:
        raise click.ClickException(
            f"Some rows of {', '.join(incomplete)} were not run, for lack of their corpus. Get it "
            "as described above and run the command again; finished cells are kept."
        )


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default="results")
def report(folder: Path) -> None:
    """Redraw stored results, and write DIR/README.md.

    \b
    Example:
      gefl report results
    """
    from gefl.experiments.reporting.report import write_report

    click.echo(write_report(folder))


@click.command()
@click.argument("folder", metavar="[DIR]", type=FOLDER, default="results")
@click.option("--against", type=FOLDER, required=True, help="The reference results.")
@click.option(
    "--tolerance",
    type=click.FloatRange(min=0),
    default=0.02,
    show_default=True,
    help="How far one run's accuracy or macro-F1 may move.",
)
@click.option(
    "--mean-tolerance",
    type=click.FloatRange(min=0),
    default=0.005,
    show_default=True,
    help="How far the mean of five or more runs of a method on a dataset may move.",
)
def check(folder: Path, against: Path, tolerance: float, mean_tolerance: float) -> None:
    """Compare results with a reference; exit with 1 if a number moved.

    Every row of the experiments in DIR needs a counterpart, and the other way round, unless
    --set narrowed the run.

    \b
    Example:
      gefl run table1 --out scratch && gefl check scratch --against results
    """
    from gefl.experiments.check import Tolerances, compare_folders

    comparison = compare_folders(folder, against, Tolerances(tolerance, mean_tolerance))
    if problems := comparison.problems:
        click.echo("\n".join(problems[:_MAX_PROBLEMS_SHOWN]))
        click.echo(f"FAILED: {len(problems):,} differences from {against}.")
        raise SystemExit(1)
    click.echo(
        f"{comparison.n_rows:,} rows agree with {against} (of {comparison.n_reference_rows:,}): "
        f"runs within {tolerance}, means within {mean_tolerance}."
    )
