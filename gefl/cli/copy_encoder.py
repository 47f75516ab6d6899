"""`gefl copy-encoder`: a model's encoder, as a folder to take to a machine with no network."""

from pathlib import Path

import click

from gefl.cli.options import model_argument


@click.command("copy-encoder")
@model_argument
@click.option(
    "--out",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    required=True,
    help="A new or empty folder.",
)
def copy_encoder(model_path: Path, out: Path) -> None:
    """Copy a model's encoder for a machine with no network.

    There, set GEFL_ENCODER to the folder. The model then gives the same predictions.
    """
    from gefl.model.model_file import load_model
    from gefl.support.progress import note

    if not (encoder := load_model(model_path).encoder):
        note(f"{model_path} needs no encoder to predict, so there is nothing to copy.")
        return
    encoder.copy_to(out)
    note(f"Copied {encoder.name} to {out}. On the other machine, set GEFL_ENCODER to that folder.")
