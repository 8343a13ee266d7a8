"""The library's imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("pairrank/**/*.py")
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_no_module_imports_itself_through_others():
    graph = {name: set(imports(path)) & set(MODULES) for name, path in MODULES.items()}
    order = list(TopologicalSorter(graph).static_order())
    stages = ["graph", "laplacian", "estimators.newton", "ranking", "fitting", "cli"]
    places = [order.index(f"pairrank.{stage}") for stage in stages]
    assert places == sorted(places)


def test_only_the_networks_import_torch_and_nothing_imports_the_book():
    def importers(package):
        return [name for name, path in MODULES.items() if package in set(imports(path))]

    assert importers("torch") == ["pairrank.reversal.networks"]
    assert importers("bookkit") == importers("matplotlib") == []
