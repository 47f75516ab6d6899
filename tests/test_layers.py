"""Rules for the whole source: the layers of docs/architecture.md, and distinct class names."""

import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_imports_follow_the_documented_layers():
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    layers = re.findall(r"^\| `gefl/(\w+)` \|", table, re.MULTILINE)
    assert sorted(layers) == sorted(p.parent.name for p in (ROOT / "gefl").glob("*/__init__.py"))
    upward = []
    for depth, layer in enumerate(layers):
        for file in (ROOT / "gefl" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    assert not getattr(node, "level", 0), f"{file} has a relative import"
                    home = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                    names = " ".join(home + alias.name for alias in node.names)
                    used = set(re.findall(r"\bgefl\.(\w+)", names))
                    upward += [(file.name, name) for name in used & set(layers[depth + 1 :])]
    assert upward == []


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in (ROOT / "gefl").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(file.relative_to(ROOT).as_posix())
    assert homes and {name: files for name, files in homes.items() if len(files) > 1} == {}
