"""Labels a data frame with a saved model, as a pipeline does for each of its partitions."""

import threading
from functools import lru_cache
from os import PathLike
from pathlib import Path

import pandas as pd

from gefl.corpora.documents import as_text
from gefl.corpora.markup import without_markup
from gefl.model.model_file import load_model
from gefl.model.text_model import TextModel
from gefl.support.errors import GeflError, did_you_mean

_BATCH = 10_000
_loading = threading.Lock()


def label_frame(
    frame: pd.DataFrame, model_path: str | PathLike[str], text_column: str = "text"
) -> pd.DataFrame:
    """Add the columns `label` and `confidence` to a pandas DataFrame, as `gefl predict` has them.

    A process loads the model once, however many frames and threads ask for it, and again only if
    the file changes.

    Args:
        frame: The documents. It is not changed. Columns of its own with those names are kept as
            `input_label` and `input_confidence`.
        model_path: A model file.
        text_column: The column of texts.
    """
    if text_column not in frame.columns:
        remedy = did_you_mean(text_column, map(str, frame.columns))
        raise GeflError(f"The frame has no column '{text_column}'. {remedy}")
    path = Path(model_path).resolve()
    with _loading:
        model = _loaded(path, path.stat().st_mtime_ns)
    cells = frame[text_column].to_numpy(object, na_value="")
    labels: list[str] = []
    confidence: list[float] = []
    for start in range(0, len(cells), _BATCH):
        texts = without_markup(list(map(as_text, cells[start : start + _BATCH])))
        predictions = model.predict(texts)
        labels += predictions.labels()
        confidence += predictions.confidence.tolist()
    added = {"label": pd.array(labels, "string"), "confidence": pd.array(confidence, "float64")}
    renamed = {}
    for name in added:
        renamed[name] = f"input_{name}"
        while renamed[name] in frame.columns:
            renamed[name] = f"input_{renamed[name]}"
    return frame.rename(columns=renamed).assign(**added)


@lru_cache(maxsize=4)
def _loaded(path: Path, modified: int) -> TextModel:
    return load_model(path)
