"""The YAML format. It is read from nodes, so `no` and `1984` stay words and no key is lost."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NoReturn

from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.representer import SafeRepresenter

from gefl.corpora.documents import as_text
from gefl.keywords.spelling import AUTO_LANGUAGE
from gefl.supervision.words.words import (
    Keyword,
    Words,
    assemble,
    parse_flag,
    parse_fraction,
    parse_language,
    parse_strength,
    split_list,
    with_probability,
)
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.progress import note
from gefl.support.yaml_file import parse_yaml_node, token_spans

_ESCAPED_PAIR = re.compile(r"(?<!\\)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
_HASHTAG = re.compile(r"^[ \t]*(#\w[^\s,\]]*)", re.MULTILINE)
_THOUSANDS = re.compile(r"(?<=\d),\d00\b")
_RISKY = re.compile(r"#\w|[&*!]|,\d00")
_QUOTED = ("'", '"')


def yaml_words(text: str, origin: str) -> Words:
    """The words in the text of a YAML or JSON file, which messages call `origin`."""
    # JSON writes an emoji as two escapes, which YAML does not join.
    text = _ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    if _RISKY.search(text):
        _refuse_lost_words(text, origin)
    return _Reader(origin).words(parse_yaml_node(text, origin))


def words_from_mapping(
    mapping: Mapping[Any, Any] | Sequence[Any], origin: str = "the keywords"
) -> Words:
    """From a dict laid out as the YAML format is, or a list of classes. Names become strings."""
    entries = mapping if isinstance(mapping, Mapping) else dict.fromkeys(mapping)
    named = {as_text(name): words for name, words in entries.items()}
    plain = json.loads(
        json.dumps(named, default=lambda v: list(v) if isinstance(v, Iterable) else str(v))
    )
    return _Reader(origin).words(SafeRepresenter(sort_keys=False).represent_data(plain))


def names_language(key: Node, value: Node) -> bool:
    """Whether a top-level entry is `language: spanish`, and not a class like `language: [verb]`."""
    is_one_word = isinstance(value, ScalarNode) and len(split_list(value.value)) == 1
    return is_one_word and str(key.value).casefold() == "language"


def _refuse_lost_words(text: str, origin: str) -> None:
    """YAML takes `#refund` for a comment, `&more` and `*bill` for references, `1,000` for two."""

    def place(index: int) -> str:
        return f"{origin}, line {len(text[: index + 1].splitlines())}"

    def refuse(index: int, typed: str, otherwise: str = "") -> NoReturn:
        raise GeflError(
            f"{place(index)}: YAML does not read {typed} as a word. "
            f'Put it in quotes, as in "{typed}"{otherwise}.'
        )

    spans = [(start, stop) for start, stop in token_spans(text) if stop > start]
    written = {text[start:stop] for start, stop in spans}
    for (start, stop), (following, _) in pairwise([*spans, (len(text), 0)]):
        token = text[start:stop]
        if token[0] == "!" or (
            token[0] in "&*" and not {f"&{token[1:]}", f"*{token[1:]}"} <= written
        ):
            refuse(start, token)
        if _THOUSANDS.match(text, start):
            digits = re.findall(r"\d+$", text[max(0, start - 20) : start])[0]
            refuse(start, digits + text[start : start + 4], ", or put a space after the comma")
        same_line, _, lines_below = text[stop:following].partition("\n")
        if token not in ("]", "}") and (hashtag := _HASHTAG.match(same_line)):
            refuse(stop, hashtag[1], ", or start a comment with '# '")
        if (hashtag := _HASHTAG.search(lines_below)) and hashtag[0] != hashtag[1]:
            index = following - len(lines_below) + hashtag.start()
            note(f"{place(index)}: {hashtag[1]} is a comment. As a word it would need quotes.")


class _Reader:
    def __init__(self, origin: str) -> None:
        self._origin = origin

    def words(self, root: Node | None) -> Words:
        if isinstance(root, SequenceNode):
            names = [self._text(item, "a class name") for item in root.value]
            return assemble(self._origin, names, [], {})
        if not isinstance(root, MappingNode):
            raise GeflError(
                f"{self._origin}: not a list of classes. "
                "Write a line such as 'billing: [invoice, refund]' for each."
            )
        classes: dict[str, None] = {}
        keywords: list[Keyword] = []
        shares: dict[str, float] = {}
        descriptions: dict[str, str] = {}
        language = AUTO_LANGUAGE
        for key, value in root.value:
            label = self._text(key, "a class name")
            if names_language(key, value):
                language = parse_language(self._text(value, "a language"), self._place(value))
                continue
            if label in classes:
                note(f"{self._place(key)}: '{label}' is listed again; both lists are used.")
            classes[label] = None
            fields = {"words": value}
            if isinstance(value, MappingNode):
                fields = self._fields(value, ["words", "not", "share", "description"])
            keywords += self._keywords(fields.get("words"), label, negative=False)
            keywords += self._keywords(fields.get("not"), label, negative=True)
            if "share" in fields:
                share = self._fraction(fields["share"])
                if shares.setdefault(label, share) != share:
                    raise GeflError(f"{self._place(key)}: '{label}' has two shares. Keep one.")
            if "description" in fields:
                described = [descriptions.get(label, ""), self._text(fields["description"], "text")]
                descriptions[label] = " ".join(described).strip()
        return assemble(self._origin, classes, keywords, shares, descriptions, language)

    def _keywords(self, node: Node | None, label: str, negative: bool) -> Iterator[Keyword]:
        if node is None or (isinstance(node, ScalarNode) and node.tag.endswith(":null")):
            return
        for item in node.value if isinstance(node, SequenceNode) else [node]:
            if isinstance(item, MappingNode):
                yield self._detailed(item, label, negative)
            else:  # A list typed without brackets, or with Chinese commas, is one scalar.
                text = self._text(item, "a word")
                is_python_item = item is not node and not item.start_mark
                is_whole = is_python_item or getattr(item, "style", None) in _QUOTED
                words = [text] if is_whole else split_list(text)
                yield from (Keyword(word, label, negative) for word in words)

    def _detailed(self, node: MappingNode, label: str, negative: bool) -> Keyword:
        fields = self._fields(
            node, ["word", "exact", "strength", *([] if negative else ["probability"])]
        )
        keyword = Keyword(self._text(fields.get("word", node), "a word"), label, negative)
        if strength := fields.get("strength"):
            number = parse_strength(self._text(strength, "a number"), self._place(strength))
            keyword = keyword._replace(strength=number)
        if probability := fields.get("probability"):
            items = probability.value if isinstance(probability, SequenceNode) else [probability]
            numbers = [self._text(item, "a number") for item in items]
            keyword = with_probability(keyword, numbers, self._place(probability))
        if exact := fields.get("exact"):
            is_exact = parse_flag(self._text(exact, "true or false"), self._place(exact))
            keyword = keyword._replace(exact=is_exact)
        return keyword

    def _fields(self, node: MappingNode, valid: Sequence[str]) -> dict[str, Node]:
        fields: dict[str, Node] = {}
        for key, value in node.value:
            name = self._text(key, "a key")
            if name not in valid:
                remedy = f"{did_you_mean(name, valid)} A word with ': ' in it needs quotes."
                raise GeflError(f"{self._place(key)}: '{name}' is not a key here. {remedy}")
            if name in fields:
                raise GeflError(f"{self._place(key)}: '{name}' is given twice. Merge the two.")
            fields[name] = value
        return fields

    def _fraction(self, node: Node) -> float:
        return parse_fraction(self._text(node, "a number"), self._place(node))

    def _text(self, node: Node, expected: str) -> str:
        if not isinstance(node, ScalarNode) or not node.value.strip():
            raise GeflError(
                f"{self._place(node)}: expected {expected}. A class is written as "
                "'billing: [invoice, credit card, {word: refund, strength: 2}]'."
            )
        return node.value.strip()

    def _place(self, node: Node) -> str:
        mark = node.start_mark
        return f"{self._origin}, line {mark.line + 1}" if mark else self._origin
