"""The serial harness, which lets a host run a circuit cycle by cycle; and its driver.

A beat is some words with the controls and inputs of one cycle. Writing its first word takes the
outputs of the beat before, and clocks that one in.
"""

from collections.abc import Iterable, Mapping
from contextlib import closing

from amaranth.hdl import Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from hwgp.circuit import file as circuit_file
from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import packed, unpacked, width
from hwgp.circuit.registers import reset_levels
from hwgp.errors import OutageError
from hwgp.files import digest
from hwgp.hardware.board.core import Core
from hwgp.hardware.board.families import Family
from hwgp.hardware.link.bridge import Bridge
from hwgp.hardware.link.host import Link, advice, open_port
from hwgp.hardware.link.protocol import DEVICE, MOST_WORDS, Kind

_CONTROLS = "restart", "pulse", "reset"
_RESTART, _PULSE, _RESET = (1 << bit for bit, _ in enumerate(_CONTROLS))


def _words_in_beat(circuit: Circuit) -> int:
    bits = max(len(_CONTROLS) + width(circuit.inputs), width(circuit.outputs))
    return 1 << ((bits - 1) // 32).bit_length()


def _fingerprint(circuit: Circuit) -> bytes:
    return bytes.fromhex(digest(circuit_file.encode(circuit)))[:24]


class Harness(wiring.Component):
    rx: In(1, init=1)
    tx: Out(1, init=1)

    def __init__(self, circuit: Circuit, divisor: int, family: Family | None = None) -> None:
        super().__init__()
        self._circuit, self._divisor, self._family = circuit, divisor, family

    def elaborate(self, platform: object) -> Module:
        m, circuit, words = Module(), self._circuit, _words_in_beat(self._circuit)
        m.submodules.bridge = bridge = Bridge(self._divisor, Kind.CIRCUIT, _fingerprint(circuit))
        m.submodules.core = core = Core(circuit, self._family)
        m.d.comb += [bridge.rx.eq(self.rx), self.tx.eq(bridge.tx)]
        bus, written, shown = bridge.bus, Signal(32 * words), Signal(32 * words)
        index, begun = bus.address[: words.bit_length() - 1], Signal()
        fields = dict.fromkeys(_CONTROLS, 1) | {"inputs": len(core.inputs)}
        layout = data.StructLayout(fields)
        beat = data.View(layout, written[: layout.size])

        m.d.comb += core.enable.eq(bus.write & (index == 0))
        m.d.sync += begun.eq(core.enable)
        with m.If(bus.write):
            m.d.sync += written.word_select(index, 32).eq(bus.w_data)
        with m.If(core.enable):
            m.d.sync += shown.eq(core.outputs)
        m.d.comb += [bus.r_data.eq(shown.word_select(index, 32)), core.inputs.eq(beat.inputs)]
        m.d.comb += core.restart.eq(begun & beat.restart)
        m.d.comb += core.reset.eq(beat.reset | begun & beat.pulse)
        return m


def run_on(
    port: str,
    circuit: Circuit,
    cases: Iterable[Iterable[Mapping[str, int]]],
    reset: bool,
    power_cycle: bool,
) -> list[list[dict[str, int]]]:
    """As `simulation.simulate`, on the board at `port`."""
    beats: list[int] = []
    spans: list[range] = []
    for case in cases:
        beats += [_RESET] * reset
        first = len(beats)
        for values in case:
            pulse, held = reset_levels(circuit.domain, values)
            inputs = packed(circuit.inputs, values) << len(_CONTROLS)
            beats.append(inputs | pulse * _PULSE | held * _RESET)
        beats[first - reset] |= _RESTART * (power_cycle or not spans)
        spans.append(range(first, len(beats)))
    with closing(Link(open_port(port), port, Kind.CIRCUIT)) as link:
        if link.details != _fingerprint(circuit):
            raise OutageError(f"the board on {port} holds another circuit. {advice(Kind.CIRCUIT)}")
        outputs = link.retried(lambda: _play(link, beats, _words_in_beat(circuit)))
    return [[unpacked(circuit.outputs, outputs[beat]) for beat in span] for span in spans]


def _play(link: Link, beats: list[int], size: int) -> list[int]:
    """The outputs in each beat."""
    words = [beat >> 32 * index & 0xFFFFFFFF for beat in [*beats, 0] for index in range(size)]
    heard = [
        word
        for start in range(0, len(words), MOST_WORDS)
        for word in link.swap(DEVICE + start % size, words[start : start + MOST_WORDS])
    ]
    return [
        sum(word << 32 * index for index, word in enumerate(heard[start : start + size]))
        for start in range(size, len(heard), size)
    ]
