"""A model as one zip file of JSON and raw arrays. Loading it runs no code from the file."""

import json
import zlib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from gefl.corpora.archive import MAX_EXPANSION, expansion_allowance
from gefl.learn.linear import LinearModel
from gefl.methods.scorer import Scorer
from gefl.model.text_model import TextModel
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.atomic import atomic_file
from gefl.support.errors import GeflError
from gefl.text.spelling import LANGUAGES, NO_LANGUAGE
from gefl.text.vocabulary import TextSettings, Vocabulary
from gefl.text.weighting import Frequency, Norm, Weighting

VERSION = 2
_FLOAT = np.dtype("<f4")
# zipfile reports passwords and unknown compression as RuntimeError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError, TypeError)


@dataclass(frozen=True)
class _Header:
    version: int
    method: str
    classes: tuple[str, ...]
    frequency: Frequency
    norm: Norm
    has_idf: bool
    settings: TextSettings
    words: Words
    terms: list[str]


def save_model(model: TextModel, path: Path) -> None:
    """The same model always gives the same bytes."""
    weighting, linear = model.scorer.weighting, model.scorer.linear
    header = _Header(
        VERSION,
        model.method,
        model.classes,
        weighting.frequency,
        weighting.norm,
        weighting.idf is not None,
        model.settings,
        replace(model.words, origin=Words.origin),  # without its path
        model.vocabulary.terms,
    )
    arrays = {"weights": linear.weights, "intercept": linear.intercept, "idf": weighting.idf}
    with atomic_file(path) as file, ZipFile(file, "w") as archive:
        archive.writestr(
            ZipInfo("model.json"), json.dumps(header, default=_as_dict), ZIP_DEFLATED, 1
        )
        for name, array in arrays.items():
            if array is not None:
                archive.writestr(ZipInfo(f"{name}.f32"), np.asarray(array, _FLOAT).tobytes())


def load_model(path: Path) -> TextModel:
    try:
        file = path.open("rb")
    except OSError as error:
        raise GeflError(
            f"{path}: {error.strerror}. Give a model that `gefl train` wrote."
        ) from error
    try:
        with file, ZipFile(file) as archive:
            _refuse_oversized(archive, path)
            return _model(_header(archive, path), archive)
    except GeflError:
        raise
    except _DAMAGE as error:
        raise GeflError(
            f"{path}: damaged, or not a gefl model. Get a new copy, or run `gefl train` again."
        ) from error


def _as_dict(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _refuse_oversized(archive: ZipFile, path: Path) -> None:
    members = archive.infolist()
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise ValueError("other kinds of compression are unpacked without a bound")
    if sum(member.file_size for member in members) > expansion_allowance(path):
        raise GeflError(
            f"{path}: unpacks to over {MAX_EXPANSION} times its size, which no gefl model does. "
            "Get a new copy."
        )


def _read(archive: ZipFile, name: str) -> bytes:
    """No more than the member's declared size is ever unpacked."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _header(archive: ZipFile, path: Path) -> _Header:
    from pydantic import TypeAdapter  # training does without it

    stored = json.loads(_read(archive, "model.json"))
    if stored["version"] > VERSION:
        raise GeflError(
            f"{path}: a version {stored['version']} model, and this gefl reads up to version "
            f"{VERSION}. Upgrade gefl, or train the model again."
        )
    header = TypeAdapter(_Header).validate_python(stored)
    if header.version == 1:  # its keywords are plain terms
        header = replace(header, words=replace(header.words, literal=True))
    if header.words.language not in (*LANGUAGES, NO_LANGUAGE):
        raise ValueError("no such stemmer")
    for names in (header.classes, header.terms):
        if len(set(names)) < len(names):
            raise ValueError("a name is repeated")
    if len(header.classes) < 2:
        raise ValueError("too few classes")
    return header


def _model(header: _Header, archive: ZipFile) -> TextModel:
    def array(name: str, *shape: int) -> Array:
        values = np.frombuffer(_read(archive, f"{name}.f32"), _FLOAT).reshape(shape)
        if not np.isfinite(values).all():
            raise ValueError(f"{name} is not finite")
        return values

    n_terms, n_classes = len(header.terms), len(header.classes)
    scorer = Scorer(
        Weighting(header.frequency, array("idf", n_terms) if header.has_idf else None, header.norm),
        LinearModel(array("weights", n_terms, n_classes), array("intercept", n_classes)),
    )
    vocabulary = Vocabulary(header.terms, header.words.patterns)
    return TextModel(
        header.classes, vocabulary, scorer, header.words, header.method, header.settings
    )
