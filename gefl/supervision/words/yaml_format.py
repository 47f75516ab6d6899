"""The YAML format. It is read from nodes, so `no` and `1984` stay words and no key is lost."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode
from yaml.representer import SafeRepresenter

from gefl.corpora.documents import as_text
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
from gefl.support.yaml_file import parse_yaml_node
from gefl.text.spelling import ENGLISH


def yaml_words(text: str, origin: str) -> Words:
    return _Reader(origin).words(parse_yaml_node(text, origin))


def words_from_mapping(mapping: Mapping[Any, Any], origin: str = "the keywords") -> Words:
    """From a dict laid out as the YAML format is. Class names become strings."""
    named = {as_text(name): words for name, words in mapping.items()}
    plain = json.loads(
        json.dumps(named, default=lambda v: list(v) if isinstance(v, Iterable) else str(v))
    )
    return _Reader(origin).words(SafeRepresenter(sort_keys=False).represent_data(plain))


def names_language(key: Node, value: Node) -> bool:
    """Whether a top-level entry is `language: spanish`, and not a class like `language: [verb]`."""
    is_one_word = isinstance(value, ScalarNode) and len(split_list(value.value)) == 1
    return is_one_word and str(key.value).casefold() == "language"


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
        language = ENGLISH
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
            else:  # a list typed without brackets, or with Chinese commas, is one scalar
                text = self._text(item, "a word")
                words = [text] if getattr(item, "style", None) else split_list(text)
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
                remedy = did_you_mean(name, valid)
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
        if node.tag.startswith("!"):
            raise GeflError(
                f"{self._place(node)}: YAML drops '{node.tag}'. Put the text in quotes."
            )
        return node.value.strip()

    def _place(self, node: Node) -> str:
        mark = node.start_mark
        return f"{self._origin}, line {mark.line + 1}" if mark else self._origin
