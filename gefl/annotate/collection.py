"""The documents on the page, from a user's file or a named corpus."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from gefl.annotate.protocol import documents_digest
from gefl.corpora.documents import Documents, DocumentSource, read_documents
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

_MAX_CLASSES_FROM_LABELS = 100


class Collection:
    """Answers know a document by its key, a digest of its text, so files can be sorted or grow.

    Args:
        name: What the page calls the documents.
        documents: Any labels that they have are only scored against.
    """

    def __init__(self, name: str, documents: Documents) -> None:
        self.name, self.documents = name, documents

    def __len__(self) -> int:
        return len(self.documents)

    @cached_property
    def digest(self) -> str:
        return documents_digest(self.documents.written)

    @cached_property
    def keys(self) -> list[str]:
        return [documents_digest([text])[:16] for text in self.documents.written]

    @cached_property
    def row_of(self) -> dict[str, int]:
        """The first row with each key."""
        return dict(zip(self.keys[::-1], range(len(self))[::-1], strict=True))

    @cached_property
    def originals(self) -> Array:
        """For each row, the first row with the same text."""
        return np.array([self.row_of[key] for key in self.keys])

    def id_of(self, key: str) -> str:
        """The user's id for the document with this key."""
        return self.documents.ids[self.row_of[key]] if key in self.row_of else "(now gone)"

    def rows_among(self, keys: Iterable[str]) -> Array:
        """For each row, whether it is a copy of one of these documents."""
        return np.isin(self.originals, [self.row_of[key] for key in keys if key in self.row_of])

    def label_names(self, separator: str | None = None) -> list[str]:
        """The classes that the documents' own labels name. `separator` joins several in one."""
        names = set(self.documents.labels)
        if separator:
            names = {name.strip() for label in names for name in label.split(separator)}
        if len(names := names - {""}) > _MAX_CLASSES_FROM_LABELS:
            raise GeflError(
                f"{self.name}: its label column has {len(names):,} different values. "
                "Check --label-column, or name the classes with --classes."
            )
        return sorted(names)


def load_collection(source: DocumentSource) -> Collection:
    """Read the documents with all their columns, and with their labels if they have any."""
    with_labels = bool(source.label_column) or source.is_corpus
    documents = read_documents(source, with_labels, with_columns=True)
    return Collection(source.path.name or str(source), documents)
