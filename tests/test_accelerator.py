"""The accelerator's gateware, through its driver and the byte stream."""

import json
import os
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest
from helpers import SPECS, hwgp_cli, random_table, random_vector, require_tool
from terminal import plugged_in
from unpacked import CELLS, VerilogPort, unpack

import hwgp
from hwgp import InputError, Timing
from hwgp.hardware.accelerator import driver, registers
from hwgp.hardware.accelerator.cases import task_of
from hwgp.hardware.accelerator.driver import SIMULATED, Accelerator, Founder, Gene, connect
from hwgp.hardware.accelerator.sequencer import clocks
from hwgp.hardware.accelerator.verilog import accelerator_verilog
from hwgp.hardware.board.boards import BOARDS
from hwgp.hardware.board.build import build_accelerator
from hwgp.hardware.link import protocol
from hwgp.hardware.link.simulated import DIVISOR, SimulatedPort

DECODER = SPECS / "decoder.toml"


@pytest.fixture(scope="module")
def board():
    require_tool("c++")
    with closing(connect("sim")) as board:
        yield board


def terminal(**options):
    require_tool("c++")
    return plugged_in(driver.simulation(), **options)


def founder(cells, inputs, seed=1):
    places = enumerate(cells[inputs:], inputs)
    return Founder(
        [Gene(t, (n + a) % len(cells), (n + b) % len(cells)) for n, (a, b, t) in places], seed
    )


def lost(circuit, spec):
    verdict = hwgp.check(circuit, spec)
    return verdict.max_score - verdict.score


def assert_scores_rightly(board, random, spec, inputs, outputs, length):
    pairs = [random_vector(random, inputs, outputs, length) for _ in range(board.limits.lanes)]
    founders = [founder(cells, inputs) for cells, _ in pairs]
    survivors, made = board.evolve(task_of(spec, board.limits), founders, 1)
    assert made == 1
    assert [one.genes for one in survivors] == [one.genes for one in founders]
    assert [one.misses for one in survivors] == [lost(circuit, spec) for _, circuit in pairs]


@pytest.mark.parametrize("seed", range(30))
def test_scores_of_tables_equal_the_reference(board, seed):
    random = Random(seed)
    inputs, outputs = random.randint(1, 8), random.randint(1, 9)
    timing = Timing(random.randint(1, 12), random.randint(0, 5), reset_each_case=True)
    spec = replace(random_table(random, inputs, outputs), timing=timing)
    length = random.choice([inputs + outputs, 24, 64, 128])
    assert_scores_rightly(board, random, spec, inputs, outputs, length)


@pytest.mark.parametrize("seed", range(10))
def test_scores_of_traces_equal_the_reference(board, read, seed):
    random = Random(seed)
    inputs, outputs = random.randint(2, 5), random.randint(2, 4)
    rows = []
    for _ in range(random.choice([3, 70])):
        past = []
        for cycle in range(random.randint(2, 9)):
            wanted = Random(str(past)).getrandbits(outputs) * bool(cycle)
            past.append(random.getrandbits(inputs))
            rows.append(f"{cycle},{past[-1]},|,{random.choice([wanted, wanted, '-'])}")
    spec = read("t.csv", "\n".join([f"cycle,x[{inputs - 1}:0],|,y[{outputs - 1}:0]", *rows]))
    assert_scores_rightly(board, random, spec, inputs, outputs, random.randint(10, 40))


@pytest.mark.parametrize("feedback", [0, 1])
def test_from_any_state_the_host_confirms_each_score(board, feedback):
    """A run ends in an error at the first score that the host's kernel does not share."""
    spec = replace(random_table(Random(0), 7, 3), timing=Timing(3, 2))
    options = {"islands": 21, "cells": 20, "scheme": hwgp.Scheme(feedback=feedback)}
    result = hwgp.evolve(spec, accelerator="sim", epochs=1, **options)
    assert result.history[-1].misses >= lost(result.circuit, spec) > 0


def test_a_generation_takes_the_clocks_that_projections_assume(board):
    spec = hwgp.load_spec(SPECS / "times_three.toml")
    task = task_of(replace(spec, timing=replace(spec.timing, reset_each_case=True)), SIMULATED)
    with closing(Accelerator(port := SimulatedPort(driver.simulation()), "sim")) as own:
        own.evolve(task, [founder(random_vector(Random(0), 7, 8, 64)[0], 7)], 1)
        own._link.write(registers.RUN, [1000])
        port.write(bytes([protocol.END]) * 10_000)
        made = own._link.read(registers.RUN, 1)[0] % (1 << 24)
    each = clocks(registers.SETUP_LAYOUT.const(task.setup | {"cells": 64}))
    assert 0 <= made - 10_000 * 10 * DIVISOR // each <= 2


def test_a_run_finds_a_vector_that_settles_from_any_state_and_resumes_anywhere(
    board, read, tmp_path
):
    spec = read("t.csv", "a,b,|,sum,carry\n0,0,,0,0\n0,1,,1,0\n1,0,,1,0\n1,1,,0,1\n")
    options = {"settle": 3, "cells": 12, "out": tmp_path / "run"}
    result = hwgp.evolve(spec, accelerator="sim", epochs=6, **options)
    assert (result.met, result.circuit.size) == (True, 2)
    assert result.verdict.evidence == "every input, from any state"
    assert (result.settings.islands, result.summary()["accelerator"]) == (2, "simulation")
    assert hwgp.evolve(spec, resume=True, epochs=7, **options).met


