"""The `gefl example` command."""

from pathlib import Path

import click

from gefl.support.atomic import write_atomically
from gefl.support.errors import GeflError

_EXAMPLES = Path(__file__).parents[1] / "examples"


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
def example(folder: Path) -> None:
    """Write sample tickets and keywords to try the commands on.

    \b
    Example:
      gefl example demo && cd demo
    """
    files = {
        folder / name: (_EXAMPLES / name).read_bytes() for name in ("tickets.csv", "words.yaml")
    }
    for path, content in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise GeflError(f"{path} is already there. Name another folder: gefl example DIR.")
    for path, content in files.items():
        write_atomically(path, content)
        click.echo(path)
