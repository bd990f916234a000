"""Random circuits and tables, naive models of them, and outside programs."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from hwgp import Circuit, ClockDomain, Lut, Port, Register, Table
from hwgp.circuit.ports import by_port, width
from hwgp.circuit.vector import LINKS, Cell, from_cells
from hwgp.spec.table import enumeration

ROOT = Path(__file__).parent.parent
SPECS = ROOT / "specs"
HWGP = [sys.executable, "-m", "hwgp"]


def hwgp_cli(*arguments, **options):
    command = [*HWGP, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def require_tool(*programs):
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def tool(*command, cwd):
    """Run an outside program, which must succeed without a word on stderr."""
    require_tool(command[0])
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
    return done.stdout


def random_ports(random, prefix, most):
    ports = []
    for index in range(random.randint(1, 3)):
        low = random.choice([0, 0, 2])
        ends = [low + random.randrange(most), low]
        if random.random() < 0.2:
            ends.reverse()
        ports.append(Port(f"{prefix}{index}", *ends, signed=random.random() < 0.3))
    return tuple(ports)


def random_circuit(random, registers=0, lut_size=4):
    """Untidy on purpose: it has dead LUTs, constants on pins, and pins that do nothing."""
    inputs, outputs = random_ports(random, "i", 3), random_ports(random, "o", 4)
    signals = 2 + width(inputs) + registers
    luts = []
    for _ in range(random.randint(0, 25)):
        fanin = tuple(random.randrange(signals) for _ in range(random.randint(0, lut_size)))
        luts.append(Lut(fanin, random.getrandbits(1 << len(fanin))))
        signals += 1
    domain = ClockDomain()
    if registers:
        reset = random.choice(["rst", "reset_n", None])
        domain = ClockDomain("clock", reset, random.random() < 0.5, random.random() < 0.6)
    flops = []
    for _ in range(registers):
        power_up, reset = random.randrange(2), domain.reset and random.choice([0, 1, None])
        if reset is not None and not domain.synchronous:
            power_up = reset
        flops.append(Register(random.randrange(signals), power_up, reset))
    drivers = tuple(random.randrange(signals) for _ in range(width(outputs)))
    return Circuit("random", inputs, outputs, tuple(luts), drivers, tuple(flops), domain)


def random_vector(random, inputs, outputs, length, timing=None):
    """The cells, with links of any length, and their circuit."""
    cells = [Cell(*random.choices(LINKS, k=2), random.randrange(256)) for _ in range(length)]
    ports = (Port("x", inputs - 1),), (Port("y", outputs - 1),)
    last = range(length - 1, length - 1 - outputs, -1)
    return cells, from_cells("random", *ports, cells, last, timing)


def random_table(random, inputs, outputs, free=0.3):
    rows, ports = 1 << inputs, (Port("x", inputs - 1),)
    wanted = tuple(random.getrandbits(rows) for _ in range(outputs))
    cared = tuple(sum((random.random() >= free) << r for r in range(rows)) for _ in range(outputs))
    y = (Port("y", outputs - 1),)
    return Table("random", ports, y, rows, enumeration(ports), wanted, cared, exhaustive=True)


def every_case(ports):
    names = [port.name for port in ports]
    return [dict(zip(names, case, strict=True)) for case in product(*(p.values for p in ports))]


def naive_outputs(circuit, case):
    """One case through a circuit without registers, a bit at a time."""
    bits = [0, 1] + [case[port.name] >> i & 1 for port in circuit.inputs for i in range(port.width)]
    for fanin, table in circuit.luts:
        bits.append(table >> sum(bits[signal] << pin for pin, signal in enumerate(fanin)) & 1)
    driven = by_port(circuit.outputs, (bits[driver] for driver in circuit.drivers))
    return {port.name: port.value(values) for port, values in driven}


def rows_of(table):
    """{input values: output bits, each port from its most significant, with - for free}."""
    rows = {}
    for row in range(table.rows):
        pairs = zip(table.wanted, table.cared, strict=True)
        bits = (str(wanted >> row & 1) if cared >> row & 1 else "-" for wanted, cared in pairs)
        text = " ".join("".join(reversed(port)) for _, port in by_port(table.outputs, bits))
        rows[tuple(table.case(row).values())] = text
    return rows


def column(table):
    """The outputs of every row, in order, as one string."""
    return ",".join(rows_of(table).values())


def flips(circuit):
    for index, (fanin, table) in enumerate(circuit.luts):
        for entry in range(1 << len(fanin)):
            luts = list(circuit.luts)
            luts[index] = Lut(fanin, table ^ 1 << entry)
            yield replace(circuit, luts=tuple(luts))


def input_paths(circuit):
    """For each output bit, the input signals that are wired to it through LUTs alone."""
    paths = [{s} if 2 <= s < circuit.first_register else set() for s in range(circuit.first_lut)]
    for lut in circuit.luts:
        paths.append(set().union(*(paths[source] for source in lut.fanin)))
    return [paths[driver] for driver in circuit.drivers]
