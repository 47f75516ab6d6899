"""Views as tables: for a terminal, in Markdown and in LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import pandas as pd
from tabulate import tabulate

from gefl.experiments.presentation import View
from gefl.experiments.results import Results, select
from gefl.support.terminal import printable

_WORDS_SHOWN = 8
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # At the start of a row it would open an optional argument.
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "−": "$-$",
}
_LATEX_TABLE = r"""% This needs \usepackage{booktabs,graphicx}.
\begin{table}
\centering
\caption{<caption>}
\label{tab:<label>}
\smallskip
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%
\begin{tabular}{<alignment>}
\toprule
<header>
\midrule
<body>
\bottomrule
\end{tabular}}
\end{table}
"""


@dataclass(frozen=True)
class ReportTable:
    """Cells of text, with the notes that go under them."""

    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    best: set[tuple[int, int]] = field(default_factory=set)
    """The row and column of each best value."""

    def text(self, escape: Callable[[str], str]) -> str:
        """A Markdown table, whose cells have passed through `as_markdown` or `as_plain_text`."""
        cells = [list(map(escape, row)) for row in [self.header, *self.rows]]
        grid = tabulate(cells[1:], cells[0], "github", disable_numparse=True)
        return "\n\n".join([grid, *map(escape, self.notes)])

    def latex(self, title: str, label: str) -> str:
        """A floating table. Its caption is the title and the notes. The best values are bold."""

        def line(row: int, cells: list[str]) -> str:
            bold = {column for at, column in self.best if at == row}
            texts = enumerate(map(as_latex, cells))
            return " & ".join(rf"\textbf{{{t}}}" if n in bold else t for n, t in texts) + r" \\"

        # LaTeX numbers the table itself.
        title = re.sub(r"^Table \d+: (\w)", lambda match: match[1].upper(), title)
        remarks = [*self.notes, *["The best mean is in bold."] * bool(self.best)]
        fields = {
            "caption": as_latex(" ".join([title.rstrip(".") + "." * (title[-1] != "?"), *remarks])),
            "label": re.sub(r"[^A-Za-z0-9]+", "-", label),
            "alignment": "l" * len(self.header),
            "header": line(-1, self.header),
            "body": "\n".join(line(row, cells) for row, cells in enumerate(self.rows)),
        }
        return re.sub(r"<(\w+)>", lambda match: fields[match[1]], _LATEX_TABLE)


def as_plain_text(text: str) -> str:
    """Text on one line, with nothing that a terminal would take for a command."""
    return " ".join(printable(text).split())


def as_markdown(text: str) -> str:
    """Text that stays text in Markdown. An underscore inside a word needs no escape."""
    return re.sub(r"[\\`*\[\]<>|$~]|&(?=#?\w+;)|\b_|_\b", r"\\\g<0>", as_plain_text(text))


def as_latex(text: str) -> str:
    """Text that stays text in LaTeX."""
    return as_plain_text(text).translate(str.maketrans(_LATEX))


def build_table(results: Results, view: View) -> ReportTable:
    """The table of a view: means over the trials, or lists of words."""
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
    notes += results.manifest.notes
    return notes + [f"{name} was not run: {why}." for name, why in results.manifest.not_run.items()]


def _means(results: Results, rows: pd.DataFrame, view: View) -> ReportTable:
    keys = view.rows or [key for key in results.manifest.keys if key != view.columns]
    keys = [key for key in keys if key in rows] or ["dataset"]
    if "dataset" in keys:
        skipped = select(results.summary().query("trials == 0"), view.where)
        order = list(results.manifest.config["datasets"])
        rows = pd.concat([rows, skipped[[*results.manifest.keys, "paper"]]], ignore_index=True)
        rows = rows.sort_values("dataset", key=lambda names: names.map(order.index), kind="stable")
    across = rows.get(view.columns, pd.Series("", rows.index))
    columns, label = list(across.unique()), results.presentation.label

    groups = [(list(map(label, keys, names)), own) for names, own in rows.groupby(keys, sort=False)]
    n_groups = len(groups)
    if view.mean_row:
        groups.append((["mean", *[""] * (len(keys) - 1)], rows.dropna(subset="trial")))
    cells = [[own[across[own.index] == column] for column in columns] for _, own in groups]
    lines = [
        [*names, *(_cell(cell, view.metric, with_spread=n < n_groups) for cell in cells[n])]
        for n, (names, _) in enumerate(groups)
    ]
    means = pd.DataFrame([[_by_trial(cell, view.metric).mean() for cell in line] for line in cells])
    best = {(row, len(keys) + column) for row, column in _best_cells(means, view, n_groups)}

    counted = rows.assign(across=across).dropna(subset="trial")
    n_trials = counted.groupby([*keys, "across"])["trial"].nunique()
    legend = view.metric.replace("_", " ").capitalize().replace(" f1", "-F1")
    if (n_trials > 1).any():
        counts = " to ".join(map(str, sorted({n_trials.min(), n_trials.max()})))
        legend += f": mean ± standard deviation over {counts} trials"
    if view.metric == "accuracy" and rows["paper"].notna().any():
        legend += f"; {results.presentation.paper.source} in brackets"
    header = [*keys, *(label(view.columns, column) for column in columns)]
    return ReportTable(header, lines, [legend + "."], best)


def _best_cells(means: pd.DataFrame, view: View, n_groups: int) -> list[tuple[int, int]]:
    """The best of each row; or of each column, if the columns are the datasets. Ties all count."""
    if view.best_is == "none":
        return []
    scores = means.round(3) * (1 if view.best_is == "highest" else -1)
    if view.columns == "dataset":
        scores = scores[:n_groups]
        is_best = scores.eq(scores.max(), axis=1) & (scores.count() > 1)
    else:
        is_best = scores.eq(scores.max(axis=1).where(scores.count(axis=1) > 1), axis=0)
    return [
        (int(row), int(column)) for row, column in zip(*is_best.to_numpy().nonzero(), strict=True)
    ]


def _by_trial(rows: pd.DataFrame, metric: str) -> pd.Series:
    return rows.groupby("trial")[metric].mean().dropna()


def _cell(rows: pd.DataFrame, metric: str, with_spread: bool) -> str:
    if rows.empty:
        return ""
    by_trial = _by_trial(rows, metric)
    text = f"{by_trial.mean():.3f}" if len(by_trial) else "not run"
    if with_spread and len(by_trial) > 1:
        text += f" ± {by_trial.std():.3f}"
    if metric == "accuracy" and rows["paper"].notna().all():
        text += f" ({rows['paper'].mean():.3f}".removesuffix("0") + ")"
    return text


def _word_lists(rows: pd.DataFrame, view: View) -> ReportTable:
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
    note = "Words that every annotator got right; runs.csv has them all."
    return ReportTable(header, lines, [note])
