"""Strict schemas for YAML files, whose errors name the line, the key and the remedy."""

import json
from collections.abc import Collection
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError

from gefl.support.errors import GeflError, did_you_mean
from gefl.support.spreadsheet import inert_text

Checked = TypeVar("Checked")
Scalar = str | int | float | bool | None

_HOLDING_NAMES = ("classes", "label", "label_column", "text_columns")


class Strict(BaseModel):
    """A frozen model that refuses an unknown key, and suggests the nearest known one."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                hint = did_you_mean(str(key), cls.model_fields)
                raise PydanticCustomError("key", "unknown key. {hint}", {"hint": hint, "key": key})
        return given


def one_of(names: Collection[str]) -> AfterValidator:
    """A validator that takes only these names."""

    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"'{name}' is unknown. {did_you_mean(name, names)}")
        return name

    return AfterValidator(check)


def _plain(name: str) -> str:
    if not (name[:1].isalnum() and all(c.isalnum() or c in " ._-" for c in name)):
        raise ValueError("a name takes letters and digits, then also spaces, dots and dashes.")
    return name


Name = Annotated[str, AfterValidator(_plain)]
"""Safe in a file name, a table and a spreadsheet."""


def as_key(value: object) -> str:
    """The one spelling of a setting's value in a table."""
    if isinstance(value, float):
        return f"{value:.12g}"
    return inert_text(value if isinstance(value, str) else json.dumps(value))


def plain_data(node: yaml.Node | None, origin: Path | str, under: str = "") -> Any:
    """The node as dicts and lists; `under` is the key that it is the value of, if any.

    YAML itself would let a repeated key win silently, and read the classes yes and 01 as 1.
    """
    if node and under in _HOLDING_NAMES:
        _keep_spelling(node)
    try:
        return _NoRepeats().construct_document(node) if node else None
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{origin}, line {mark.line + 1}" if mark else origin
        raise GeflError(f"{place}: {getattr(error, 'problem', error)}. Correct it.") from error


def validated(
    kind: type[Checked], data: Any, origin: Path | str, node: yaml.Node | None = None
) -> Checked:
    """Validate data, and turn the first mistake into a message that names its place.

    Args:
        kind: The type that the data must have.
        data: Plain dicts and lists.
        origin: What the message calls the data's source.
        node: The YAML that the data came from, for the line number.
    """
    try:
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as errors:
        error = max(errors.errors(), key=lambda error: error["type"] == "key")
        steps = [*error["loc"], *([error["ctx"]["key"]] if error["type"] == "key" else [])]
        # pydantic also names the branches of a union, which mean nothing in the file.
        steps = [step for step in steps if "[" not in str(step) and step != "constrained-int"]
        line = _line_of(node, steps)
        place = [f"{origin}, line {line}" if line else str(origin), ".".join(map(str, steps))]
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] not in ("key", "value_error", "missing"):
            message += f", not {error['input']!r:.60}."
        raise GeflError(": ".join([*filter(None, place), message])) from errors


class _NoRepeats(yaml.constructor.SafeConstructor):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, value in node.value:
            if (name := str(key.value)) in seen:
                problem = f"the key '{name}' is there twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(name)
            if name in _HOLDING_NAMES:
                _keep_spelling(value)
        return super().construct_mapping(node, deep)


def _keep_spelling(node: yaml.Node, is_whole: bool = True) -> None:
    """Every scalar becomes text, but a null that stands for the whole value, or a merge key."""
    if isinstance(node, yaml.CollectionNode):
        is_mapping = isinstance(node, yaml.MappingNode)
        for inner in chain.from_iterable(node.value) if is_mapping else node.value:
            _keep_spelling(inner, is_whole=False)
    elif not node.tag.endswith((":merge", ":null") if is_whole else ":merge"):
        node.tag = yaml.resolver.Resolver.DEFAULT_SCALAR_TAG


def _line_of(node: yaml.Node | None, steps: list[Any]) -> int | None:
    line = None
    for step in steps:
        if isinstance(node, yaml.MappingNode):
            key, node = next((pair for pair in node.value if pair[0].value == step), (None, None))
            line = key.start_mark.line + 1 if key else line
        elif isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
            line = (node := node.value[step]).start_mark.line + 1
    return line
