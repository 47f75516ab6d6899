"""Groups of similar documents, from which the user can make classes."""

from collections.abc import Container
from functools import lru_cache

from gefl.annotate.live_model import LiveModel
from gefl.annotate.server import Json
from gefl.encoder.runtime import Embed
from gefl.model.topics import Topic, find_topics
from gefl.support.terminal import excerpt

_TYPICAL_CHARACTERS = 220
_PATIENCE_SECONDS = 5


class TopicGroups:
    """What `gefl topics` finds in the page's documents, with the encoder once that is ready."""

    def __init__(self, model: LiveModel) -> None:
        self._model = model
        self._topics = lru_cache(8)(self._find)

    def of(self, rows: tuple[int, ...] | None, keywords: Container[str]) -> Json:
        """The groups among `rows`, or among all documents. `keywords` are not offered again."""
        self._model.wait_for_encoder(_PATIENCE_SECONDS)
        is_provisional, texts = self._model.is_embedding, self._model.counted.corpus.index.texts
        groups = [
            {
                "name": topic.name,
                "share": topic.share,
                "words": [word for word in topic.words if word not in keywords],
                "typical": [excerpt(texts[row], _TYPICAL_CHARACTERS) for row in topic.typical],
            }
            for topic in self._topics(rows, self._model.encoder)
        ]
        return {"groups": groups, "is_provisional": is_provisional}

    def _find(self, rows: tuple[int, ...] | None, encoder: str | Embed) -> list[Topic]:
        return find_topics(self._model.counted.corpus.sample, encoder=encoder, rows=rows)
