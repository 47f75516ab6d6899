"""The files that the page offers. Tables carry the user's own ids, columns and answers."""

from dataclasses import replace
from io import BytesIO

from gefl.annotate.collection import Collection
from gefl.annotate.given_labels import GivenLabels, joined
from gefl.corpora.documents import Documents, as_text
from gefl.evaluation.audit import Audit, Auditor
from gefl.evaluation.findings import Findings
from gefl.evaluation.population import Population
from gefl.model.model_file import save_model
from gefl.model.text_model import TextModel
from gefl.render.predictions_file import write_predictions
from gefl.render.summary import summary_page
from gefl.supervision.labels import SOURCE_COLUMN
from gefl.support.spreadsheet import TableFormat, table_bytes

_NO_CLASS = "(none)"


def model_file(model: TextModel) -> bytes:
    """The model, for `gefl predict`."""
    save_model(model, file := BytesIO())
    return file.getvalue()


def summary_file(
    model: TextModel, collection: Collection, auditor: Auditor, audit: Audit | None
) -> bytes:
    """What `gefl summary` writes, with the page's audit if there is one."""
    population = Population(collection.documents.ids, collection.documents.texts)
    findings = Findings(audit) if audit else None
    return summary_page(model, population, auditor, findings, collection.name).encode()


def predictions_table(
    model: TextModel, documents: Documents, given: GivenLabels, table_format: TableFormat
) -> bytes:
    """What `gefl predict --keep-columns` writes, with the user's answers added."""
    columns = [*_answer_columns(given, len(documents)).items(), *documents.columns]
    batches = [replace(documents, columns=columns)]
    write_predictions(model, batches, file := BytesIO(), table_format=table_format)
    return file.getvalue()


def labelled_table(documents: Documents, given: GivenLabels, table_format: TableFormat) -> bytes:
    """Every document, for `gefl train`. The `label` column holds only what is trained on."""
    labels = [given.training.get(row) for row in range(len(documents))]
    columns = {
        "id": documents.ids,
        "text": documents.written,
        "label": ["" if label is None else label or _NO_CLASS for label in labels],
        **_answer_columns(given, len(documents)),
    }
    for heading, cells in documents.columns:
        texts = list(map(as_text, cells))
        if heading.casefold() == "text" and texts == documents.written:
            continue
        while heading.casefold() in map(str.casefold, columns):
            heading = f"input_{heading}"
        columns[heading] = texts
    return table_bytes(columns, table_format)


def _answer_columns(given: GivenLabels, n_rows: int) -> dict[str, list[str]]:
    """Every answer, even one that cannot be trained on, and how its document came up."""
    answers, sources = [""] * n_rows, [""] * n_rows
    for row, answer in given.by_row(given.history.answers):
        answers[row], sources[row] = joined(answer) or _NO_CLASS, answer.source
    return {"your_answer": answers, SOURCE_COLUMN: sources}
