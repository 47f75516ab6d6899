"""A user's Python files, held as text, so that any worker can run them and a cache can key them."""

import ast
import linecache
import sys
import traceback
from collections.abc import Iterable, Iterator
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from gefl.support.errors import GeflError


class Plugin(NamedTuple):
    """A Python file's text, and the name of the module that it becomes."""

    module: str
    path: Path
    source: str


def read_plugins(paths: Iterable[Path]) -> tuple[Plugin, ...]:
    """The files and the ones beside them that they import, each after those that it needs."""
    modules: dict[Path, str] = {}
    sources: dict[Path, str] = {}

    def visit(path: Path, module: str) -> None:
        modules[path] = module
        try:
            source = decode_source(path.read_bytes())
            imported = list(_imported(ast.parse(source, path)))
        except OSError as error:
            raise GeflError(f"plugins: {path}: {error.strerror}. Check the path.") from error
        except (SyntaxError, ValueError) as error:
            raise GeflError(f"plugins: {path} is not Python: {error}.") from error
        for name in imported:
            if (neighbour := path.with_name(f"{name}.py")) in modules:
                modules[neighbour] = name
            elif neighbour.is_file():
                visit(neighbour, name)
        sources[path] = source

    for path in map(Path.resolve, paths):
        if path not in modules:
            visit(path, f"gefl_plugin_{path.stem}")  # This name shadows no installed package.
    return tuple(Plugin(modules[path], path, source) for path, source in sources.items())


def execute(plugin: Plugin) -> None:
    """Import the plug-in from its text."""
    name, module = str(plugin.path), ModuleType(plugin.module)
    module.__file__, sys.modules[plugin.module] = name, module
    # Tracebacks read the source from here.
    linecache.cache[name] = 0, None, plugin.source.splitlines(keepends=True), name
    try:
        exec(compile(plugin.source, name, "exec"), vars(module))
    except Exception as error:
        own = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == name]
        place = f"{name}, line {own[-1].lineno}" if own else name
        kind = "" if isinstance(error, GeflError) else f"{type(error).__name__}: "
        raise GeflError(f"{place}: {kind}{error}") from error


def _imported(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [a.name for a in node.names] if isinstance(node, ast.Import) else [node.module]
            yield from (name for name in names if name and name not in sys.stdlib_module_names)
