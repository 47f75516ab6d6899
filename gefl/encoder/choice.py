"""Which encoder is used: the user's own, or the default one for the documents' languages."""

import os
from collections.abc import Sequence
from functools import cache

from gefl.encoder.download import EncoderUnavailable
from gefl.encoder.runtime import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, Embed, load_encoder
from gefl.support.progress import note
from gefl.text.languages import ENGLISH, LanguageMix, survey_languages

AUTO, NO_ENCODER = "auto", "none"
MULTILINGUAL_SHARE = 0.05
"""From this share of documents that are not English, the default encoder is multilingual."""


def encoder_name(choice: str) -> str:
    """The choice, with $GEFL_ENCODER in place of 'auto' if that is set."""
    return os.environ.get("GEFL_ENCODER") or AUTO if choice == AUTO else os.fspath(choice)


def own_encoder() -> str | None:
    """The name or folder in $GEFL_ENCODER, if it holds one."""
    name = encoder_name(AUTO)
    return None if name in (AUTO, NO_ENCODER) else name


def choose_encoder(
    choice: str | Embed, texts: Sequence[str], languages: LanguageMix | None = None
) -> Embed | None:
    """The encoder for these texts, if any.

    Args:
        choice: 'auto', 'none', a name on the hub, a folder or a function. Unless $GEFL_ENCODER is
            set, 'auto' is the default encoder for the texts' languages. If that cannot be had,
            there is none, and a note says so.
        texts: The documents.
        languages: The texts' languages, if they are known already.
    """
    if not len(texts):
        return None
    if callable(choice):
        return choice
    name = encoder_name(choice)
    if name != AUTO:
        return None if name == NO_ENCODER else load_encoder(name)
    return _if_available(default_encoder_for(languages or survey_languages(texts)))


def default_encoder_for(languages: LanguageMix) -> str:
    """The name of the English encoder, or of the multilingual one."""
    is_english = 1 - languages.shares.get(ENGLISH, 0) < MULTILINGUAL_SHARE
    return DEFAULT_ENCODER if is_english else MULTILINGUAL_ENCODER


@cache
def _if_available(name: str) -> Embed | None:
    try:
        return load_encoder(name)
    except EncoderUnavailable as error:
        note(f"{error} Using words alone, which is less accurate on short texts.")
        return None
