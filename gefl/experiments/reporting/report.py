"""Write an experiment's folder, and the README that gathers a folder of them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from gefl.experiments.presentation import View
from gefl.experiments.reporting.claims import claims_table, judge
from gefl.experiments.reporting.tables import Table, as_markdown, build_table, not_run_notes
from gefl.experiments.results import Results, load_results, result_folders
from gefl.supervision.log import Log
from gefl.support.atomic import write_atomically, write_together
from gefl.support.errors import GeflError

_MARK = "<!-- Written by `gefl report`; edits here are lost. -->"
_VERDICTS = ("holds", "differs", "not run", "simulated")
_INTRODUCTION = """\
# Results

Each section comes from the config of its name. A verdict is computed from the rows by the test
beside it: **holds**, **differs** (✗ marks where), **not run**, or **simulated** where the rows rest
on simulated annotators and can confirm nothing about people. Bands are one standard deviation
over the trials."""


def save_results(results: Results, logs: Mapping[str, Log], folder: Path) -> None:
    """Replaces what an earlier run wrote there, and nothing else."""
    files = _derived_files(results)
    files |= {f"logs/{name}": log.to_bytes() for name, log in logs.items()}
    manifest = results.manifest.model_copy(update={"files": sorted(files)})
    files["runs.csv"] = results.runs.to_csv(index=False, float_format="%.6g", lineterminator="\n")
    files["manifest.json"] = manifest.model_dump_json(indent=1) + "\n"
    with writing_to(folder):
        outdated = {folder / name for name in _written_before(folder) if name not in files}
        write_together({folder / name: content for name, content in files.items()})
        for path in list(folder.rglob("*")):
            if path in outdated or path.match(".*.part"):  # a killed run leaves its drafts
                path.unlink()


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Another process that wants the folder waits, so that their files never mix."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            yield
    except OSError as error:
        raise GeflError(
            f"{folder}: cannot be written ({error.strerror}). Choose another place."
        ) from error


def write_report(folder: Path) -> Path:
    """Redraw every view from the stored rows, and write README.md."""
    readme = folder / "README.md"
    if readme.exists() and not readme.read_bytes().startswith(_MARK.encode()):
        raise GeflError(f"{readme} was not written by gefl. Move it away, or name another folder.")
    found = []
    for path in result_folders(folder):
        with writing_to(path):
            results = load_results(path)
            write_together({path / name: text for name, text in _derived_files(results).items()})
        found.append((results, path))
    found.sort(key=lambda entry: entry[0].presentation.order)
    sections = [_section(results, path, path.relative_to(folder)) for results, path in found]
    overview = _overview([results for results, _ in found])
    write_atomically(readme, "\n\n".join([_MARK, _INTRODUCTION, overview, *sections]) + "\n")
    return readme


def as_text(results: Results) -> str:
    """The tables and verdicts, for a terminal. A figure's numbers are in summary.csv."""
    tables = [
        (view, build_table(results, view))
        for view in results.presentation.views
        if view.kind != "figure"
    ]
    parts = [_title(results)]
    for view, table in tables:
        parts += [as_markdown(view.title), table.markdown().strip()]
    if not tables:
        parts += not_run_notes(results)
    verdicts = [(claim, judge(claim, results)) for claim in results.presentation.claims]
    parts.append(
        "\n".join(f"{j.verdict}: {claim.text}\n    {j.ours}".strip() for claim, j in verdicts)
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _written_before(folder: Path) -> list[str]:
    try:
        return load_results(folder).manifest.files
    except GeflError:
        return []


def _named_views(results: Results) -> list[tuple[str, View]]:
    name = results.manifest.name
    views = enumerate(results.presentation.views, 1)
    return [(view.name or (name if n == 1 else f"{name}-{n}"), view) for n, view in views]


def _derived_files(results: Results) -> dict[str, str | bytes]:
    summary = results.summary().to_csv(index=False, float_format="%.6g", lineterminator="\n")
    files: dict[str, str | bytes] = {"summary.csv": summary}
    for name, view in _named_views(results):
        if view.kind == "figure":
            from gefl.experiments.reporting.figures import render_figure  # slow to import

            files |= {f"{name}.{kind}": data for kind, data in render_figure(results, view).items()}
        else:
            table = build_table(results, view)
            files |= {f"{name}.md": table.markdown(), f"{name}.tex": table.latex()}
    return files


def _title(results: Results) -> str:
    title = as_markdown(results.presentation.title or results.manifest.name)
    return title + " (simulated)" * results.manifest.simulated


def _overview(everything: list[Results]) -> str:
    lines = []
    for results in everything:
        tally = Counter(judge(claim, results).verdict for claim in results.presentation.claims)
        counts = [str(tally[verdict] or "") for verdict in _VERDICTS]
        lines.append([results.manifest.name, results.presentation.title, *counts])
    return Table(["config", "experiment", *_VERDICTS], lines, []).markdown().strip()


def _section(results: Results, path: Path, relative: Path) -> str:
    def link(name: str) -> str:
        return quote((relative / name).as_posix())

    parts = [f"## {_title(results)}", as_markdown(results.presentation.description)]
    if overrides := results.manifest.overrides:
        parts.append(as_markdown(f"Run with --set {' --set '.join(overrides)}."))
    for name, view in _named_views(results):
        if view.kind != "figure":
            parts.append(view.title and f"**{as_markdown(view.title)}**")
            parts.append(build_table(results, view).markdown().strip())
        elif (path / f"{name}.png").exists():
            parts.append(f"![{as_markdown(view.title or name)}]({link(f'{name}.png')})")
    parts += [
        note for note in map(as_markdown, not_run_notes(results)) if note not in "".join(parts)
    ]
    if results.presentation.claims:
        parts.append(claims_table(results).markdown().strip())
    files = ("runs.csv", "summary.csv", "manifest.json")
    parts.append("Data: " + ", ".join(f"[{name}]({link(name)})" for name in files) + ".")
    return "\n\n".join(filter(None, parts))
