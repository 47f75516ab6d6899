"""Set the verdicts of several runs of the reproduction side by side, as a Markdown table.

Usage: python scripts/compare_seeds.py RESULTS RESULTS...

The exit status is 1 if a claim holds in one run and differs in another.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from gefl.experiments.reporting.claims import judge
from gefl.experiments.reporting.tables import ReportTable, as_markdown
from gefl.experiments.results import load_results, result_folders


def main(folders: list[Path]) -> int:
    runs = {seed: verdicts for folder in folders for seed, verdicts in _by_seed(folder)}
    if len(runs) < 2 or len({frozenset(verdicts) for verdicts in runs.values()}) > 1:
        sys.exit(f"{__doc__}\nGive folders with the same claims, each run with another seed.")
    rows = [[*claim, *(run[claim] for run in runs.values())] for claim in runs[min(runs)]]
    n_flipped = sum({"holds", "differs"} <= set(row[2:]) for row in rows)
    summary = f"Of {len(rows)} claims, {n_flipped} hold with one seed and differ with another."
    header = ["experiment", "claim", *(f"seed {seed}" for seed in runs)]
    print(f"# Verdicts by seed\n\n{summary}\n\n{ReportTable(header, rows).text(as_markdown)}")
    return int(n_flipped > 0)


def _by_seed(folder: Path) -> Iterator[tuple[int, dict[tuple[str, str], str]]]:
    """Each seed among the folder's experiments, with the verdict of each of their claims."""
    verdicts: dict[int, dict[tuple[str, str], str]] = {}
    experiments = map(load_results, result_folders(folder))
    for results in sorted(experiments, key=lambda results: results.presentation.order):
        name = results.manifest.name + " (simulated)" * results.manifest.simulated
        own = verdicts.setdefault(results.manifest.config.get("seed", 0), {})
        for claim in results.presentation.claims:
            own[name, claim.short or claim.text] = judge(claim, results).outcome
    yield from verdicts.items()


if __name__ == "__main__":
    sys.exit(main(list(map(Path, sys.argv[1:]))))
