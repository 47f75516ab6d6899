"""The documents on the page, from a user's file or a named corpus."""

from dataclasses import dataclass

from gefl.corpora.documents import Documents, DocumentSource, read_documents
from gefl.corpora.named import corpus_names, load_corpus

_MAX_SHOWN = 20_000


@dataclass(frozen=True)
class Collection:
    name: str
    documents: Documents
    """Any labels here are only scored against."""

    @property
    def label_names(self) -> list[str]:
        return sorted(set(self.documents.labels) - {""})

    def excerpt(self, row: int, characters: int = _MAX_SHOWN) -> str:
        text = self.documents.texts[row].strip()
        return text[:characters] + "…" * (len(text) > characters)


def load_collection(source: DocumentSource) -> Collection:
    """A file or folder of that name wins over a named corpus."""
    if (name := str(source.path)) in corpus_names() and not source.path.exists():
        corpus = load_corpus(name)
        ids = [str(number + 1) for number in range(len(corpus.documents))]
        documents = Documents(ids, corpus.texts, corpus.labels)
    else:
        documents = read_documents(source, with_labels=bool(source.label_column))
    return Collection(source.path.name or str(source), documents)
