"""Time gefl, alone and beside its peers. Run it on an idle machine, and compare within one run.

Usage: python scripts/benchmark [PART...]
"""

import sys
import tempfile
from pathlib import Path

import against_mallet
import against_peers
import everything
import keywords
import languages
import reproduction
import zero_shot
from tabulate import tabulate

PARTS = {
    "ge": against_mallet.ge_fit,
    "process": against_mallet.whole_process,
    "em": against_mallet.naive_bayes_em,
    "scikit-learn": against_peers.scikit_learn,
    "snorkel": against_peers.snorkel,
    "zero-shot": zero_shot.zero_shot,
    "encoder": zero_shot.encoder,
    "commands": everything.commands,
    "library": everything.library,
    "trainers": everything.trainers,
    "classes": everything.many_classes,
    "patterns": keywords.patterns,
    "english": languages.english,
    "mixed": languages.mixed,
    "experiments": reproduction.experiments,
}


def main(names: list[str]) -> None:
    if set(names) - set(PARTS):
        sys.exit(f"{__doc__}\nParts: {' '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as folder:
        for name in names or PARTS:
            rows = list(PARTS[name](Path(folder)))
            table = tabulate(rows, "keys", "github", disable_numparse=True)
            print(f"## {name}\n\n{PARTS[name].__doc__}\n\n{table}\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
