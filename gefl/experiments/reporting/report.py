"""Write an experiment's folder, and the README that gathers a folder of them."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import pandas as pd
from filelock import FileLock

from gefl.experiments.presentation import View
from gefl.experiments.reporting.claims import CLAIM_COLUMNS, Judgement, judge
from gefl.experiments.reporting.tables import as_markdown, as_plain_text, build_table, dataset_notes
from gefl.experiments.results import Results, load_results, result_folders
from gefl.supervision.log import Log
from gefl.support.atomic import write_atomically, write_together
from gefl.support.errors import GeflError

_MARK = "<!-- Written by `gefl report`; edits here are lost. -->"
_HEADINGS = {
    "holds": "Claims that hold",
    "within noise": "Claims within noise",
    "differs": "Claims that do not hold",
    "not run": "Not run",
}
_CASES_NAMED = 2
_KEY = """\
Every verdict is computed from the rows. A number's 95% interval is paired over the trials. A case
**holds** if that interval passes the test, **differs** (✗) if all of it fails, and is otherwise
**within noise** (≈). A claim gets the verdict of its worst case, or of its best where the test
says "for some". Bands are one standard deviation over the trials."""


def save_results(
    results: Results, logs: Mapping[str, Log], folder: Path, tables: Mapping[str, str] | None = None
) -> None:
    """Write an experiment's folder, replacing what an earlier run wrote there and nothing else.

    Args:
        results: The rows, from which the summary and the views are drawn.
        logs: Labelling logs, by their names under logs/.
        folder: The experiment's own folder.
        tables: The content of any further files, by name.
    """
    files = _derived_files(results)
    files |= {f"logs/{name}": log.to_bytes() for name, log in logs.items()}
    files |= tables or {}
    manifest = results.manifest.model_copy(update={"files": sorted(files)})
    files["runs.csv"] = as_csv(results.runs)
    files["manifest.json"] = manifest.model_dump_json(indent=1) + "\n"
    with writing_to(folder):
        taken = [name for name in files if (folder / name).exists()]
        if taken and not (folder / "manifest.json").exists():
            raise GeflError(
                f"{folder / taken[0]} is there already, in a folder that holds no results of gefl. "
                "Move it away, or choose another place with --out. Finished cells are kept."
            )
        outdated = {folder / name for name in _written_before(folder) if name not in files}
        write_together({folder / name: content for name, content in files.items()})
        for path in list(folder.rglob("*")):
            if path in outdated or path.match(".*.part"):  # A killed run leaves such drafts behind.
                path.unlink()


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Lock a folder. Another process that wants it waits, so that their files never mix."""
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
    judged = [(results, _judgements(results)) for results, _ in found]
    sections = [
        _section(results, judgements, path, path.relative_to(folder))
        for (results, judgements), (_, path) in zip(judged, found, strict=True)
    ]
    parts = [_MARK, "# Results", *_overview(judged), _KEY, *sections]
    write_atomically(readme, "\n\n".join(parts) + "\n")
    return readme


def as_text(results: Results) -> str:
    """The tables and verdicts, for a terminal. A figure's numbers are in summary.csv."""
    tables = [
        (view, build_table(results, view))
        for view in results.presentation.views
        if view.kind != "figure"
    ]
    parts = [as_plain_text(_title(results))]
    for view, table in tables:
        parts += [as_plain_text(view.title), table.text(as_plain_text)]
    if not tables:
        parts += map(as_plain_text, dataset_notes(results, results.runs))
    parts += [part for each in _judgements(results) for part in _claim(each, as_plain_text)]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_csv(table: pd.DataFrame) -> str:
    """The one form of every CSV file in a results folder."""
    return table.to_csv(index=False, float_format="%.6g", lineterminator="\n")


@lru_cache(maxsize=32)  # The files, the terminal and the README all show them.
def _judgements(results: Results) -> list[Judgement]:
    return [judge(claim, results) for claim in results.presentation.claims]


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
    files: dict[str, str | bytes] = {"summary.csv": as_csv(results.summary())}
    if records := [row for judgement in _judgements(results) for row in judgement.records()]:
        files["claims.csv"] = as_csv(pd.DataFrame(records, columns=CLAIM_COLUMNS))
    for name, view in _named_views(results):
        if view.kind == "figure":
            from gefl.experiments.reporting.figures import render_figure  # It is slow to import.

            files |= {f"{name}.{kind}": data for kind, data in render_figure(results, view).items()}
        else:
            table, experiment = build_table(results, view), results.manifest.name
            label = name if name.startswith(experiment) else f"{experiment}-{name}"
            files[f"{name}.md"] = table.text(as_markdown) + "\n"
            files[f"{name}.tex"] = table.latex(_title(results, view.title), label)
    return files


