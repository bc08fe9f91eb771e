"""The layout's rules: imports go one way, there is no cycle, and only the tasks and the referees know a task's kind."""

import ast
import graphlib
import re
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LAYERS = ["runtime", "planner", "domains", "language", "corpus", "simulator", "agents", "web", "cli"]
KINDS = {"Domain", "GroundDomain", "Bargain", "Division"}
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for layer in LAYERS
    for file in sorted((ROOT / layer).rglob("*.py"))
}


def imported(source, package):
    """The project's modules that a source imports anywhere, by a relative or an absolute name."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            start = ["foretalk", *package][: len(package) + 2 - node.level] if node.level else []
            names += [".".join([*start, *filter(None, [node.module]), each.name]) for each in node.names]
    ours = [name.removeprefix("foretalk.") for name in names if name.startswith("foretalk.")]
    return {name if name in FILES else name.rpartition(".")[0] for name in ours}


@cache
def imports():
    return {
        module: imported(file.read_text(encoding="utf-8"), file.relative_to(ROOT).parts[:-1]) - {module}
        for module, file in FILES.items()
    }


def kind_tests(source):
    """The lines that ask which kind of task something is, by its class or by a bundled task's name."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass"):
            asks = KINDS & set(re.findall(r"\w+", ast.unparse(node.args[1])))
        elif isinstance(node, ast.MatchClass):
            asks = ast.unparse(node.cls) in KINDS
        else:
            asks = isinstance(node, ast.Compare) and re.search(
                r"'dealornodeal'|ivision\.(NAME|name)", ast.unparse(node)
            )
        if asks:
            lines.append(node.lineno)
    return lines


@pytest.mark.parametrize(
    "source",
    [
        "import foretalk.web.study",
        "from foretalk.web import study",
        "from ...web.study import Study",
        "def late():\n    from ...web import study",
    ],
)
def test_every_form_of_import_is_seen(source):
    assert imported(source, ("corpus", "exports")) == {"web.study"}


def test_every_form_of_asking_the_kind_is_seen():
    assert kind_tests("isinstance(a, int | Bargain)\nisinstance(a, str)\na.name == 'dealornodeal'") == [1, 3]


@pytest.mark.parametrize("layer", LAYERS)
def test_a_folder_imports_only_from_those_before_it(layer):
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    own = {module: others for module, others in imports().items() if module.split(".")[0] == layer}
    assert own
    assert [(module, other) for module in own for other in own[module] if other.split(".")[0] not in allowed] == []


def test_there_is_no_import_cycle():
    assert set(graphlib.TopologicalSorter(imports()).static_order()) == set(FILES)


def test_only_the_tasks_and_the_referees_ask_a_tasks_kind():
    asking = {
        module: lines
        for module, file in FILES.items()
        if not module.startswith("domains") and "referee" not in module
        if (lines := kind_tests(file.read_text(encoding="utf-8")))
    }
    assert asking == {}
