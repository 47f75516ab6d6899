"""What a model records of its encoder, so that it gets the same vectors on any machine."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from gefl.encoder.choice import own_encoder
from gefl.encoder.download import EncoderUnavailable, cached_snapshots, fetch_revision
from gefl.encoder.runtime import (
    CONFIG,
    MODEL_FILES,
    PINNED,
    TOKENIZER,
    WEIGHTS,
    Embed,
    Encoder,
    file_digests,
    load_encoder,
)
from gefl.encoder.settings import EncoderSettings, settings_files, version_2_settings
from gefl.support.atomic import write_together
from gefl.support.errors import GeflError


@dataclass(frozen=True)
class EncoderRecord:
    """All that decides a model's vectors. A model of version 2 has only the first two fields.

    Attributes:
        name: The encoder's name on the hub, or its folder. It is empty for a function.
        weights_digest: The SHA-256 of model.safetensors.
        config_digest: The SHA-256 of config.json.
        tokenizer_digest: The SHA-256 of tokenizer.json.
        revision: The hub's commit that those files come from, if they do.
        settings: How it reads a text and pools the tokens.
        function: The encoder, if it is a Python function, which a file cannot hold.
    """

    name: str
    weights_digest: str = ""
    config_digest: str = ""
    tokenizer_digest: str = ""
    revision: str = ""
    settings: EncoderSettings | None = None
    function: Embed | None = field(default=None, compare=False)

    @classmethod
    def of(cls, encoder: Embed) -> "EncoderRecord":
        """The record of an `Encoder` or a function."""
        if not isinstance(encoder, Encoder):
            return cls("", function=encoder)
        weights, config, tokenizer = map(encoder.digests.__getitem__, [WEIGHTS, CONFIG, TOKENIZER])
        return cls(encoder.name, weights, config, tokenizer, encoder.revision, encoder.settings)

    @property
    def digests(self) -> dict[str, str]:
        """The recorded SHA-256 of each file that has one."""
        recorded = self.config_digest, self.tokenizer_digest, self.weights_digest
        return {file: sha for file, sha in zip(MODEL_FILES, recorded, strict=True) if sha}

    def load(self) -> Embed:
        """The encoder that the model was trained with, from $GEFL_ENCODER or by its name."""
        if self.function:
            return self.function
        return _find(self, own_encoder())

    def copy_to(self, folder: Path) -> None:
        """Write the encoder into a new or empty folder, for a machine with no network."""
        encoder = _find(self, own_encoder())
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise GeflError(f"{folder} exists already. Name a new or empty folder.")
        files: dict[str, str | bytes] = {f: (encoder.folder / f).read_bytes() for f in MODEL_FILES}
        files |= settings_files(encoder.settings)
        write_together({folder / file: content for file, content in files.items()})


@lru_cache(maxsize=2)
def _find(record: EncoderRecord, own_choice: str | None) -> Encoder:
    if not record.name:
        raise GeflError(
            "This model was trained with a Python function as its encoder. Load it with "
            "KeywordClassifier.load(path, encoder=function)."
        )
    problems = []
    try:
        for folder in _candidates(record, own_choice):
            digests = file_digests(folder)
            expected = digests | record.digests
            wrong = [file for file, sha in digests.items() if not sha or sha != expected[file]]
            if not wrong:
                settings = record.settings or version_2_settings(folder, record.name)
                return Encoder(record.name, folder, digests, settings, record.revision)
            problems.append(f"{folder} has {'another' if digests[wrong[0]] else 'no'} {wrong[0]}.")
    except EncoderUnavailable as error:
        problems.append(str(error))
    raise GeflError(
        f"This model needs the encoder that it was trained with, {record.name}. "
        f"{' '.join(dict.fromkeys(problems))} On a machine where the model works, run "
        "`gefl copy-encoder MODEL --out FOLDER`, bring the folder here and set GEFL_ENCODER to "
        "it. Or train the model again."
    )


def _candidates(record: EncoderRecord, own_choice: str | None) -> Iterator[Path]:
    """The folders that may hold the encoder. It is downloaded only if none of the others does."""
    for name in filter(None, [own_choice, record.name]):
        if (folder := Path(name).expanduser()).is_dir():
            yield folder
        yield from cached_snapshots(name)
    pinned = PINNED.get(record.name)
    if record.revision:
        yield fetch_revision(record.name, record.revision, record.digests)
    elif pinned:
        yield fetch_revision(record.name, pinned.revision, pinned.digests)
    elif Path(record.name).is_absolute():
        if not Path(record.name).is_dir():
            raise EncoderUnavailable("That folder is not on this machine.")
    else:
        yield load_encoder(record.name).folder
