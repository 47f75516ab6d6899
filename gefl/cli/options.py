"""Arguments and options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

Command = Callable[..., None]

PATH = click.Path(path_type=Path, allow_dash=True)

model_argument = click.argument("model_path", metavar="MODEL", type=PATH)
method_option = click.option(
    "--method", metavar="NAME", help="How to train: 'auto' (the default), or the paper's 'ge-fl'."
)
encoder_option = click.option(
    "--encoder",
    metavar="auto|none|NAME|FOLDER",
    default="auto",
    help="The pretrained sentence encoder: a name on the Hugging Face hub, or a folder.  "
    "[default: auto, which suits the documents' language]",
)
multi_label_option = click.option(
    "--multi-label", is_flag=True, help="Give a document every class that applies, or none."
)

_READING_OPTIONS = [
    click.option(
        "--text-column",
        "text_columns",
        metavar="NAME",
        multiple=True,
        help="The column of text, by name or number. Repeat it to join several.",
    ),
    click.option("--id-column", metavar="NAME", help="The column of ids.  [default: id]"),
    click.option(
        "--format",
        metavar="KIND",
        help="csv, tsv, xlsx, jsonl, parquet, lines, single, mbox or files.  [default: by name]",
    ),
    click.option(
        "--header/--no-header",
        "has_header",
        default=None,
        help="Whether the first row names the columns.",
    ),
    click.option(
        "--sheet",
        metavar="NAME",
        help="Which sheet of a workbook, or list of a JSON object.",
    ),
    click.option("--encoding", metavar="NAME", help="Such as cp1250, where it is found wrongly."),
    click.option(
        "--split", type=click.Choice(["paragraph"]), help="Make each paragraph a document."
    ),
]


def documents_argument(required: bool = True) -> Callable[[Command], Command]:
    """DOCS and the options for reading it, which reach the command as one `source`.

    A command's own --label-column becomes part of the source too.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_source(docs: Path | None, **options: Any) -> None:
            from gefl.corpora.documents import DocumentSource

            names = [field.name for field in fields(DocumentSource)]
            reading = {name: options.pop(name) for name in names if name in options}
            source = DocumentSource(docs, **reading) if docs else None
            command(source=source, **options)

        for option in reversed(_READING_OPTIONS):
            option(with_source)
        return click.argument("docs", type=PATH, required=required)(with_source)

    return decorate


def given_options(*but: str) -> list[str]:
    """The options that the running command was given, as words for the next command to repeat.

    Args:
        but: The parameters to leave out.
    """
    context, words = click.get_current_context(), []
    for option in context.command.params:
        name = str(option.name)
        is_given = context.get_parameter_source(name) == ParameterSource.COMMANDLINE
        if not is_given or name in but or isinstance(option, click.Argument):
            continue
        if isinstance(value := context.params[name], bool):
            words.append((option.opts if value else option.secondary_opts)[0])
            continue
        for each in value if isinstance(value, tuple) else [value]:
            words += [option.opts[0], str(each)]
    return words
