"""Runs repeat exactly, and are safe to stop."""

import json
import shutil
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest
from helpers import HWGP, ROOT, SPECS, hwgp_cli, random_table

import hwgp
from hwgp import InputError
from hwgp.spec.file import store

# Hard enough that the circuit keeps changing from epoch to epoch.
TABLE = random_table(Random(1), 8, 3, free=0.1)
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


def essence(result):
    return result.front, result.moves, result.epochs, [step.luts for step in result.history]


def stored(folder, name):
    return json.loads((folder / name).read_text("utf-8"))


@pytest.fixture(scope="module")
def straight():
    return hwgp.evolve(TABLE, seed=3, islands=3, epochs=16, jobs=1)


@pytest.mark.parametrize("jobs", [2, 4])
def test_jobs_do_not_change_the_result(straight, jobs):
    assert essence(hwgp.evolve(TABLE, seed=3, islands=3, epochs=16, jobs=jobs)) == essence(straight)


def test_the_seed_does():
    assert hwgp.evolve(TABLE, seed=1, epochs=2).circuit != hwgp.evolve(TABLE, epochs=2).circuit


def test_a_timed_run_replays(tmp_path):
    timed = hwgp.evolve(TABLE, time=0.3, seed=np.int64(5), out=tmp_path)
    recorded = {key: stored(tmp_path, "result.json")[key] for key in ("seed", "islands", "epochs")}
    assert essence(hwgp.evolve(tmp_path / "spec.json", **recorded)) == essence(timed)


def test_resuming_continues_exactly(straight, tmp_path):
    hwgp.evolve(TABLE, seed=3, islands=3, epochs=1, out=tmp_path)
    for epochs in (2, 3, 11, 16):
        result = hwgp.evolve(TABLE, out=tmp_path, resume=True, epochs=epochs)
    assert essence(result) == essence(straight)
    assert hwgp.load_circuit(tmp_path) == straight.circuit
    assert {hwgp.load_circuit(path) for path in tmp_path.glob("front/*")} == set(straight.front)


def test_time_on_a_resume_is_further_time(tmp_path):
    first = hwgp.evolve(TABLE, time=0.2, out=tmp_path)
    second = hwgp.evolve(TABLE, time=0.1, out=tmp_path, resume=True)
    assert second.search_seconds >= first.search_seconds + 0.1


def test_an_interruption_saves_the_best_and_remembers_the_goal(straight, tmp_path):
    def interrupt(progress):
        if progress.epochs == 7:
            raise KeyboardInterrupt

    with pytest.raises(hwgp.Interrupted) as caught:
        hwgp.evolve(TABLE, seed=3, islands=3, epochs=16, out=tmp_path, progress=interrupt)
    assert hwgp.load_circuit(tmp_path) == caught.value.result.circuit
    assert stored(tmp_path, "result.json")["interrupted"]
    assert essence(hwgp.evolve(TABLE, out=tmp_path, resume=True)) == essence(straight)


def start_run(folder, *options):
    """Start the command line, and return once it has saved an epoch."""
    spec, run = folder / "table.json", folder / "run"
    store(TABLE, spec)
    command = [*HWGP, "evolve", spec, "-o", run, "--seed", "3", "--islands", "3", *options]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not ((run / "checkpoint.json").exists() and stored(run, "checkpoint.json")["epochs"]):
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return process, run


@posix
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_loses_nothing(straight, stop, tmp_path):
    process, run = start_run(tmp_path, "--epochs", "16", "--jobs", "1")
    for _ in range(2):
        process.send_signal(getattr(signal, stop))
        time.sleep(0.01)
    _, errors = process.communicate()
    if stop != "SIGKILL":
        assert process.returncode == 130
        assert f"hwgp evolve {run}/spec.json -o {run} --resume" in errors
        assert hwgp.check(hwgp.load_circuit(run), TABLE).met
    assert hwgp_cli("evolve", run / "spec.json", "-o", run, "--resume").returncode == 0
    assert hwgp.load_circuit(run) == straight.circuit
    assert stored(run, "result.json")["moves"] == straight.moves


def test_a_running_folder_is_locked(tmp_path):
    process, run = start_run(tmp_path, "--time", "100")
    try:
        with pytest.raises(InputError, match="another run"):
            hwgp.evolve(TABLE, out=run, resume=True)
    finally:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (TABLE, {}, "in use.*--resume"),
        (random_table(Random(2), 8, 3), {"resume": True}, "--from"),
        (TABLE, {"resume": True, "seed": 9}, "keeps its own --seed"),
        (TABLE, {"resume": True, "epochs": 1}, "has made 2 epochs"),
    ],
)
def test_a_refusal_leaves_the_earlier_run_as_it_was(table, options, words, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    hwgp.evolve(TABLE, epochs=2, out=tmp_path)
    before = contents()
    with pytest.raises(InputError, match=words):
        hwgp.evolve(table, out=tmp_path, **options)
    assert contents() == before


def test_a_damaged_checkpoint_is_refused(tmp_path):
    hwgp.evolve(TABLE, epochs=2, out=tmp_path)
    document = stored(tmp_path, "checkpoint.json")
    document["moves"] += 1
    (tmp_path / "checkpoint.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match="damaged"):
        hwgp.evolve(TABLE, out=tmp_path, resume=True)


def test_a_version_1_run_resumes(tmp_path):
    run = shutil.copytree(ROOT / "tests/stored/run-1", tmp_path / "run")
    before = stored(run, "checkpoint.json")
    result = hwgp.evolve(
        SPECS / "multiplier.toml", out=run, resume=True, epochs=before["epochs"] + 2
    )
    assert result.met
    assert result.circuit.size <= before["front"][-1]["Individual"]["luts"]
    assert result.settings.start.name == "multiplier"


def test_a_version_1_genetic_run_resumes(tmp_path):
    run = shutil.copytree(ROOT / "tests/stored/genetic-run-1", tmp_path / "run")
    before = stored(run, "checkpoint.json")
    result = hwgp.evolve(run / "spec.json", out=run, resume=True, epochs=before["epochs"] + 2)
    assert result.verdict.score >= 4608 - before["front"][-1]["Individual"]["misses"]
    assert len(result.events) >= len(before["events"]) > 0


@pytest.mark.parametrize("name", ["machine-run-2", "traces-run-2", "design-run-2"])
def test_a_version_2_run_resumes(name, tmp_path):
    run = shutil.copytree(ROOT / "tests/stored" / name, tmp_path / "run")
    before = stored(run, "checkpoint.json")
    result = hwgp.evolve(run / "spec.json", out=run, resume=True, epochs=before["epochs"] + 2)
    assert result.met
    assert result.circuit.size <= before["front"][-1]["Individual"]["luts"]


def test_a_version_2_circuit_opens_whole():
    circuit = hwgp.load_circuit(ROOT / "tests/stored/circuit-2.json")
    assert circuit.order
    assert len(circuit.register_names) == 4
    assert hwgp.check(circuit, hwgp.load_spec(SPECS / "bcd_counter.v")).met
