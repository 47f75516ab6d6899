"""A model as one zip file of JSON and raw arrays. Loading it runs no code from the file."""

import json
import zlib
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from io import SEEK_END, BytesIO
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from gefl.corpora.archive import MAX_EXPANSION, expansion_allowance
from gefl.encoder.record import EncoderRecord
from gefl.encoder.settings import EncoderSettings
from gefl.keywords.spelling import LANGUAGES, NO_LANGUAGE
from gefl.learn.linear import LinearModel
from gefl.methods.scorer import Meaning, Scorer
from gefl.model.text_model import TextModel
from gefl.supervision.knowledge import classes_in
from gefl.supervision.words import Words
from gefl.support.arrays import Array
from gefl.support.atomic import atomic_file
from gefl.support.errors import GeflError
from gefl.text.boilerplate import MOST_PASSAGES
from gefl.text.profile import Profile
from gefl.text.vocabulary import TextSettings, Vocabulary
from gefl.text.weighting import Frequency, Norm, Weighting

VERSION = 3
_FLOAT = np.dtype("<f4")
# zipfile reports passwords and unknown compression as RuntimeError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError, TypeError)

Destination = str | PathLike[str] | BinaryIO
"""A path, or a file that is open in binary mode."""


@dataclass(frozen=True)
class _StoredEncoder:
    """An `EncoderRecord` and its vectors' size. Fields with a default are new in version 3."""

    name: str
    weights_digest: str
    dimensions: int
    config_digest: str = ""
    tokenizer_digest: str = ""
    revision: str = ""
    settings: EncoderSettings | None = None


@dataclass(frozen=True)
class _Header:
    """The content of model.json. Fields with a default are new in version 2, the last two in 3."""

    version: int
    method: str
    classes: tuple[str, ...]
    frequency: Frequency
    norm: Norm
    has_idf: bool
    settings: TextSettings
    words: Words
    terms: list[str]
    multi_label: bool = False
    boilerplate: tuple[str, ...] = ()
    least_familiar: float = 0.0
    encoder: _StoredEncoder | None = None
    profile: Profile | None = None
    labelled_digests: tuple[str, ...] = ()
    class_values: tuple[bool | int | float, ...] = ()
    known_labels: dict[str, str] = field(default_factory=dict)
    languages: tuple[str, ...] = ()


def save_model(model: TextModel, destination: Destination) -> None:
    """Write a model to a path, atomically, or to a binary file. The bytes depend on it alone."""
    scorer, encoder = model.scorer, None
    weighting, linear = scorer.weighting, scorer.linear
    arrays = {"weights": linear.weights, "intercept": linear.intercept, "idf": weighting.idf}
    if scorer.meaning and model.encoder:
        arrays |= {"centre": scorer.meaning.centre, "meaning": scorer.meaning.weights}
        record = _as_dict(model.encoder)
        del record["function"]
        encoder = _StoredEncoder(dimensions=len(scorer.meaning.centre), **record)
    header = _Header(
        VERSION,
        model.method,
        model.classes,
        weighting.frequency,
        weighting.norm,
        weighting.idf is not None,
        model.settings,
        # A model does not give away the path of its words file.
        replace(model.words, origin=Words.origin),
        model.vocabulary.terms,
        model.multi_label,
        model.boilerplate,
        scorer.least_familiar,
        encoder,
        model.profile,
        tuple(sorted(model.labelled_digests)),
        model.class_values,
        dict(sorted(model.known_labels.items())),
        model.languages,
    )
    with ExitStack() as stack:
        if isinstance(destination, str | PathLike):
            destination = stack.enter_context(atomic_file(Path(destination)))
        archive = stack.enter_context(ZipFile(destination, "w"))
        fields_text = json.dumps(header, default=_as_dict)
        archive.writestr(ZipInfo("model.json"), fields_text, ZIP_DEFLATED, 1)
        for name, array in arrays.items():
            if array is not None:
                archive.writestr(ZipInfo(f"{name}.f32"), np.asarray(array, _FLOAT).tobytes())


