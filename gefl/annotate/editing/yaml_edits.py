"""Change one entry of a YAML words file by splicing its text, so all else stays as typed."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from gefl.supervision.words import Keyword
from gefl.supervision.words.words import split_list
from gefl.supervision.words.yaml_format import names_language
from gefl.support.yaml_file import parse_yaml_node

_LINE_LENGTH = 100
_COMMA = "[,，、]"
_NEEDS_QUOTES = re.compile("[,，、:#?]")


class YamlEdits:
    """Each method returns the new text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._root = parse_yaml_node(text, "the words file")
        if isinstance(self._root, SequenceNode):
            self._text = self._with_empty_lists(self._root)
            self._root = parse_yaml_node(self._text, "the words file")
        self._is_json = bool(getattr(self._root, "flow_style", False))

    def add_class(self, label: str, previous: Sequence[str]) -> str:
        """The class goes after the `previous` classes, and before any others."""
        entry, root = f"{self._quoted(label)}: []", self._root
        indent = " " * root.start_mark.column if root else ""
        classes = [pair[0] for pair in root.value if not names_language(*pair)] if root else []
        following = [key for key in classes if _name(key) not in previous]
        if following:
            start = _start(following[0])
            return self._splice(start, start, entry + (", " if self._is_json else f"\n{indent}"))
        if root and self._is_json:
            return self._append(root, entry)
        return f"{self._text}{indent}{entry}\n"

    def remove_class(self, label: str) -> str:
        """Comments inside the class stay in the file."""
        if not (entries := _entries(self._root, label)):
            return self._text
        key, value = entries[-1]
        if comments := re.findall("#.*", self._text[_end(key) : _end(value)]):
            text = self._splice(_start(key), _end(value), "\n".join(comments))
        else:
            text = _cut(self._text, _start(key), _end(value))
        return YamlEdits(text).remove_class(label)  # It may be listed twice.

    def rename_class(self, old: str, new: str) -> str:
        text = self._text
        for key, _ in reversed(_entries(self._root, old)):
            text = text[: _start(key)] + self._quoted(new) + text[_end(key) :]
        return text

    def set_field(self, label: str, name: str, value: str | float | None) -> str:
        """None removes the field."""
        written = self._quoted(value) if isinstance(value, str) else json.dumps(value)
        for _, fields in _entries(self._root, label):
            for key, old in _entries(fields, name):
                # A block of text ends after its line break.
                end = len(self._text[: _end(old)].rstrip())
                if value is None:
                    return _cut(self._text, _start(key), end)
                return self._splice(_start(old), end, written)
        return self._with_field(label, f"{self._quoted(name)}: {written}")

    def add_keywords(self, keywords: Sequence[Keyword]) -> str:
        """They are all for, or all against, one class."""
        items, lists = list(map(self._written, keywords)), self._word_lists(first := keywords[0])
        joined = ", ".join(items)
        if not lists:
            return self._with_field(first.label, f"{self._quoted(_list_of(first))}: [{joined}]")
        if isinstance(node := lists[-1], SequenceNode):
            return self._append(node, *items)
        start, end = _start(node), _end(node)
        if node.tag.endswith(":null"):
            return self._splice(start, end, " " * (start == end) + f"[{joined}]")
        return self._splice(start, end, f"[{self._of(node)}, {joined}]")

    def remove_keywords(self, keywords: Sequence[Keyword]) -> str:
        """They are all for, or all against, one class, which may list one twice."""
        unwanted, text = {keyword.word for keyword in keywords}, self._text
        spans = [
            span
            for node in self._word_lists(keywords[0])
            for item in (node.value if isinstance(node, SequenceNode) else [node])
            for word, span in self._words_in(item)
            if word in unwanted
        ]
        for span in reversed(spans):
            text = _cut(text, *span)
        return text

    def _with_empty_lists(self, names: SequenceNode) -> str:
        """Turn a plain list of classes into a mapping, in which each can have words."""
        text = self._text
        if names.flow_style:
            text = f"{text[: _start(names)]}{{{self._of(names)[1:-1]}}}{text[_end(names) :]}"
        for name in reversed(names.value):
            before = text[: _start(name)]
            before = before if names.flow_style else before.rstrip().removesuffix("-")
            text = f"{before}{self._of(name)}: []{text[_end(name) :]}"
        return text

    def _words_in(self, item: Node) -> Iterator[tuple[str | None, tuple[int, int]]]:
        """A list typed without brackets, or with Chinese commas, is one scalar of several words."""
        if not isinstance(item, ScalarNode) or item.style or len(split_list(item.value)) < 2:
            word = next((value for _, value in _entries(item, "word")), item)
            yield _name(word), (_start(item), _end(item))
            return
        end = _start(item)
        for typed in split_list(self._of(item)):
            start = self._text.index(typed, end)
            end = start + len(typed)
            yield typed, (start, end)

    def _word_lists(self, keyword: Keyword) -> list[Node]:
        lists = []
        for _, value in _entries(self._root, keyword.label):
            lists += [inner for _, inner in _entries(value, _list_of(keyword))]
            if not (isinstance(value, MappingNode) or keyword.negative):
                lists.append(value)
        return lists

    def _with_field(self, label: str, entry: str) -> str:
        """A class that is only a list of words becomes a mapping first."""
        key, value = _entries(self._root, label)[-1]
        if isinstance(value, MappingNode):
            return self._append(value, entry)
        start, end = self._text.index(":", _end(key)) + 1, _end(value)
        words, lead = self._text[start:end], "\n" + " " * (key.start_mark.column + 2)
        if self._is_json:
            return self._splice(start, end, f' {{{entry}, "words":{words}}}')
        return self._splice(start, end, f"{lead}{entry}{lead}words:" + words.replace("\n", "\n  "))

    def _written(self, keyword: Keyword) -> str:
        details = {
            "probability" if name == "bounds" else name: json.dumps(value)
            for name, default in Keyword._field_defaults.items()
            if name != "negative" and (value := getattr(keyword, name)) != default
        }
        if not details:
            return self._quoted(keyword.word)
        fields = {"word": self._quoted(keyword.word)} | details
        return "{" + ", ".join(f"{self._quoted(n)}: {text}" for n, text in fields.items()) + "}"

    def _append(self, collection: Node, *items: str) -> str:
        """Add items in the collection's own style, and wrap a line that gets too long."""
        is_mapping = isinstance(collection, MappingNode)
        entries = [entry if is_mapping else (entry, entry) for entry in collection.value]
        end = _end(entries[-1][1]) if entries else _start(collection) + 1
        if not getattr(collection, "flow_style", False):
            lead = "\n" + " " * collection.start_mark.column + ("" if is_mapping else "- ")
            line_end = self._text.index("\n", end - 1)
            return self._splice(line_end, line_end, "".join(lead + item for item in items))
        column = entries[0][0].start_mark.column if entries else collection.start_mark.column + 1
        text = self._text[:end] + ("" if entries else items[0])
        for item in items if entries else items[1:]:
            fits = len(text) - text.rfind("\n") + len(item) + 2 < _LINE_LENGTH
            text += f", {item}" if fits else f",\n{' ' * column}{item}"
        return text + self._text[end:]

    def _of(self, node: Node) -> str:
        return self._text[_start(node) : _end(node)]

    def _splice(self, start: int, end: int, new: str) -> str:
        return self._text[:start] + new + self._text[end:]

    def _quoted(self, text: str) -> str:
        with suppress(yaml.YAMLError, ValueError):
            is_plain = not (self._is_json or _NEEDS_QUOTES.search(text))
            if is_plain and yaml.safe_load(f"[{text}]") == [text]:
                return text
        return json.dumps(text, ensure_ascii=False)


