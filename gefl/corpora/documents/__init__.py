"""Users' files become documents. Each format yields a `Table`; `reader` picks its columns."""

from gefl.corpora.documents.files import NOT_DOCUMENTS
from gefl.corpora.documents.grid import delimited_rows, separator_of, sheet_rows
from gefl.corpora.documents.reader import SUFFIXES, Documents, read_batches, read_documents
from gefl.corpora.documents.source import STDIN, DocumentSource, decode, local_file
from gefl.corpora.documents.table import SAMPLE_ROWS, NumberedRows, as_text

__all__ = [
    "NOT_DOCUMENTS",
    "SAMPLE_ROWS",
    "STDIN",
    "SUFFIXES",
    "DocumentSource",
    "Documents",
    "NumberedRows",
    "as_text",
    "decode",
    "delimited_rows",
    "local_file",
    "read_batches",
    "read_documents",
    "separator_of",
    "sheet_rows",
]