def load_model(source: Destination) -> TextModel:
    """Read a model of any version up to this one's, from a path or a binary file."""
    if isinstance(source, str | PathLike):
        try:
            file = Path(source).open("rb")  # noqa: SIM115
        except OSError as error:
            raise GeflError(
                f"{source}: {error.strerror}. Give a model that `gefl train` wrote."
            ) from error
        with file:
            return _load(file, str(source))
    return _load(source, str(getattr(source, "name", "The model")))


def _load(file: BinaryIO, origin: str) -> TextModel:
    try:
        file = file if file.seekable() else BytesIO(file.read())
        with ZipFile(file) as archive:
            _refuse_oversized(archive, file.seek(0, SEEK_END), origin)
            return _model(_header(archive, origin), archive)
    except GeflError:
        raise
    except _DAMAGE as error:
        raise GeflError(
            f"{origin}: damaged, or not a gefl model. Get a new copy, or run `gefl train` again."
        ) from error


def _as_dict(record: Any) -> dict[str, Any]:
    return {part.name: getattr(record, part.name) for part in fields(record)}


def _refuse_oversized(archive: ZipFile, size: int, origin: str) -> None:
    members = archive.infolist()
    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise ValueError("other kinds of compression are unpacked without a bound")
    if sum(member.file_size for member in members) > expansion_allowance(size):
        raise GeflError(
            f"{origin}: unpacks to over {MAX_EXPANSION} times its size, which no gefl model does. "
            "Get a new copy."
        )


def _read(archive: ZipFile, name: str) -> bytes:
    """No more than the member's declared size is ever unpacked."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)


def _header(archive: ZipFile, origin: str) -> _Header:
    from pydantic import TypeAdapter  # pydantic is slow to import, and training does not need it.

    stored = json.loads(_read(archive, "model.json"))
    if stored["version"] > VERSION:
        raise GeflError(
            f"{origin}: a version {stored['version']} model, and this gefl reads up to version "
            f"{VERSION}. Upgrade gefl, or train the model again."
        )
    header = TypeAdapter(_Header).validate_python(stored)
    if header.version == 1:  # In version 1 a keyword matched only itself.
        header = replace(header, words=replace(header.words, literal=True))
    if header.words.language not in (*LANGUAGES, NO_LANGUAGE):
        raise GeflError(
            f"{origin}: its keywords are in '{header.words.language}', for which there is no "
            "stemmer here. Upgrade gefl and PyStemmer."
        )
    for names in (header.classes, header.terms):
        if len(set(names)) < len(names):
            raise ValueError("a name is repeated")
    if len(header.classes) < 2 - header.multi_label:
        raise ValueError("too few classes")
    if len(header.class_values) not in (0, len(header.classes)):
        raise ValueError("the classes and their values differ")
    if not all(header.boilerplate) or len(header.boilerplate) > MOST_PASSAGES:
        raise ValueError("no such boilerplate is ever found")
    for label in set(header.known_labels.values()):
        if not set(classes_in(label, header.multi_label)) <= set(header.classes):
            raise ValueError("a label names no class")
    return header


def _model(header: _Header, archive: ZipFile) -> TextModel:
    def array(name: str, *shape: int) -> Array:
        values = np.frombuffer(_read(archive, f"{name}.f32"), _FLOAT).reshape(shape)
        if not np.isfinite(values).all():
            raise ValueError(f"{name} is not finite")
        return values

    n_terms, n_classes = len(header.terms), len(header.classes)
    meaning = encoder = None
    if stored := header.encoder:
        record = _as_dict(stored)
        size = record.pop("dimensions")
        meaning = Meaning(array("centre", size), array("meaning", size, n_classes))
        encoder = EncoderRecord(**record)
    scorer = Scorer(
        Weighting(header.frequency, array("idf", n_terms) if header.has_idf else None, header.norm),
        LinearModel(array("weights", n_terms, n_classes), array("intercept", n_classes)),
        meaning,
        header.least_familiar,
    )
    return TextModel(
        header.classes,
        Vocabulary(header.terms, header.words.patterns),
        scorer,
        header.words,
        header.method,
        header.settings,
        header.multi_label,
        header.boilerplate,
        encoder,
        header.profile,
        frozenset(header.labelled_digests),
        header.class_values,
        header.known_labels,
        header.languages,
    )
