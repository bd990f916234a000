"""Every example in the manual runs, and every link leads somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from helpers import ROOT, SPECS, require_tool

import hwgp
from hwgp.cli import commands

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=page.name)
        for page in PAGES
        for block in re.findall(
            rf"```{language}(?: \S+)?\n(.*?)```", page.read_text("utf-8"), re.DOTALL
        )
    ]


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


# Examples that need a board or a cluster are only parsed. Their own tests use simulated ones.
OUTSIDE = re.compile(r"/dev/tty|--program|accelerator program|tcp://")
SEARCHES = ("evolve", "make", "build")  # What they print differs from run to run.


def transcript(page):
    """Each command, with the lines that it is shown to print."""
    text = page.read_text("utf-8")
    for kind, block in re.findall(r"```(sh|console|csv \S+)\n(.*?)```", text, re.DOTALL):
        if kind.startswith("csv"):  # A file that the reader is told to save.
            yield kind, block
            continue
        for entry in re.split(r"(?m)^\$ ", block)[1:] if kind == "console" else block.splitlines():
            command, *shown = entry.splitlines()
            yield command, [line for line in shown if line.strip() != "…"]


def parse(arguments):
    command = commands
    while isinstance(command, click.Group):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context(command.name, arguments)


def words(line):
    """The search decides the order of a LUT's operands."""
    return tuple(sorted(line.split()))


def shape(line):
    return re.sub(r"[\d.]+|s\b|\s+", "", line)


@pytest.mark.parametrize("page", [p for p in PAGES if any(transcript(p))], ids=lambda p: p.name)
def test_commands_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for folder in ("specs", "hdl"):
        shutil.copytree(ROOT / folder, folder)
    for command, shown in transcript(page):
        program, *arguments = shlex.split(command.removeprefix(".venv/bin/"))
        if program == "csv":
            Path(*arguments).write_text(shown, "utf-8")
        elif program in ("iverilog", "eval"):
            require_tool("bash", "iverilog")
            subprocess.run(["bash", "-ec", command], check=True)
        elif program != "hwgp":  # Installing and benchmarking, which need the network or hours.
            assert program in ("pytest", "python", "python3", "micromamba", "dask")
        elif OUTSIDE.search(command):
            parse(arguments)
        else:
            hurried = "--time" in arguments or "--max-error" in arguments
            hurry = ["--epochs", "1"] * (hurried and arguments[0] == "evolve")
            done = CliRunner().invoke(commands, arguments + hurry, standalone_mode=False)
            assert not done.exception, done.output
            assert done.return_value in (None, 0, int(bool(hurry))), done.output
            plain = shape if arguments[0] in SEARCHES else words
            assert set(map(plain, shown)) <= set(map(plain, done.output.splitlines())), done.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        text = (page.parent / name if name else page).read_text("utf-8", "replace")
        titles = re.findall(r"(?m)^#+ (.*)", text.lower())
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles]