def test_a_run_of_the_host_goes_on_on_the_board(board, tmp_path):
    options = {"spec": SPECS / "ascii_classes.toml", "out": tmp_path / "run"}
    first = hwgp.evolve(fabric="cellular", method="genetic", epochs=3, islands=2, **options)
    second = hwgp.evolve(resume=True, accelerator="sim", epochs=4, **options)
    assert second.accelerator == "mixed"
    assert second.history[-1].misses <= first.history[-1].misses


def test_the_driver_over_a_terminal_survives_damaged_frames():
    def meddle(number, frame):
        if number == 23:  # Split in two.
            return frame[:1] + b"\xc0" + frame[2:]
        return bytes([frame[0] ^ 4]) + frame[1:] if number in (0, 12, 401) else frame

    options = {"epochs": 2, "reset_each_case": True}
    with terminal(meddle=meddle) as port:
        damaged = hwgp.evolve(DECODER, accelerator=port, **options)
    assert damaged.circuit == hwgp.evolve(DECODER, accelerator="sim", **options).circuit


def test_an_unplugged_board_leaves_the_best_circuit_and_a_run_that_resumes(tmp_path):
    run, pulled = tmp_path / "run", []

    def progress(state):
        pulled.extend([True] * (state.epochs == 2))

    with (
        terminal(
            meddle=lambda number, frame: None if pulled and number % 2 == 0 else frame
        ) as port,
        pytest.raises(InputError, match=r"Plug it in again.*--resume"),
    ):
        hwgp.evolve(DECODER, accelerator=port, out=run, progress=progress)
    assert json.loads((run / "result.json").read_text())["epochs"] == 2
    assert hwgp.evolve(DECODER, out=run, resume=True, stop_at=99).met


def test_a_false_claim_is_caught(board, monkeypatch):
    honest = Accelerator._survivor
    monkeypatch.setattr(Accelerator, "_survivor", lambda *a: honest(*a)._replace(misses=0))
    with pytest.raises(InputError, match="counts 0 misses for a vector that has"):
        hwgp.evolve(DECODER, accelerator="sim", epochs=1)


def test_a_board_that_never_finishes_is_given_up(board, monkeypatch):
    monkeypatch.setattr(driver, "_SECONDS_OF_GRACE", 0.01)
    monkeypatch.setattr(board._link, "read", lambda *_: [1 << 24])
    with pytest.raises(InputError, match="stuck"):
        board._run(0, 0)


def test_ports_that_will_not_do(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="not a serial port"):
        connect(str(tmp_path / "ttyUSB9"))
    with (
        terminal(meddle=lambda number, frame: b"hello\xc0" if number % 2 else frame) as port,
        pytest.raises(InputError, match=r"no hwgp gateware.*accelerator program"),
    ):
        connect(port)
    with terminal() as port:
        with closing(connect(port)), pytest.raises(InputError, match="in use"):
            connect(port)
        with pytest.raises(InputError, match=r"holds the accelerator.*--serial"):
            hwgp.check(SPECS.parent / "hdl/decoder", hwgp.load_spec(DECODER), port=port)
        monkeypatch.setattr(protocol, "VERSION", 2)
        with pytest.raises(InputError, match="speaks version 1"):
            connect(port)

    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(os, "open", denied)
    with pytest.raises(InputError, match="dialout"):
        connect(str(tmp_path / "ttyUSB0"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cells": 129}, "more than the accelerator's 128"),
        ({"fabric": "lut"}, "--fabric cellular"),
        ({"preset": "thesis"}, "own mutation and selection"),
        (
            {"spec": replace(random_table(Random(0), 16, 2), timing=Timing(4))},
            "words for its cases",
        ),
    ],
)
def test_what_the_accelerator_cannot_do_is_refused(board, options, words, tmp_path):
    with pytest.raises(InputError, match=words):
        hwgp.evolve(**{"spec": DECODER} | options, accelerator="sim", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_info(board):
    done = hwgp_cli("accelerator", "info", "sim", "--json")
    assert json.loads(done.stdout) == SIMULATED._asdict()


@pytest.mark.parametrize("body", [b"", b"\xc0\xdb\xdc\xdd\xdb\xdc", bytes(range(256))])
def test_a_frame_reads_back_unless_any_bit_is_flipped(body):
    framed = protocol.frame(body)
    assert (protocol.unframe(framed), framed.count(protocol.END)) == (body, 1)
    for bit in range(8 * len(framed)):
        flipped = (int.from_bytes(framed) ^ 1 << bit).to_bytes(len(framed))
        assert protocol.unframe(flipped) is None


def assert_answers(port, name):
    random = Random(3)
    spec = replace(random_table(random, 3, 2), timing=Timing(2, 1, reset_each_case=True))
    with closing(Accelerator(port, name)) as board:
        assert board.limits.board == name
        assert_scores_rightly(board, random, spec, 3, 2, 7)


def test_the_exported_verilog_scores_rightly(tmp_path):
    (tmp_path / "top.v").write_text(accelerator_verilog(lanes=1, words=64, megahertz=8))
    instance = "hwgp_accelerator dut (.clk(clk), .rx(rx), .tx(tx));"
    assert_answers(VerilogPort(tmp_path, instance, 8, "top.v"), "custom")


@pytest.mark.slow
@pytest.mark.parametrize("name", BOARDS)
def test_the_accelerator_meets_timing(name, tmp_path):
    assert build_accelerator(name, tmp_path).whole.megahertz >= BOARDS[name].megahertz


@pytest.mark.slow
def test_the_unpacked_bitstream_scores_rightly(tmp_path):
    unpack(build_accelerator("icebreaker", tmp_path).bitstream, tmp_path)
    instance = "chip dut (.pin_35(clk), .pin_6(rx), .pin_9(tx));"
    assert_answers(VerilogPort(tmp_path, instance, 51, "chip.v", CELLS), "icebreaker")
