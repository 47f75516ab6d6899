"""Work mode over HTTP."""

from fastapi import APIRouter, Response

from gefl.annotate import downloads
from gefl.annotate.work import Json, WorkSession


def work_routes(session: WorkSession) -> APIRouter:
    routes, documents = APIRouter(), session.collection.documents
    routes.get("/state")(session.state)
    routes.get("/word")(session.word)
    routes.get("/document")(session.document)
    routes.post("/answers")(session.answer)
    routes.delete("/answers/{answer_id}")(session.undo)

    @routes.post("/full-model")
    def train_full_model() -> Json:
        session.models.full_model(session.taught())
        return session.state()

    @routes.get("/model.gefl")
    def model() -> Response:
        return _file(downloads.model_bytes(session.models.full_model(session.taught())))

    @routes.get("/predictions.csv")
    def predictions() -> Response:
        trained = session.models.full_model(session.taught())
        return _file(downloads.predictions_csv(trained, documents))

    @routes.get("/labelled.csv")
    def labelled() -> Response:
        return _file(downloads.labelled_csv(documents, session.taught().labels))

    return routes


def _file(content: bytes) -> Response:
    """It is named by its address, so no user's text reaches a header."""
    headers = {"Content-Disposition": "attachment"}
    return Response(content, headers=headers, media_type="application/octet-stream")
