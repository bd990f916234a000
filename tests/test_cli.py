import json
import os

import pytest
from helpers import ROOT, SPECS, hwgp_cli

import hwgp

SEVEN = SPECS / "seven_segment.csv"


def test_evolve_with_no_options_never_overwrites(tmp_path):
    for folder in ("full_adder", "full_adder-2"):
        done = hwgp_cli("evolve", SPECS / "full_adder.pla", cwd=tmp_path)
        assert done.returncode == 0
        assert "2 LUT3s, depth 1" in done.stdout
        assert "2 LUTs" in done.stderr
        names = {path.name for path in (tmp_path / "runs" / folder).iterdir()}
        assert names - {".lock"} == {
            "circuit.json", "full_adder.v", "equations.txt", "spec.json", "checkpoint.json",
            "history.csv", "result.json", "front",
        }  # fmt: skip


def test_json_is_all_that_stdout_holds(tmp_path):
    done = hwgp_cli("evolve", SPECS / "times_three.toml", "-o", tmp_path, "--epochs", 2, "--json")
    printed = json.loads(done.stdout)
    assert printed.items() <= json.loads((tmp_path / "result.json").read_text()).items()
    assert (printed["met"], printed["registers"], printed["holdout"]["rows"]) == (True, 0, 22)
    assert {"evidence", "luts", "depth", "seed", "islands", "search_seconds"} <= printed.keys()


def test_a_missed_depth_exits_1_and_leaves_no_circuit(tmp_path):
    spec = SPECS / "multiplier.toml"
    done = hwgp_cli("evolve", spec, "-o", tmp_path, "--max-depth", 2, "--epochs", 3)
    assert (done.returncode, done.stdout[:7]) == (1, "Not met")
    assert not json.loads((tmp_path / "result.json").read_text())["met"]
    assert not [*tmp_path.glob("*.v"), *tmp_path.glob("circuit.json"), *tmp_path.glob("front/*")]
    assert hwgp_cli("export", tmp_path).returncode == 2
    assert hwgp.evolve(spec, start=tmp_path, epochs=1).met


def test_check_gives_the_first_failing_case(tmp_path):
    circuit = ROOT / "hdl/seven_segment"
    assert hwgp_cli("check", circuit, SEVEN).returncode == 0
    (tmp_path / "other.csv").write_text(
        SEVEN.read_text().replace("7,,1,1,1,0,0,0", "7,,1,1,1,0,0,1")
    )
    done = hwgp_cli("check", circuit, tmp_path / "other.csv")
    assert done.returncode == 1
    assert "at digit = 7, f is 0 but should be 1" in done.stdout


@pytest.mark.parametrize("to", ["verilog", "blif", "rtlil"])
def test_export(to, tmp_path):
    circuit = ROOT / "hdl/decoder"
    assert hwgp_cli("export", circuit, "--to", to, "-o", tmp_path / "out").returncode == 0
    wanted = hwgp.to_text(hwgp.load_circuit(circuit), to)
    assert (
        (tmp_path / "out").read_text() == hwgp_cli("export", circuit, "--to", to).stdout == wanted
    )


def test_export_follows_the_suffix_and_a_link(tmp_path):
    (tmp_path / "link.blif").symlink_to(tmp_path / "target")
    assert hwgp_cli("export", ROOT / "hdl/decoder", "-o", tmp_path / "link.blif").returncode == 0
    assert ".model decoder" in (tmp_path / "target").read_text()


def test_explain():
    circuit = ROOT / "hdl/decoder"
    assert hwgp_cli("explain", circuit).stdout == (circuit / "equations.txt").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["evolve", "bad.pla"], "bad.pla, line 3: "),
        (["evolve", "gone.pla"], "gone.pla: cannot be read"),
        (["evolve", SEVEN, "-o", "."], "in use"),
        (["evolve", SEVEN, "-o", "bad.pla"], "cannot be a run folder"),
        (["evolve", SEVEN, "--lut-size", 5], "--lut-size"),
        (["evolve", SEVEN, "--time", "nan"], "--time"),
        (["evolve", SEVEN, "--jobs", 0], "--jobs"),
        (["evolve", SEVEN, "--max-depth", 1], "cannot work"),
        (["evolve", SEVEN, "--resume"], "-o DIR"),
        (["evolve", SEVEN, "--resume", "-o", "gone"], "no run to resume"),
        (["evolve", SEVEN, "--from", ROOT / "hdl/decoder"], "inputs are x[2:0]"),
        (["evolve", SEVEN, "-o", "x" * 300], "too long"),
        (["export", ROOT / "hdl/decoder", "-o", "."], "cannot be written"),
        (["export", ROOT / "hdl/decoder", "-o", "bad.pla"], "not an export"),
        (["explain", "bad.pla"], "not an hwgp circuit"),
        (["export", ROOT / "hdl/decoder", "-o", "gone/x.v"], "cannot be written"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(arguments, words, tmp_path):
    (tmp_path / "bad.pla").write_text(".i 2\n.o 1\n0z 1\n")
    done = hwgp_cli(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("Error: ") == 1
    assert words in done.stderr.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["bad.pla"]


def test_only_the_first_run_compiles_and_it_says_so(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    runs = [hwgp_cli("evolve", SEVEN, "--epochs", 1, cwd=tmp_path, env=environment) for _ in "12"]
    assert [(run.returncode, run.stderr.count("Compiling")) for run in runs] == [(0, 1), (0, 0)]
