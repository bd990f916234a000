"""A full disk, a closed pipe, no cache, odd paths and newer files; and a terminal's manners."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import HWGP, ROOT, SPECS, hwgp_cli

import hwgp
from hwgp import InputError
from hwgp.cache import cached
from hwgp.files import write_text

ADDER = SPECS / "full_adder.pla"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and terminals")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@posix
@pytest.mark.parametrize("again", [["evolve", "--resume"], ["make", "--lut-size", 2]])
def test_a_full_disk_gives_one_error_and_loses_nothing(again, tmp_path):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    run = tmp_path / "run"
    assert hwgp_cli(again[0], ADDER, "-o", run).returncode == 0
    before = contents(run)
    done = hwgp_cli(again[0], ADDER, "-o", run, *again[1:], preexec_fn=fill_the_disk)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert "Traceback" not in done.stderr
    assert contents(run) == before


@posix
def test_a_closed_pipe_stops_no_run(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*HWGP, "evolve", ADDER, "-o", tmp_path, "--epochs", "2"]
    assert subprocess.run(command, stdout=writer, stderr=writer, check=False).returncode == 0
    os.close(writer)
    assert hwgp.check(tmp_path, hwgp.load_spec(ADDER)).met


def test_work_goes_on_with_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("HWGP_CACHE", str(tmp_path / "file" / "cache"))
    with cached("kind", {}, lambda folder: write_text(folder / "made", "text")) as folder:
        assert (folder / "made").read_text() == "text"


def test_paths_and_names_may_have_spaces_and_any_script(tmp_path):
    home = tmp_path / "můj 電路 'a'"
    home.mkdir()
    (home / "не $x.csv").write_text("вход,,出力\n0,,1\n1,,0\n", "utf-8")
    narrow = os.environ | {"PYTHONIOENCODING": "ascii", "TMPDIR": str(home)}
    for command in (
        ["evolve", "не $x.csv", "-o", "běh 1", "--epochs", 1],
        ["check", "běh 1", "не $x.csv", "--simulator", "yosys"],
        ["explain", "běh 1"],
    ):
        done = hwgp_cli(*command, cwd=home, env=narrow)
        assert done.returncode == 0, done.stderr
    assert "出力 = ~вход" in done.stdout


def test_a_killed_writer_leaves_the_folder_free(tmp_path):
    (tmp_path / ".0123.part").write_text("{")
    assert hwgp.evolve(ADDER, out=tmp_path, epochs=1).met


@pytest.mark.parametrize("name", ["circuit.json", "spec.json", "checkpoint.json"])
@pytest.mark.parametrize("newer", [True, False])
def test_a_newer_or_a_cut_file_is_refused_by_name(name, newer, tmp_path):
    hwgp.evolve(ADDER, out=tmp_path, epochs=1)
    text = (tmp_path / name).read_text("utf-8")
    changed = json.dumps(json.loads(text) | {"version": 99}) if newer else text[: len(text) // 2]
    (tmp_path / name).write_text(changed, "utf-8")
    with pytest.raises(InputError, match="version 99.*Upgrade" if newer else "damaged") as caught:
        hwgp.write_report(tmp_path)
    assert caught.value.path.name == name


def test_a_version_1_system_folder_opens(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/system-1", tmp_path / "system")
    assert hwgp.write_report(folder).exists()
    (tmp_path / "inputs.csv").write_text("cycle,a[1:0]\n0,3\n")
    assert "does not list" in hwgp_cli("simulate", folder, tmp_path / "inputs.csv").stdout
    assert hwgp.make(ADDER, out=folder)[0].met
    assert not list(folder.glob("*.edited"))


def test_piped_output_has_no_control_codes(tmp_path):
    done = hwgp_cli("evolve", ADDER, cwd=tmp_path, env=os.environ | {"FORCE_COLOR": "1"})
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()


@posix
@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color_keeps_colour_off_a_terminal(no_color, tmp_path):
    ours, theirs = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    command = [*HWGP, "evolve", ADDER, "--epochs", "2"]
    subprocess.run(command, cwd=tmp_path, env=environment, stderr=theirs, check=True)
    assert (b"\x1b[32m" in os.read(ours, 1 << 16)) != bool(no_color)
    for end in (ours, theirs):
        os.close(end)


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("hwgp ev", "plain,evolve"),
        ("hwgp export --to vh", "plain,vhdl"),
        ("hwgp check a", "file,a"),
    ],
)
def test_the_shell_completes(words, offered):
    asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    done = hwgp_cli(env=os.environ | asked | {"_HWGP_COMPLETE": "bash_complete"})
    assert done.stdout.split() == [offered]
