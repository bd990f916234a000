"""The library, the planner and clusters."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from random import Random

import pytest
from helpers import HWGP, ROOT, SPECS, hwgp_cli, random_table

import hwgp
from hwgp import InputError
from hwgp.spec.file import store
from hwgp.system.goal import Goal
from hwgp.system.library import Library, located
from hwgp.system.sharing import import_entries

ADDER = SPECS / "full_adder.pla"
STORED = "full_adder.pla", "detector.kiss2", "bcd_counter.v", "curves/sine.toml"


def formula(path, text, bits=3):
    path.write_text(
        f'inputs = {{ x = {bits} }}\noutputs = {{ y = 8 }}\nformula = {{ y = "{text}" }}'
    )
    return path


def system(folder, *names):
    parts = "".join(f'{name} = "{name}.toml"\n' for name in names)
    wires = "".join(f'{name}.x = "x"\n' for name in names)
    joined = ", ".join(f"{name}.y" for name in names)
    head = f"inputs = {{ x = 3 }}\noutputs = {{ y = {8 * len(names)} }}\n"
    (folder / "top.toml").write_text(f'{head}[parts]\n{parts}[wires]\n{wires}y = "{joined}"')
    return folder / "top.toml"


def origins(path, **options):
    return [part.origin for part in hwgp.make(path, **options)[0].parts]


def sql(query, *values):
    with closing(sqlite3.connect(located())) as database, database:
        return database.execute(query, values).fetchall()


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def test_only_what_changed_is_evolved_whatever_it_is_called(tmp_path):
    formula(tmp_path / "a.toml", "x + 1")
    formula(tmp_path / "b.toml", "x * 2")
    top = system(tmp_path, "a", "b")
    assert origins(top) == ["evolved"] * 2
    formula(tmp_path / "b.toml", "x * 4")
    assert origins(top) == ["library", "evolved"]
    (tmp_path / "c.v").write_text(
        "module m(input [2:0] p, output [7:0] q); assign q = p + p; endmodule"
    )
    (made,) = hwgp.make(tmp_path / "c.v")
    assert made.parts[0].origin == "library"
    assert hwgp.check(made.circuit, hwgp.load_spec(tmp_path / "c.v")).met
    assert origins(tmp_path / "a.toml", lut_size=2) == ["evolved"]


def test_a_better_circuit_is_preferred_a_wrong_one_passed_over_and_none_lost(caplog):
    goal = Goal(hwgp.load_spec(ADDER))
    small, large = (hwgp.evolve(goal.spec, epochs=2, lut_size=size).circuit for size in (3, 2))
    with Library() as library:
        assert [library.add(goal, c) for c in (large, small, small)] == [True, True, False]
        assert library.best(goal) == small
        sql(
            "UPDATE circuits SET document = json_set(?, '$.luts[0].table', 1) WHERE luts = 2",
            sql("SELECT document FROM circuits WHERE luts > 2")[0][0],
        )
        assert library.best(goal) == large
        assert "fails its check" in caplog.text
        assert library.entries()[0].circuits == 2


def test_an_edited_table_starts_from_its_old_circuit(tmp_path):
    (tmp_path / "t.csv").write_text("x[3:0],|,y\n1,,1\n2,,0\n7,,1\n")
    old = hwgp.make(tmp_path / "t.csv", unlisted="free", time=0)[0].circuit
    (tmp_path / "t.csv").write_text("x[3:0],|,y\n1,,1\n2,,0\n7,,1\n3,,0\n15,,0\n")
    assert hwgp.make(tmp_path / "t.csv", unlisted="free", time=0)[0].met
    with Library() as library:
        assert (
            library.search(Goal(hwgp.load_spec(tmp_path / "t.csv", unlisted="free"))).settings.start
            == old
        )


def test_a_part_that_cannot_be_met_is_reported(tmp_path):
    hard = formula(tmp_path / "hard.toml", "x * 77 % 251", bits=6)
    (tmp_path / "top.toml").write_text(
        "inputs = { x = 6 }\noutputs = { y = 8 }\n"
        f'parts = {{ p = {{ spec = "{hard.name}", max_depth = 2 }} }}\n'
        'wires = { p.x = "x", y = "p.y" }'
    )
    done = hwgp_cli("make", "top.toml", "--time", 1, cwd=tmp_path)
    assert (done.returncode, "not met" in done.stdout) == (1, True)


def test_a_table_too_large_for_one_search_is_split_and_merged(tmp_path, monkeypatch):
    monkeypatch.setattr("hwgp.search.guided.problem.MAX_SIGNALS", 70)
    store(table := random_table(Random(0), 6, 12, free=0), tmp_path / "wide.json")
    with pytest.raises(InputError, match="too large to search"):
        hwgp.evolve(table)
    assert hwgp.check(hwgp.make(tmp_path / "wide.json", time=1)[0].circuit, table).met


def test_sharing_on_the_command_line(tmp_path, monkeypatch):
    hwgp.make(ADDER, SPECS / "detector.kiss2", SPECS / "bcd_counter.v", time=0)
    hwgp.evolve(SPECS / "decoder.toml", epochs=1, out=tmp_path / "run")
    assert hwgp_cli("library", "import", tmp_path / "run").stdout.endswith("1 new.\n")
    assert "correct on every input" in hwgp_cli("library", "show", "full_adder").stdout
    assert hwgp_cli("library", "export", "-o", tmp_path / "run/spec.json").returncode == 2
    hwgp_cli("library", "export", "-o", shared := tmp_path / "shared.json")
    monkeypatch.setenv("HWGP_LIBRARY", str(tmp_path / "theirs"))
    document = json.loads(shared.read_text())
    document["entries"][-1]["circuits"][0]["luts"][0]["table"] ^= 2
    (tmp_path / "bad.json").write_text(json.dumps(document))
    assert "Nothing is imported" in hwgp_cli("library", "import", tmp_path / "bad.json").stderr
    assert "4 new" in hwgp_cli("library", "import", shared).stdout
    assert origins(SPECS / "decoder.toml") == origins(SPECS / "bcd_counter.v") == ["library"]
    hwgp_cli("library", "remove", "decoder")
    entries = json.loads(hwgp_cli("library", "list", "--json").stdout)["entries"]
    assert [entry["name"] for entry in entries] == ["bcd_counter", "detector", "full_adder"]


def test_a_library_and_an_export_of_version_1_open_whole(tmp_path):
    shutil.copyfile(ROOT / "tests/stored/library-1.sqlite", located())
    with Library() as stored, Library(tmp_path / "other") as other:
        assert import_entries(other, ROOT / "tests/stored/library-1.json") == (4, 4)
        for library in (stored, other):
            goals = [Goal(hwgp.load_spec(SPECS / name)) for name in STORED]
            assert all(library.best(goal) for goal in goals)
        assert all(stored.search(goal) for goal in goals)


def test_a_damaged_circuit_does_not_block_the_others(tmp_path):
    hwgp.make(ADDER, SPECS / "decoder.toml", time=0)
    sql("UPDATE circuits SET document = '{' WHERE rowid = 1")
    assert hwgp_cli("library", "export", "-o", tmp_path / "all.json").returncode == 0


def test_a_library_that_is_damaged_foreign_or_newer_is_named_and_left_alone():
    hwgp.make(ADDER, time=0)
    whole = located().read_bytes()
    for content, words in (
        (b"my notes" * 100, "damaged"),
        (whole[:5000], "damaged"),
        (whole[:68] + bytes(4) + whole[72:], "not an hwgp library"),
        (whole[:63] + b"\x09" + whole[64:], "Upgrade hwgp"),
    ):
        located().write_bytes(content)
        with pytest.raises(InputError, match=words) as error:
            hwgp.make(ADDER)
        assert (error.value.path, located().read_bytes()) == (located(), content)


def test_an_interrupted_make_goes_on_to_the_same_circuit(tmp_path, monkeypatch):
    monkeypatch.setattr("hwgp.search.turns._LONGEST", 0)  # A turn is one epoch, on any machine.
    spec, seen = formula(tmp_path / "square.toml", "x * x", bits=4), []

    def interrupt(part):
        if part.luts is not None:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hwgp.make(spec, progress=interrupt, jobs=1)
    resumed = hwgp.make(spec, progress=seen.append)[0].circuit
    assert seen[0].luts is not None
    assert resumed == hwgp.make(spec, library=tmp_path / "fresh")[0].circuit


def test_processes_share_a_library_and_a_kill_loses_nothing(tmp_path):
    names = [formula(tmp_path / f"p{n}.toml", f"x * {n + 11}").stem for n in range(6)]
    command, stored = [*HWGP, "make", system(tmp_path, *names), "-o", tmp_path / "out"], set()

    def circuits():
        with Library():
            return set(sql("SELECT key, digest FROM circuits"))

    for pause in (Random(n).random() for n in range(2)):
        with running(*command), running(*command):
            wait_for(lambda: circuits() > stored or len({key for key, _ in stored}) == 6)  # noqa: B023
            stored = circuits()
            time.sleep(pause)
        assert circuits() >= stored
    assert hwgp.make(tmp_path / "top.toml", time=0, out=tmp_path / "out")[0].met


def test_watch_follows_edits_and_outlives_errors(tmp_path):
    def gives(value):
        path = tmp_path / "build/top/circuit.json"
        return (
            path.exists() and hwgp.Simulator(hwgp.load_circuit(path)).step({"x": 7})["y"] == value
        )

    part = formula(tmp_path / "a.toml", "x + 1")
    command = *HWGP, "make", system(tmp_path, "a"), "--watch", "--time", 0.2
    with running(*command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        wait_for(lambda: gives(8))
        formula(part, "x +")
        time.sleep(1)
        formula(part, "x + 2")
        wait_for(lambda: gives(9))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130


def test_a_cluster_gives_the_local_circuit_though_a_worker_is_killed(tmp_path):
    dask, contact = (sys.executable, "-m", "dask"), tmp_path / "scheduler.json"
    place = "--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", contact
    worker = *dask, "worker", *place, "--nthreads", 1, "--no-nanny"
    with (
        running(*dask, "scheduler", *place, "--port", 0, "--dashboard-address", "127.0.0.1:0"),
        running(*worker, "--dashboard-address", "127.0.0.1:0") as first,
        running(*worker, "--dashboard-address", "127.0.0.1:0") as second,
    ):
        wait_for(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        remote = hwgp.make(SPECS / "bcd_counter.v", ADDER, scheduler=address)
        local = hwgp.make(SPECS / "bcd_counter.v", ADDER, library=tmp_path / "other")
        assert [made.circuit for made in remote] == [made.circuit for made in local]

        def kill(progress):
            if progress.epochs == 5:
                first.kill()

        for spec in ("multiplier.toml", "uart_controller.toml"):
            options = {"epochs": 12, "islands": 3, "seed": 4}
            there = hwgp.evolve(SPECS / spec, scheduler=address, progress=kill, **options)
            here = hwgp.evolve(SPECS / spec, **options)
            assert (there.circuit, there.moves) == (here.circuit, here.moves)
        second.kill()
    with pytest.raises(InputError, match=f"no Dask scheduler answers at {address}"):
        hwgp.make(ADDER, scheduler=address, library=tmp_path / "third")
