"""Users' files become documents. Each format yields a `Table`; `reader` picks its columns."""

from gefl.corpora.documents.reader import Documents, read_batches, read_documents
from gefl.corpora.documents.source import DocumentSource

__all__ = ["DocumentSource", "Documents", "read_batches", "read_documents"]
