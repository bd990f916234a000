"""Bitstreams of circuits, their pins, and the serial harness."""

import json
import os
from dataclasses import replace
from random import Random

import pytest
from helpers import ROOT, SPECS, hwgp_cli, require_tool, tool
from terminal import plugged_in
from unpacked import CELLS, compiled, unpack

import hwgp
from hwgp import Circuit, InputError, Lut, Port, Register
from hwgp.hardware.board.boards import BOARDS
from hwgp.hardware.board.places import places_of, wire_up
from hwgp.hardware.board.serial import Harness, run_on
from hwgp.hardware.link import simulated
from hwgp.hardware.simulation import simulate

COUNTER = hwgp.load_circuit(ROOT / "hdl/bcd_counter")


def harnessed(circuit):
    require_tool("c++")
    return plugged_in(simulated.compiled(Harness(circuit, simulated.DIVISOR)))


def placed(circuit, board="icebreaker", **wishes):
    places = places_of(BOARDS[board].new_platform())
    wires = wire_up(circuit, places, wishes, BOARDS[board].shared)
    return {wire.bit: wire.place and wire.place.name for wire in wires}


def test_default_places():
    assert list(placed(COUNTER).values()) == ["button0", "button1", *(f"led{n}" for n in range(5))]
    wide = placed(hwgp.load_circuit(ROOT / "hdl/times_three"))
    assert (wide["x[0]"], wide["y[7]"]) == ("pmod0.1", "pmod1.9")
    assert len(set(wide.values())) == 15


def test_wishes_come_first_and_the_rest_go_round_them():
    pins = placed(COUNTER, "ulx3s-25f", carry="LED0", rst="none", **{"digit[1]": "gpio0.3+"})
    assert [pins[bit] for bit in ("rst", "carry", "digit[0]", "digit[1]")] == [
        None, "led0", "led1", "gpio0.3+",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("wishes", "words"),
    [
        ({"carry": "pmod2.7", "digit[0]": "led2"}, "would share the chip's pin 26"),
        ({"carry": "button0"}, "An output takes none, led0"),
        ({"digit": "led0"}, "4 bits, and --pin gives it 1 place"),
        ({"digit": "none", "digit[0]": "led0"}, "twice"),
        ({"cary": "led0"}, "the ports to place are rst"),
    ],
)
def test_bad_wishes(wishes, words):
    with pytest.raises(InputError, match=words):
        placed(COUNTER, **wishes)


def test_too_many_ports_point_to_the_serial_harness():
    with pytest.raises(InputError, match="--serial"):
        placed(Circuit("wide", (Port("x", 39),), (Port("y"),), (), (2,)))


def test_an_unpacked_bitstream_meets_its_spec(tmp_path):
    """With a slow clock of 4 of the board's, each input stands for as many."""
    built = hwgp.build(COUNTER, "icebreaker", out=tmp_path, rate=3e6)
    assert (built.circuit.luts, built.circuit.registers) == (COUNTER.size, 4)
    assert built.whole.luts > built.circuit.luts
    assert "SB_LUT4" in (tmp_path / "yosys.log").read_text()
    unpack(built.bitstream, tmp_path)
    random = Random(0)
    stimulus = [(random.random() < 0.02, random.random() < 0.8) for _ in range(300)]
    steps = "".join(f"{{rst, enable}} = 2'b{r:d}{e:d}; step;" for r, e in stimulus)
    (tmp_path / "bench.v").write_text(f"""module bench;
      reg clk = 0, rst = 0, enable = 0;
      wire [4:0] led;
      chip dut (.pin_35(clk), .pin_10(!rst), .pin_20(enable), .pin_11(led[0]), .pin_37(led[1]),
                .pin_26(led[2]), .pin_27(led[3]), .pin_25(led[4]));
      always #1 clk = !clk;
      task step; #8 $display("%0d", led ^ 5'b00011); endtask
      initial begin #1000; {steps} $finish; end
    endmodule""")
    shown = tool(*compiled(tmp_path, "bench.v", "chip.v", CELLS), cwd=tmp_path).split()
    digit, wanted = 0, []
    for reset, enable in stimulus:
        wanted.append(str(digit + 16 * (enable and digit == 9)))
        digit = 0 if reset else (digit + enable) % 10
    assert any(shown[lag:] == wanted[:-lag] for lag in (1, 2))


