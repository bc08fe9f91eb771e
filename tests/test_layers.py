import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["runtime", "planner", "domains", "language", "corpus", "simulator", "agents", "web", "cli"]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_from_those_before_it(layer):
    files = list((ROOT / layer).rglob("*.py"))
    assert files
    for file in files:
        depth = len(file.relative_to(ROOT).parts)
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                names = [node.module.split(".")[0]] if node.module else [each.name for each in node.names]
                assert set(names) <= set(LAYERS[: LAYERS.index(layer)]), f"{file}:{node.lineno}"
