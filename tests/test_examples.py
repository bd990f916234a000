"""The stored examples, the benches and the docs stay true."""

import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, SPECS

import hwgp

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]


@pytest.mark.parametrize("spec", sorted(SPECS.glob("*.*")), ids=lambda path: path.name)
def test_each_spec_has_a_correct_circuit_and_current_exports(spec):
    folder = ROOT / "hdl" / spec.stem
    circuit = hwgp.load_circuit(folder)
    assert hwgp.check(circuit, hwgp.load_spec(spec)).met
    assert (folder / f"{spec.stem}.v").read_text() == hwgp.to_text(circuit)
    assert (folder / "equations.txt").read_text() == hwgp.explain(circuit)


@pytest.mark.parametrize("script", blocks("python"))
def test_python_in_the_docs_runs(script, tmp_path):
    for folder in ("specs", "hdl"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "example.py").write_text(script, "utf-8")
    done = subprocess.run(
        [sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("suffix", "text"), [(s, block.values[0]) for s in ("toml", "csv") for block in blocks(s)]
)
def test_specs_in_the_docs_load(read, suffix, text, tmp_path):
    shutil.copy(SPECS / "curves/planets.csv", tmp_path)
    if "[parts]" not in text:
        assert read(f"example.{suffix}", text).outputs
        return
    folder = shutil.copytree(SPECS, tmp_path / "specs") / "digital_clock"
    (folder / "example.toml").write_text(text)
    assert hwgp.make(folder / "example.toml", time=0)[0].met


def test_the_picture_in_the_readme_is_current():
    drawing = hwgp.to_text(hwgp.load_circuit(ROOT / "hdl/bcd_counter"), "svg")
    assert (ROOT / "docs/bcd_counter.svg").read_text("utf-8") == drawing
