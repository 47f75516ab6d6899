"""YAML files as node trees, which keep line numbers, repeated keys and each scalar's spelling."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import yaml

from gefl.support.errors import GeflError

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 32
MAX_NODES = 1_000_000

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml_node(path: Path) -> yaml.Node | None:
    """The file's root node, or None if it is empty."""
    try:
        with path.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise GeflError(f"{path}: {error.strerror}. Check the path.") from error
    return parse_yaml_node(source, str(path))


def parse_yaml_node(source: bytes | str, origin: str) -> yaml.Node | None:
    """The root node of some YAML, or None if it is empty. Messages call it `origin`."""
    if len(source) > MAX_BYTES:
        raise GeflError(f"{origin}: over {MAX_BYTES >> 20} MB, the limit for YAML. Check the path.")
    try:
        _refuse_oversized(source, origin)
        return yaml.compose(source, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise GeflError(
            f"{origin}, line {line}: not valid YAML ({error.problem}). "
            "Check brackets and indentation, and put text that starts with punctuation, such as "
            "* # or @, in quotes."
        ) from error
    except (yaml.YAMLError, UnicodeError) as error:
        raise GeflError(f"{origin}: not UTF-8 or UTF-16 text. Save it as UTF-8.") from error


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each token starts and stops, up to any mistake or limit, which parsing then reports."""
    with suppress(yaml.YAMLError, UnicodeError):
        depth = 0
        for token in islice(yaml.scan(text, _Loader), 4 * MAX_NODES):
            depth += isinstance(token, yaml.FlowSequenceStartToken | yaml.FlowMappingStartToken)
            depth -= isinstance(token, yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken)
            if depth > MAX_DEPTH:
                return
            assert token.start_mark
            assert token.end_mark
            yield token.start_mark.index, token.end_mark.index


def _refuse_oversized(source: bytes | str, origin: str) -> None:
    """Measure the tree from the flat event stream, counting each alias as a copy."""
    nodes = 0
    open_collections: list[tuple[str | None, int]] = []
    anchor_sizes: dict[str | None, int] = {}
    for event in yaml.parse(source, _Loader):
        if isinstance(event, yaml.AliasEvent):
            nodes += anchor_sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            nodes += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, nodes))
            # An alias inside its own anchor would expand for ever.
            anchor_sizes[event.anchor] = MAX_NODES
            nodes += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes_before = open_collections.pop()
            anchor_sizes[anchor] = nodes - nodes_before
        if len(open_collections) > MAX_DEPTH or nodes > MAX_NODES:
            raise GeflError(
                f"{origin}: over the limit of {MAX_DEPTH} levels of nesting or {MAX_NODES:,} "
                "values (aliases count as copies). Simplify the file."
            )
