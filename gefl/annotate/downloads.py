"""The files that the page offers. Tables carry the user's own ids and columns."""

from collections.abc import Mapping
from io import BytesIO

from gefl.corpora.documents import Documents, as_text
from gefl.model.model_file import save_model
from gefl.model.text_model import TextModel
from gefl.render.predictions_file import write_predictions
from gefl.support.spreadsheet import table_bytes

_NO_CLASS = "(none)"


def model_bytes(model: TextModel) -> bytes:
    save_model(model, file := BytesIO())
    return file.getvalue()


def predictions_csv(model: TextModel, documents: Documents) -> bytes:
    write_predictions(model, [documents], file := BytesIO())
    return file.getvalue()


def labelled_csv(documents: Documents, labels: Mapping[int, str]) -> bytes:
    """Every document, with `labels` by row: for `gefl train --label-column label`."""
    given = [labels.get(row, "") or _NO_CLASS * (row in labels) for row in range(len(documents))]
    columns = {"id": documents.ids, "text": documents.written, "label": given}
    for heading, cells in documents.columns:
        texts = list(map(as_text, cells))
        if heading.casefold() == "text" and texts == documents.written:
            continue
        while heading.casefold() in map(str.casefold, columns):
            heading = f"input_{heading}"
        columns[heading] = texts
    return table_bytes(columns)
