"""Which settings have an effect on a cell. No row names any other, and no method may set one."""

from gefl.experiments.cells.cell import Cell
from gefl.experiments.cells.settings import DataSettings, RunSettings
from gefl.experiments.parts import Catalogue


def unread_settings(cell: Cell, parts: Catalogue) -> set[str]:
    """The settings that the cell's outcome does not depend on."""
    of_parts = {
        name
        for named in parts.values()
        for part in named.values()
        for name in part.settings.model_fields
    }
    unread = of_parts - {*DataSettings.model_fields, *RunSettings.model_fields}
    unread |= set(parts) - set(cell.parts)
    for names, are_read in _conditions(cell).items():
        unread |= set() if are_read else set(names.split())
    return unread.difference(*(choice.values for choice in cell.parts.values()))


def _conditions(cell: Cell) -> dict[str, object]:
    """The general settings that only some cells read, each with whether this cell does."""
    settings, asks, has_oracle_words = cell.settings, cell.asks, "features" in cell.parts
    is_told_words = cell.needs in ("words", "text") and not asks
    takes_labels = cell.needs == "documents" or "labelled" in cell.uses
    is_told_labels = takes_labels and not asks
    measure_reads = cell.parts["measure"].part.reads
    reads_logs = (
        measure_reads != "a model"
        or (is_told_words and settings.associations == "log")
        or (is_told_labels and settings.labelled == "log")
    )
    reads_words = has_oracle_words or "words" in asks
    return {
        "stop_list numbers min_length min_documents": (
            cell.needs != "text" or reads_words or reads_logs
        ),
        "literal": cell.needs != "text",
        "lda_topics": "topics" in cell.uses or reads_logs,
        "associations words words_per_class": is_told_words,
        "shown": has_oracle_words,
        "lift discard": reads_words,
        "weighting": reads_words or "reference" in cell.parts or measure_reads != "a model",
        "labelled": is_told_labels or "documents" in asks,
        "labelled_per_class": is_told_labels,
        "labelled_from": is_told_labels and settings.labelled not in (0, "log"),
        "class_shares": "shares" in cell.uses,
        "logs simulated_annotators annotator_discard": reads_logs,
        "seconds sample_every": reads_logs and measure_reads != "all logs",
        "minutes": asks,
        "word_seconds word_accuracy": "words" in asks,
        "document_seconds document_accuracy": "documents" in asks,
    }
