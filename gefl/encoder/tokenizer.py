"""A text becomes the tokens that an encoder reads: all of it, or excerpts that fill the window."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from gefl.encoder.settings import EncoderSettings
from gefl.support.errors import GeflError

_CHARACTERS_PER_TOKEN = 8
"""More than a token takes on average, so that no more of a text is tokenised than can be read."""
_SPACING_ALLOWANCE = 4
_REST_OF_WORD = re.compile(r"\S{0,20}\s")


class WindowTokenizer:
    """Cuts texts into at most a window of tokens.

    Args:
        file: The encoder's tokenizer.json.
        settings: The prefix, the window and the number of excerpts.
    """

    def __init__(self, file: Path, settings: EncoderSettings) -> None:
        from tokenizers import Tokenizer

        try:
            tokenizer: Any = Tokenizer.from_file(str(file))
        except Exception as error:  # The library raises nothing narrower.
            raise GeflError(
                f"{file} is damaged or cut short ({error}). Get a new copy of the encoder."
            ) from error
        # This method came with tokenizers 1.0, but transformers 5 needs an earlier release.
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = tokenizer.truncation = None
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_padding()
            tokenizer.no_truncation()
        self._tokenizer, self._settings = tokenizer, settings
        self._special_tokens: list[int] = tokenizer.encode("").ids

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        """The token ids of each text, with the prefix and the special tokens."""
        settings, first, last = self._settings, self._special_tokens[:1], self._special_tokens[1:]
        room = settings.window - len(self._special_tokens)
        characters = _CHARACTERS_PER_TOKEN * settings.window
        rows = self._encode([settings.prefix + opening(text, characters) for text in texts])
        if settings.excerpts > 1:
            long = [
                n for n, ids in enumerate(rows) if len(ids) > room or len(texts[n]) > characters
            ]
            excerpts = self._excerpts([texts[n] for n in long], room)
            for n, ids in zip(long, excerpts, strict=True):
                rows[n] = ids
        return [first + ids[:room] + last for ids in rows]

    def _excerpts(self, texts: list[str], room: int) -> list[list[int]]:
        """Each text is cut into equal parts, and the first tokens of the parts are joined."""
        count = self._settings.excerpts
        [prefix] = self._encode([self._settings.prefix.rstrip()])
        share = -(-(room - len(prefix)) // count)
        parts = chain.from_iterable(_equal_parts(text, count) for text in texts)
        rows = self._encode([opening(part, 2 * _CHARACTERS_PER_TOKEN * share) for part in parts])
        return [
            prefix + [token for ids in rows[start : start + count] for token in ids[:share]]
            for start in range(0, len(rows), count)
        ]

    def _encode(self, texts: list[str]) -> list[list[int]]:
        if self._settings.lower_case:
            texts = [text.lower() for text in texts]
        return [row.ids for row in self._tokenizer.encode_batch(texts, add_special_tokens=False)]


def opening(text: str, characters: int) -> str:
    """The start of a text, with its spacing evened out and without broken characters."""
    start = " ".join(text[: _SPACING_ALLOWANCE * characters].split())[:characters]
    return start.encode(errors="replace").decode()


def _equal_parts(text: str, count: int) -> list[str]:
    """A part begins at a word, unless the script has no spaces."""
    starts = [len(text) * part // count for part in range(1, count)]
    starts = [word.end() if (word := _REST_OF_WORD.match(text, at)) else at for at in starts]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]
