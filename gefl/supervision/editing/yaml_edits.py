"""Change one entry of a YAML words file by splicing its text, so all else stays as typed."""

import json
import re
from contextlib import suppress

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from gefl.support.yaml_file import parse_yaml_node

_LINE_LENGTH = 100
_NEEDS_QUOTES = re.compile("[,，、:#?]")


class YamlEdits:
    """Each method returns the new text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._root = parse_yaml_node(text, "the words file")
        self._is_json = bool(getattr(self._root, "flow_style", False))

    def add_class(self, label: str) -> str:
        entry = f"{self._quoted(label)}: []"
        if self._root and self._is_json:
            return self._append(self._root, entry)
        indent = " " * self._root.start_mark.column if self._root else ""
        return f"{self._text}{indent}{entry}\n"

    def remove_class(self, label: str) -> str:
        assert self._root
        key, value = _entries(self._root, label)[-1]
        return self._cut(_start(key), _end(value))

    def add_word(self, word: str, label: str) -> str:
        node, item = self._word_lists(label)[-1], self._quoted(word)
        if isinstance(node, MappingNode):
            return self._append(node, f"{self._quoted('words')}: [{item}]")
        if isinstance(node, SequenceNode):
            return self._append(node, item)
        start, end = _start(node), _end(node)
        if node.tag.endswith(":null"):
            return self._splice(start, end, " " * (start == end) + f"[{item}]")
        return self._splice(start, end, f"[{self._text[start:end]}, {item}]")

    def remove_word(self, word: str, label: str) -> str:
        for node in self._word_lists(label):
            for item in node.value if isinstance(node, SequenceNode) else []:
                if item.value == word:
                    return self._cut(_start(item), _end(item))
            if isinstance(node, ScalarNode):  # a list typed without brackets
                pattern = re.compile(rf"(?:(?<=: )|(?<=,)|(?<=, )){re.escape(word)}(?=,|$)")
                if found := pattern.search(self._text, _start(node), _end(node)):
                    return self._cut(*found.span())
        return self._text

    def _word_lists(self, label: str) -> list[Node]:
        """The class's mapping stands in for a `words` list that it lacks."""
        assert self._root
        values = [value for _, value in _entries(self._root, label)]
        return [next((inner for _, inner in _entries(v, "words")), v) for v in values]

    def _append(self, collection: Node, item: str) -> str:
        if not collection.value:
            return self._splice(_start(collection) + 1, _start(collection) + 1, item)
        first, last = collection.value[0], collection.value[-1]
        is_mapping = isinstance(collection, MappingNode)
        end = _end(last[1] if is_mapping else last)
        if not getattr(collection, "flow_style", False):
            lead = " " * collection.start_mark.column + ("" if is_mapping else "- ")
            line_end = self._text.index("\n", end)
            return self._splice(line_end, line_end, f"\n{lead}{item}")
        fits = end - self._text.rfind("\n", 0, end) + len(item) + 2 < _LINE_LENGTH
        column = (first[0] if is_mapping else first).start_mark.column
        return self._splice(end, end, f", {item}" if fits else f",\n{' ' * column}{item}")

    def _cut(self, start: int, end: int) -> str:
        """Take out an item with its comma, dash or line, but never a comment."""
        before, after = self._text[:start], self._text[end:]
        line = before[before.rfind("\n") + 1 :]
        if comma := re.match(r" *, *", after):
            return before + after[comma.end() :]
        stripped = before.rstrip()
        if stripped.endswith(",") and "#" not in stripped.rpartition("\n")[2]:
            return stripped[:-1] + after
        if line.strip() in ("", "-"):
            is_bare = after.lstrip(" ").startswith("\n")
            indent = "" if is_bare else line.partition("-")[0]
            return before.removesuffix(line) + indent + after.lstrip(" ").removeprefix("\n")
        return before + after

    def _splice(self, start: int, end: int, new: str) -> str:
        return self._text[:start] + new + self._text[end:]

    def _quoted(self, text: str) -> str:
        with suppress(yaml.YAMLError, ValueError):
            is_plain = not (self._is_json or _NEEDS_QUOTES.search(text))
            if is_plain and yaml.safe_load(f"[{text}]") == [text]:
                return text
        return json.dumps(text, ensure_ascii=False)


def _entries(node: Node, name: str) -> list[tuple[Node, Node]]:
    pairs = node.value if isinstance(node, MappingNode) else []
    return [(key, value) for key, value in pairs if key.value.strip() == name]


def _start(node: Node) -> int:
    return node.start_mark.index


def _end(node: Node) -> int:
    """A block's own end mark lies beyond the comments that follow it."""
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return node.end_mark.index
    return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
