"""Set up either mode from what was given on the command line."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from gefl.annotate.collection import Collection
from gefl.annotate.routes import work_routes
from gefl.annotate.server import create_app
from gefl.annotate.study import StudySession
from gefl.annotate.work import WorkSession
from gefl.methods.registry import method_named
from gefl.supervision.editing.answers import typed_name
from gefl.supervision.editing.store import Store
from gefl.supervision.words import read_words
from gefl.support.errors import GeflError

_MAX_CLASSES_FROM_LABELS = 100


def work_app(
    collection: Collection, words_path: Path, classes: Sequence[str], method: str
) -> FastAPI:
    """`classes` are added to the file. With none in either, the documents' labels name them."""
    method_named(method)
    threadpool_limits(1, "blas")  # its idle threads spin, and would hold up answers and refits
    store = Store(words_path)
    if not (store.read().words.classes or classes):
        classes = _label_names(collection)
    store.add_classes([typed_name(name) for name in classes])
    session = WorkSession(collection, store, method)
    session.state()  # starts the first fit
    return create_app("work.html", work_routes(session))


def study_app(
    collection: Collection,
    words_path: Path | None,
    classes: Sequence[str],
    annotator: str,
    log_path: Path,
    length: int,
) -> FastAPI:
    """A words file can only name the classes: its words are not shown, and it is not changed."""
    if not classes and words_path and words_path.exists():
        classes = read_words(words_path).classes
    names = list(dict.fromkeys(map(typed_name, classes or _label_names(collection))))
    session = StudySession(collection, names, annotator, log_path, length)
    return create_app("study.html", session.routes())


def default_log_path(collection: Collection, annotator: str) -> Path:
    return Path("logs", quote(f"{Path(collection.name).stem}-{annotator}.jsonl", safe=""))


def _label_names(collection: Collection) -> list[str]:
    if len(names := collection.label_names) > _MAX_CLASSES_FROM_LABELS:
        raise GeflError(
            f"{collection.name}: its label column has {len(names):,} different values. "
            "Check --label-column, or name the classes with --classes."
        )
    return names
