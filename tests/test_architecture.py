import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from helpers import ROOT

import hwgp

LAYERS = [
    "__main__", "cli", "__init__", "formats", "system", "report", "search", "verify", "hardware",
    "export", "spec", "circuit", "cache", "tools", "toml_source", "files", "errors", "words",
]  # fmt: skip
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text("utf-8"))
    for path in (ROOT / "hwgp").rglob("*.py")
}


def imports(module):
    """Every module that `module` imports, wherever in its text."""
    names = set()
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                names.add(inner if inner in MODULES else node.module)
    return {f"{name}.__init__" if f"{name}.__init__" in MODULES else name for name in names}


def layer(module):
    return LAYERS.index(module.split(".")[1])


@pytest.mark.parametrize("module", sorted(MODULES))
def test_imports_point_down(module):
    assert not [name for name in imports(module) & MODULES.keys() if layer(name) < layer(module)]


def test_no_import_cycle():
    graph = {module: imports(module) & MODULES.keys() for module in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


@pytest.mark.parametrize(
    ("library", "home"),
    [("numba", "hwgp.search.kernels."), ("amaranth", "hwgp.hardware."), ("click", "hwgp.cli.")],
)
def test_a_library_stays_in_its_layer(library, home):
    users = [m for m in MODULES if any(name.split(".")[0] == library for name in imports(m))]
    assert users
    assert all(module.startswith(home) for module in users)


def test_nothing_prints_or_runs_text():
    calls = [node for tree in MODULES.values() for node in ast.walk(tree)]
    names = {call.func.id for call in calls if isinstance(getattr(call, "func", 0), ast.Name)}
    assert not names & {"print", "eval", "exec"}


def test_the_command_line_starts_without_the_heavy_libraries():
    script = "import sys, hwgp.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "amaranth", "rich"} & set(loaded)


def test_every_public_name_resolves():
    assert [getattr(hwgp, name).__name__ for name in hwgp.__all__] == hwgp.__all__
