"""The files that the page offers."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from gefl.corpora.documents import Documents
from gefl.model.model_file import save_model
from gefl.model.text_model import TextModel
from gefl.render.predictions_file import write_predictions
from gefl.support.spreadsheet import inert


def model_bytes(model: TextModel) -> bytes:
    with TemporaryDirectory() as folder:
        save_model(model, path := Path(folder, "model.gefl"))
        return path.read_bytes()


def predictions_csv(model: TextModel, documents: Documents) -> bytes:
    write_predictions(model, [documents], file := BytesIO())
    return file.getvalue()


def labelled_csv(documents: Documents, labels: dict[int, str]) -> bytes:
    """Every document, with the page's labels: for `gefl train --label-column label`."""
    given = [labels.get(row, "") for row in range(len(documents))]
    columns = {"id": documents.ids, "text": documents.texts, "label": given}
    table = pl.DataFrame({name: inert(cells) for name, cells in columns.items()})
    return table.write_csv(include_bom=True).encode()