def _title(results: Results, own: str = "") -> str:
    title = own or results.presentation.title or results.manifest.name
    return title + " (simulated)" * results.manifest.simulated


def _overview(judged: list[tuple[Results, list[Judgement]]]) -> list[str]:
    """Every claim in a few words, under its verdict."""
    bullets: dict[str, list[str]] = {heading: [] for heading in _HEADINGS.values()}
    simulated = []
    for results, judgements in judged:
        link = _link_to_section(results)
        if results.manifest.simulated:
            differing = _in_brief(judgements, "differs")
            simulated.append(
                f"- {link}" + f", where these do not hold: {differing}" * bool(differing)
            )
        else:
            for outcome, heading in _HEADINGS.items():
                if claims := _in_brief(judgements, outcome):
                    bullets[heading].append(f"- {link}: {claims}")
        if not_run := results.manifest.not_run:
            bullets["Not run"].append(f"- {link} on {as_markdown(', '.join(not_run))}.")
    bullets["Simulated, so confirming nothing about people"] = simulated
    return [f"**{heading}**\n\n" + "\n".join(lines) for heading, lines in bullets.items() if lines]


def _link_to_section(results: Results) -> str:
    title = results.presentation.title or results.manifest.name
    anchor = re.sub(r"[^\w -]", "", _title(results).lower()).replace(" ", "-")
    return f"[{as_markdown(title.partition(': ')[0])}](#{anchor})"


def _in_brief(judgements: list[Judgement], outcome: str) -> str:
    chosen = [judgement for judgement in judgements if judgement.outcome == outcome]
    return as_markdown(
        " ".join(f"{each.claim.short or each.claim.text}{_exceptions(each)}." for each in chosen)
    )


def _exceptions(judgement: Judgement) -> str:
    """The cases that cause its outcome, in brackets, unless all do."""
    cases, outcome = judgement.by_group, judgement.outcome
    causes = [name for name, verdict in cases.items() if verdict == outcome]
    if len(causes) == len(cases):
        return ""
    problem = "fails" if outcome == "differs" else "unclear"
    if judgement.holds_on_average:
        problem = "true of the means, but unclear"
    if len(causes) > _CASES_NAMED or causes[0].isdigit():
        return f" ({problem} in {len(causes)} of {len(cases)} cases)"
    return f" ({problem} on {' and '.join(causes)})"


def _claim(judgement: Judgement, escape: Callable[[str], str]) -> list[str]:
    claim = judgement.claim
    published = f"Published: {claim.paper}. " * bool(claim.paper)
    text = escape(f"{claim.text}. {published}Test: {judgement.test}.")
    table = judgement.table().text(escape) if judgement.cases else ""
    outcome = f" ({judgement.outcome})" * (judgement.verdict != judgement.outcome)
    return [f"**{judgement.verdict}{outcome}**: {text}", table]


def _section(results: Results, judgements: list[Judgement], path: Path, relative: Path) -> str:
    def link(name: str) -> str:
        return quote((relative / name).as_posix())

    parts = [f"## {as_markdown(_title(results))}", as_markdown(results.presentation.description)]
    if overrides := results.manifest.overrides:
        parts.append(as_markdown(f"Run with --set {' --set '.join(overrides)}."))
    for name, view in _named_views(results):
        if view.kind != "figure":
            parts.append(view.title and f"**{as_markdown(view.title)}**")
            parts.append(build_table(results, view).text(as_markdown))
        elif (path / f"{name}.png").exists():
            parts.append(f"![{as_markdown(view.title or name)}]({link(f'{name}.png')})")
    notes = map(as_markdown, dataset_notes(results, results.runs))
    parts += [note for note in notes if note not in "".join(parts)]
    parts += [part for judgement in judgements for part in _claim(judgement, as_markdown)]
    files = ["runs.csv", "summary.csv", *["claims.csv"] * bool(judgements), "manifest.json"]
    parts.append("Data: " + ", ".join(f"[{name}]({link(name)})" for name in files) + ".")
    return "\n\n".join(filter(None, parts))
