"""Short digests by which a text is known again, also after it has been through a spreadsheet."""

import re
from hashlib import blake2b

from gefl.support.terminal import CONTROL_CHARACTER

DIGESTED_CHARACTERS = 20_000
"""Only so much of a text is read, which fits in a spreadsheet's cell."""

_without_controls = re.compile(f"{CONTROL_CHARACTER}|\ufffd").sub


def text_digest(text: str) -> str:
    """16 hexadecimal digits. Model files store these, so the recipe must not change.

    Spaces, control characters and the apostrophe that keeps a cell from running make no difference.
    """
    kept = "".join(text.lstrip("'")[:DIGESTED_CHARACTERS].split())
    if not kept.isascii() or not kept.isprintable():
        kept = _without_controls("", kept)
    return blake2b(kept.encode(errors="replace"), digest_size=8).hexdigest()
