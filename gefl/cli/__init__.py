"""The `gefl` command. Each subcommand imports what it needs when it runs, so --help is quick."""

import atexit
import gc
import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import gettempdir
from typing import IO, Any

import click

from gefl import __version__
from gefl.cli import (
    audit,
    copy_encoder,
    data,
    evaluate,
    example,
    experiments,
    explain,
    label,
    predict,
    suggest,
    summary,
    topics,
    train,
)
from gefl.support.atomic import NO_ROOM
from gefl.support.errors import GeflError
from gefl.support.memory import fit_address_space, is_out_of_memory, out_of_memory_message
from gefl.support.terminal import for_stderr


class _UserError(click.ClickException):
    exit_code = 2

    def show(self, file: IO[str] | None = None) -> None:
        click.echo(for_stderr(f"Error: {self.message}"), file, err=True)


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _cleaning_up_on_sigterm():
                return super().invoke(ctx)
        except BaseException as error:  # A panic in polars is not an Exception.
            if (message := _explanation(error)) is None:
                raise
            raise _UserError(message) from error


@contextmanager
def _cleaning_up_on_sigterm() -> Iterator[None]:
    """Make SIGTERM unwind the stack as Ctrl-C does, so that no draft or temporary file is left."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _explanation(error: BaseException) -> str | None:
    """What to tell the user, unless it is a fault of gefl's or click's to handle."""
    if is_out_of_memory(error):
        return out_of_memory_message()
    if isinstance(error, GeflError):
        return str(error)
    if not isinstance(error, OSError) or isinstance(error, BrokenPipeError):  # `| head` is fine.
        return None
    if error.errno in NO_ROOM and not error.filename:
        return (
            f"There is no room to write ({error.strerror}). Free some space where the output goes, "
            f"or in the temporary folder, {gettempdir()}."
        )
    return f"{error.filename or 'The output'}: {error.strerror or error}."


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
    gc.set_threshold(200_000)  # Imports and rows make many objects, and hardly any cycles.
    atexit.register(gc.freeze)  # Collecting them on the way out would take 0.2 s.
    fit_address_space()
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its code page may lack the user's script.
        sys.stdout.reconfigure(errors="backslashreplace")


main.add_command(example.example)
main.add_command(topics.topics)
main.add_command(train.train)
main.add_command(predict.predict)
main.add_command(evaluate.evaluate)
main.add_command(audit.audit)
main.add_command(summary.summary)
main.add_command(explain.explain)
main.add_command(suggest.suggest)
main.add_command(label.label)
main.add_command(copy_encoder.copy_encoder)
main.add_command(experiments.run)
main.add_command(experiments.report)
main.add_command(experiments.check)
main.add_command(data.data)
