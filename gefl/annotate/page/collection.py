"""The documents on the page, from a user's file or a named corpus."""

from dataclasses import dataclass, replace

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
    # Half an emoji, as truncated JSON leaves, cannot be sent to a browser.
    texts = [t if t.isascii() else t.encode(errors="replace").decode() for t in documents.texts]
    return Collection(source.path.name or str(source), replace(documents, texts=texts))
