"""Building a circuit or the accelerator for a board, and programming that."""

import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.file import load_circuit
from hwgp.errors import InputError, OutageError
from hwgp.files import Document, PathLike, write_bytes
from hwgp.hardware.accelerator.gateware import Gateware
from hwgp.hardware.accelerator.registers import Limits
from hwgp.hardware.board import harnesses
from hwgp.hardware.board.boards import BOARDS, board_named
from hwgp.hardware.board.families import FAMILIES
from hwgp.hardware.board.harnesses import MOST_SETTLING
from hwgp.hardware.board.places import NOWHERE, places_of, wire_up
from hwgp.hardware.board.serial import Harness
from hwgp.hardware.board.toolchain import Plan, Usage
from hwgp.hardware.link.protocol import BAUD
from hwgp.tools import ToolError, log, run

_PLACEMENTS = 3  # Of the accelerator, until one meets timing.
_SLOWEST = 0.001


@dataclass(frozen=True)
class Build:
    board: str
    bitstream: Path
    hertz: float
    """At which the circuit, or the accelerator, takes its steps. 0 if the host paces it."""
    whole: Usage
    circuit: Usage | None = None
    """Apart from its harness."""
    pins: Mapping[str, str] | None = None

    def program(self) -> None:
        """Load it into the board that is plugged in."""
        command = [*BOARDS[self.board].programmer, self.bitstream.name]
        try:
            run(command, self.bitstream.parent)
        except ToolError as error:
            raise OutageError(
                f"{command[0]} failed: {error} Check that the board is plugged in, and that you "
                "may use its USB device (on Linux, by a udev rule)."
            ) from None

    def summary(self) -> Document:
        usages = {"whole": self.whole._asdict(), "circuit": self.circuit and self.circuit._asdict()}
        return vars(self) | usages | {"bitstream": str(self.bitstream)}


def build(
    circuit: Circuit | PathLike,
    board: str,
    *,
    out: PathLike,
    pins: Mapping[str, str] | None = None,
    rate: float | None = None,
    serial: bool = False,
) -> Build:
    """Write a bitstream and its logs into the folder `out`. The options are the command's."""
    loaded = circuit if isinstance(circuit, Circuit) else load_circuit(circuit)
    kind = board_named(board)
    family, platform = FAMILIES[kind.family], kind.new_platform()
    clock, placed = platform.default_clk_frequency, None
    if serial:
        if pins or rate is not None:
            raise InputError("with --serial the host drives the circuit: drop --pin and --rate.")
        hertz, period = 0.0, MOST_SETTLING
        harness = Harness(loaded, round(clock / BAUD), family)
        top = partial(harnesses.on_uart, family=family, gateware=harness)
    else:
        if rate is not None and not _SLOWEST <= rate <= clock:
            raise InputError(f"--rate must be from {_SLOWEST} to this board's {clock:,.0f} Hz.")
        period = math.ceil(round(clock / (rate or clock), 6))
        hertz, wires = clock / period, wire_up(loaded, places_of(platform), pins or {}, kind.shared)
        placed = {wire.bit: wire.place.name if wire.place else NOWHERE for wire in wires}
        top = partial(harnesses.on_pins, family=family, circuit=loaded, wires=wires, period=period)

    plans = Plan(kind, top), Plan(kind, partial(harnesses.alone, family=family, circuit=loaded))
    path = _cleared(out, family.suffix)
    with ThreadPoolExecutor(1) as pool:
        apart = pool.submit(plans[1].run)
        (bitstream, whole), (_, own) = plans[0].run(path.parent), apart.result()
    # Only the circuit's paths can be this slow, and a slow clock gives them several of the board's.
    needed = clock / 1e6 / max(min(period, MOST_SETTLING) // 2, 1)
    if whole.megahertz is not None and whole.megahertz < needed:
        slower = clock / 2 / math.ceil(clock / 1e6 / whole.megahertz)
        advice = f"Pass --rate {slower:.0f}, or evolve" if period < MOST_SETTLING else "Evolve"
        raise _missed(whole, needed, f"{advice} a shallower circuit with --max-depth.", path)
    write_bytes(path, bitstream)
    megahertz = own.megahertz if loaded.luts or loaded.registers else None
    own = Usage(own.luts, len(loaded.registers), megahertz)
    return Build(board, path, hertz, whole, own, placed)


def build_accelerator(board: str, out: PathLike, lanes: int | None = None) -> Build:
    kind = board_named(board)
    family, hertz = FAMILIES[kind.family], round(kind.megahertz * 1e6)
    if lanes is not None and not 1 <= lanes <= kind.lanes:
        raise InputError(f"the {board} has room for 1 to {kind.lanes} lanes.")
    limits, path = (
        Limits(lanes or kind.lanes, kind.words, hertz, board),
        _cleared(out, family.suffix),
    )

    def top(platform: Any) -> Any:
        gateware = Gateware(limits, round(hertz / BAUD), spram=platform.device == "iCE40UP5K")
        return harnesses.on_uart(platform, family, gateware, kind.megahertz)

    for seed in range(1, _PLACEMENTS + 1):
        bitstream, usage = Plan(kind, top, seed).run(path.parent)
        if (usage.megahertz or 0) >= kind.megahertz:
            write_bytes(path, bitstream)
            return Build(board, path, hertz, usage)
        log.info(f"Placement {seed} of {_PLACEMENTS} reached only {usage.megahertz} MHz.")
    raise _missed(usage, kind.megahertz, "Pass fewer --lanes.", path)


def _cleared(out: PathLike, suffix: str) -> Path:
    """The bitstream's path. An old one goes, lest it be taken for the result of a failed build."""
    path = Path(out, f"bitstream.{suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot hold a build: {error.strerror}.", path.parent) from None
    return path


def _missed(usage: Usage, needed: float, advice: str, path: Path) -> InputError:
    return InputError(
        f"timing is missed: the design reaches {usage.megahertz} MHz, and needs {needed:g}. "
        f"{advice} The logs are in {path.parent}"
    )
