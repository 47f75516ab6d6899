"""Words files: what a user says about the classes, in YAML, a table or MALLET's formats."""

from gefl.supervision.words.reader import read_words
from gefl.supervision.words.words import Keyword, Words
from gefl.supervision.words.yaml_format import words_from_mapping

__all__ = ["Keyword", "Words", "read_words", "words_from_mapping"]
