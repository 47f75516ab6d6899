"""A words file's format, from its suffix or else its first line."""

import re
from pathlib import Path
from typing import Literal

from gefl.corpora.documents import (
    SUFFIXES,
    DocumentSource,
    decode,
    delimited_rows,
    local_file,
    sheet_rows,
)
from gefl.supervision.words.mallet_format import mallet_words
from gefl.supervision.words.table_format import is_header, table_words
from gefl.supervision.words.words import Words
from gefl.supervision.words.yaml_format import yaml_words
from gefl.support.errors import GeflError
from gefl.support.yaml_file import MAX_BYTES

YAML_SUFFIXES = (".yaml", ".yml", ".json")
_YAML_LINE = re.compile(r"---|- |[\[{]|.*:(?:\s|$)")
_TABLE_LINE = re.compile(r"[^:]*[,;][^:]*")


def read_words(path: Path) -> Words:
    """Read a words file in YAML, in a table or in one of MALLET's formats."""
    source, origin, suffix = DocumentSource(path), str(path), path.suffix.lower()
    with local_file(source) as file:
        if file.stat().st_size > MAX_BYTES:
            raise GeflError(
                f"{path}: over {MAX_BYTES >> 20} MB, the limit for a words file. Check the path."
            )
        if suffix in SUFFIXES["xlsx"]:
            return table_words(sheet_rows(file, source), origin)
        text = decode(file.read_bytes())
        if (kind := text_format(suffix, text)) == "table":
            return table_words(delimited_rows(file, source), origin)
        return yaml_words(text, origin) if kind == "yaml" else mallet_words(text, origin)


def text_format(suffix: str, text: str) -> Literal["yaml", "table", "mallet"]:
    """The format of a words file that is text."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    first = lines[0] if lines else ""
    is_table = suffix in SUFFIXES["csv"]
    if suffix in YAML_SUFFIXES or (not is_table and _YAML_LINE.match(first)):
        return "yaml"
    is_table = is_table or bool(_TABLE_LINE.fullmatch(first))
    return "table" if is_table or _is_tabbed_table(first, lines) else "mallet"


def _is_tabbed_table(first: str, lines: list[str]) -> bool:
    """MALLET's files may use tabs too, with no header or phrases, and several classes a line."""
    if "\t" not in first or ":" in first:
        return False
    rows = [line.rstrip().split("\t") for line in lines]
    has_phrases = any(" " in row[0].strip() for row in rows)
    return any(map(is_header, rows)) or has_phrases or max(map(len, rows)) <= 2
