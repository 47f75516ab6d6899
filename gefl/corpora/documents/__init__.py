"""Users' files become documents. Each format yields a `Table`; `reader` picks its columns."""

from gefl.corpora.documents.decoding import decode
from gefl.corpora.documents.delimited import delimited_rows, separator_of
from gefl.corpora.documents.formats import SUFFIXES
from gefl.corpora.documents.local_file import local_file
from gefl.corpora.documents.reader import Documents, read_batches, read_documents
from gefl.corpora.documents.source import STDIN, DocumentSource
from gefl.corpora.documents.spreadsheet import sheet_rows
from gefl.corpora.documents.table import SAMPLE_ROWS, NumberedRows, as_text

__all__ = [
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
