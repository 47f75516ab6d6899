"""The `gefl` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import gc
import io
import sys
from typing import Any

import click

from gefl import __version__
from gefl.cli import data, evaluate, example, experiments, explain, label, predict, suggest, train
from gefl.support.errors import GeflError
from gefl.support.terminal import printable


class _UserError(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GeflError as error:
            raise _UserError(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            raise _UserError(f"{error.filename or 'The output'}: {error.strerror}.") from error


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="gefl")
def main() -> None:
    """Train text classifiers from a few labelled words and unlabelled documents.

    \b
    Examples:
      gefl example && gefl train tickets.csv --words words.yaml --out tickets.gefl
      gefl run demo
      eval "$(_GEFL_COMPLETE=bash_source gefl)"    # completion; also zsh_source
    """
    gc.set_threshold(200_000)  # imports and rows make many objects, and hardly any cycles
    if isinstance(sys.stdout, io.TextIOWrapper):  # its code page may lack the user's script
        sys.stdout.reconfigure(errors="backslashreplace")


main.add_command(example.example)
main.add_command(train.train)
main.add_command(predict.predict)
main.add_command(evaluate.evaluate)
main.add_command(explain.explain)
main.add_command(suggest.suggest)
main.add_command(label.label)
main.add_command(experiments.run)
main.add_command(experiments.report)
main.add_command(experiments.check)
main.add_command(data.data)