def test_an_ecp5_build_on_the_command_line_is_cached_and_programmed(tmp_path):
    (loader := tmp_path / "openFPGALoader").write_text('#!/bin/sh\necho "$@" > loaded\n')
    loader.chmod(0o755)
    arguments = "build", ROOT / "hdl/detector", "--board", "ulx3s-25f", "--serial", "--json"
    options = {"cwd": tmp_path, "env": os.environ | {"HWGP_CACHE": str(tmp_path / "cache")}}
    first = hwgp_cli(*arguments, **options)
    assert "Placing and routing" in first.stderr
    report = json.loads(first.stdout)
    assert (report["circuit"]["luts"], report["bitstream"]) == (
        2,
        "build/detector-ulx3s-25f/bitstream.bit",
    )
    assert b"LFE5U-25F" in (tmp_path / report["bitstream"]).read_bytes()
    options["env"]["PATH"] = str(tmp_path)
    second = hwgp_cli(*arguments, "--program", **options)
    assert (second.stdout, second.stderr) == (first.stdout, "The board is programmed.\n")
    assert (
        tmp_path / "build/detector-ulx3s-25f/loaded"
    ).read_text() == "-b ulx3s -m bitstream.bit\n"
    loader.unlink()
    assert "apt install openfpgaloader" in hwgp_cli(*arguments, "--program", **options).stderr


def test_missed_timing_leaves_no_bitstream_and_names_a_rate_that_works(tmp_path):
    luts = tuple(Lut((signal, 2, 3), 0b10010110) for signal in range(4, 64))
    deep = Circuit("deep", (Port("x", 1),), (Port("y"),), luts, (4,), (Register(64),))
    with pytest.raises(InputError, match=r"timing is missed.*--rate \d+") as missed:
        hwgp.build(deep, "icebreaker", out=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["nextpnr.log", "yosys.log"]
    rate = float(str(missed.value).partition("--rate ")[2].partition(",")[0])
    assert hwgp.build(deep, "icebreaker", out=tmp_path, rate=rate).bitstream.exists()


def test_check_runs_a_spec_on_the_board():
    spec = hwgp.load_spec(SPECS / "bcd_counter.v")
    with harnessed(COUNTER) as port:
        done = hwgp_cli("check", ROOT / "hdl/bcd_counter", SPECS / "bcd_counter.v", "--port", port)
        assert (done.returncode, "The board agrees" in done.stdout) == (0, True)
        with pytest.raises(InputError, match="holds another circuit"):
            hwgp.check(replace(COUNTER, drivers=COUNTER.drivers[::-1]), spec, port=port)


def test_a_board_that_misbehaves_fails_the_check(monkeypatch):
    from hwgp.hardware.board import serial

    monkeypatch.setattr(serial, "_fingerprint", lambda circuit: bytes(24))
    with harnessed(replace(COUNTER, drivers=(*COUNTER.drivers[:4], 0))) as port:
        verdict = hwgp.check(COUNTER, hwgp.load_spec(SPECS / "bcd_counter.v"), port=port)
    assert (verdict.simulator, verdict.failure.port, verdict.failure.actual) == (
        "board",
        "carry",
        0,
    )


@pytest.mark.parametrize("synchronous", [True, False])
def test_the_harness_agrees_with_the_component_on_wide_ports_and_resets(synchronous):
    random = Random(synchronous)
    luts = tuple(
        Lut(tuple(random.sample(range(2, 48 + n), 3)), random.randrange(256)) for n in range(40)
    )
    registers = (
        Register(random.randrange(48, 88), n & 1, n & 1 if n < 4 else None) for n in range(6)
    )
    circuit = Circuit(
        "wide", (Port("x", 39),), (Port("y", 69),), luts, tuple(range(18, 88)), tuple(registers),
        hwgp.ClockDomain("clk", "rst_n", False, synchronous),
    )  # fmt: skip

    def cycle():
        resets = {"rst_n": int(random.random() < 0.8), "rst_n pulse": int(random.random() < 0.2)}
        return resets | {"x": random.getrandbits(40)}

    cases = [[cycle() for _ in range(20)] for _ in range(5)]
    with harnessed(circuit) as port:
        for options in ((False, True), (True, True)):
            assert run_on(port, circuit, cases, *options) == simulate(circuit, cases, *options)