def _cut(text: str, start: int, end: int) -> str:
    """Take out an item with its comma, dash or line, but never a comment."""
    before, after = text[:start], text[end:]
    line = before[before.rfind("\n") + 1 :]
    if comma := re.match(rf" *{_COMMA} *", after):
        return before + after[comma.end() :]
    stripped = before.rstrip()
    if re.fullmatch(_COMMA, stripped[-1:]) and "#" not in stripped.rpartition("\n")[2]:
        return stripped[:-1] + after
    if line.strip() in ("", "-"):
        is_bare = after.lstrip(" ").startswith("\n")
        indent = "" if is_bare else line.partition("-")[0]
        return before.removesuffix(line) + indent + after.lstrip(" ").removeprefix("\n")
    return before + after


def _list_of(keyword: Keyword) -> str:
    return "not" if keyword.negative else "words"


def _name(node: Node) -> str | None:
    return node.value.strip() if isinstance(node, ScalarNode) else None


def _entries(node: Node | None, name: str) -> list[tuple[Node, Node]]:
    pairs = node.value if isinstance(node, MappingNode) else []
    return [pair for pair in pairs if _name(pair[0]) == name and not names_language(*pair)]


def _start(node: Node) -> int:
    return node.start_mark.index


def _end(node: Node) -> int:
    """Where a node's last item ends. A block's own end mark lies beyond any comments after it."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return node.end_mark.index
    return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
