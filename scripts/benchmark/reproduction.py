"""The paper's experiments from the archives."""

from pathlib import Path

from measure import GEFL, Rows, cost


def experiments(folder: Path) -> Rows:
    """With an empty cache; memory is summed over the worker processes."""
    checkout = Path(__file__).resolve().parents[2]
    commands = {
        "gefl run demo": [*GEFL, "run", "demo"],
        "gefl run table1": [*GEFL, "run", "table1"],
        "make reproduce": ["make", "-C", checkout, "reproduce", f"OUT={folder / 'all'}"],
    }
    for name, command in commands.items():
        yield {"command": name, "cost": str(cost(command, folder))}
