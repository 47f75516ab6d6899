"""Views as tables, in Markdown and LaTeX."""

import re
from dataclasses import dataclass

import pandas as pd
from tabulate import tabulate

from gefl.experiments.presentation import View
from gefl.experiments.results import Results, select
from gefl.support.terminal import printable

_WORDS_SHOWN = 8


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    notes: list[str]

    def markdown(self) -> str:
        cells = [[as_markdown(cell) for cell in row] for row in [self.header, *self.rows]]
        grid = tabulate(cells[1:], cells[0], "github", disable_numparse=True)
        return "\n\n".join([grid, *map(as_markdown, self.notes)]) + "\n"

    def latex(self) -> str:
        grid = tabulate(self.rows, self.header, "latex_booktabs", disable_numparse=True)
        comments = "".join(f"% {' '.join(note.split())}\n" for note in self.notes)
        return comments + grid.replace("±", r"$\pm$") + "\n"


def as_markdown(text: str) -> str:
    """Text that stays text. An underscore inside a word needs no escape."""
    return re.sub(r"[\\`*\[\]<>|&$~]|\b_|_\b", r"\\\g<0>", " ".join(printable(text).split()))


def build_table(results: Results, view: View) -> Table:
    rows = select(results.rows, view.where)
    table = _word_lists(rows, view) if view.kind == "words" else _means(results, rows, view)
    if results.manifest.simulated:
        table.header[0] += " (simulated)"
    table.notes.extend(dataset_notes(results, rows))
    return table


def dataset_notes(results: Results, rows: pd.DataFrame) -> list[str]:
    """The caveats on the datasets of `rows`, and why any other was not run."""
    shown = set(rows["dataset"])
    notes = [f"{name}: {caveat}." for name, caveat in results.caveats.items() if name in shown]
    return notes + [f"{name} was not run: {why}." for name, why in results.manifest.not_run.items()]


def _means(results: Results, rows: pd.DataFrame, view: View) -> Table:
    keys = view.rows or [key for key in results.manifest.keys if key != view.columns]
    keys = [key for key in keys if key in rows]
    if "dataset" in keys:
        skipped = select(results.summary().query("trials == 0"), view.where)
        order = list(results.manifest.config["datasets"])
        rows = pd.concat([rows, skipped[[*results.manifest.keys, "paper"]]], ignore_index=True)
        rows = rows.sort_values("dataset", key=lambda names: names.map(order.index), kind="stable")
    columns = list(rows[view.columns].unique())

    def line(names: list[str], group: pd.DataFrame, spread: bool = True) -> list[str]:
        parts = (group[group[view.columns] == column] for column in columns)
        return [*names, *(_cell(part, view.metric, spread) for part in parts)]

    lines = [line(list(names), group) for names, group in rows.groupby(keys, sort=False)]
    if view.mean_row:
        lines.append(line(["mean", *[""] * (len(keys) - 1)], rows.dropna(subset="trial"), False))

    n_trials = rows.dropna(subset="trial").groupby([*{*keys, view.columns}])["trial"].nunique()
    legend = view.metric.replace("_", " ").capitalize().replace(" f1", "-F1")
    if (n_trials > 1).any():
        counts = " to ".join(map(str, sorted({n_trials.min(), n_trials.max()})))
        legend += f": mean ± standard deviation over {counts} trials"
    if view.metric == "accuracy" and rows["paper"].notna().any():
        legend += f"; {results.presentation.paper.source} in brackets"
    return Table([*keys, *columns], lines, [legend + "."])


def _cell(rows: pd.DataFrame, metric: str, spread: bool) -> str:
    if rows.empty:
        return ""
    by_trial = rows.groupby("trial")[metric].mean().dropna()
    text = f"{by_trial.mean():.3f}" if len(by_trial) else "not run"
    if spread and len(by_trial) > 1:
        text += f" ± {by_trial.std():.3f}"
    if metric == "accuracy" and rows["paper"].notna().all():
        text += f" ({rows['paper'].mean():.3f}".removesuffix("0") + ")"
    return text


def _word_lists(rows: pd.DataFrame, view: View) -> Table:
    unanimous = rows[rows["accuracy"] == 1].drop_duplicates(["dataset", "word"])
    ours = unanimous.groupby(["dataset", "label"], sort=False)["word"].agg(list).to_dict()
    published = {
        (dataset, label): words
        for dataset in rows["dataset"].unique()
        for label, words in view.published.get(dataset, {}).items()
    }
    header, lines = ["dataset", "class", "ours" if published else "words"], []
    for key in published | ours:
        words, theirs = ours.get(key, []), published.get(key, [])
        more = f" and {len(words) - _WORDS_SHOWN} more" * (len(words) > _WORDS_SHOWN)
        lines.append([*key, ", ".join(words[:_WORDS_SHOWN]) + more])
        if published:
            lines[-1] += [", ".join(theirs), ", ".join(word for word in theirs if word in words)]
    header += ["published", "in both"] * bool(published)
    return Table(header, lines, ["Words that every annotator got right; runs.csv has them all."])
