"""Building circuits with nothing redundant in them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

from hwgp.circuit.circuit import FIRST_INPUT, MAX_LUT_SIZE, Circuit, Lut, Register

Literal: TypeAlias = int  # Twice a signal, plus one if it is inverted.

FALSE, TRUE = 0, 1
AND, OR, XOR, XOR3, MAJORITY = 0b1000, 0b1110, 0b0110, 0b10010110, 0b11101000
WIRE = 0b10
MUX = 0b11011000  # Of (select, if high, if low).


def literals(signals: Iterable[int]) -> list[Literal]:
    return [signal if signal < FIRST_INPUT else 2 * signal for signal in signals]


class Builder:
    """Collects LUTs, folding constants, wires and inverters, and sharing equal LUTs.

    Each LUT is kept with the value 0 when all its fanins are 0, so a function and its inverse
    share one.
    """

    def __init__(self, first_lut: int, lut_size: int = MAX_LUT_SIZE) -> None:
        self._first_lut, self._lut_size = first_lut, lut_size
        self._signals: dict[Lut, int] = {}

    def lut(self, table: int, *pins: Literal) -> Literal:
        """The literal for a function of `pins`, split over several LUTs if it has too many."""
        signals = sorted({0, *(pin >> 1 for pin in pins)})
        pattern = tuple(2 * signals.index(pin >> 1) + (pin & 1) for pin in pins)
        needed, table, inverted = _normalise(table, pattern)
        fanin = tuple(signals[index] for index in needed)
        if len(fanin) < 2:
            return 2 * sum(fanin) + inverted
        if len(fanin) > self._lut_size:
            return self._split(table, *(2 * signal for signal in fanin)) ^ inverted
        fresh = self._first_lut + len(self._signals)
        return 2 * self._signals.setdefault(Lut(fanin, table), fresh) + inverted

    def _split(self, table: int, select: Literal, *rest: Literal) -> Literal:
        low_table, high_table = (_cofactor(table, len(rest), value) for value in (0, 1))
        low = self.lut(low_table, *rest)
        if self._lut_size > 2:
            return self.lut(MUX, select, self.lut(high_table, *rest), low)
        change = self.lut(low_table ^ high_table, *rest)
        return self.lut(XOR, low, self.lut(AND, select, change))

    def copy(self, circuit: Circuit, sources: Iterable[Literal]) -> list[Literal]:
        """The literal of each of a circuit's signals, given those of its inputs and registers."""
        signals = [FALSE, TRUE, *sources]
        for fanin, table in circuit.luts:
            signals.append(self.lut(table, *(signals[source] for source in fanin)))
        return signals

    def logic(self, sinks: Sequence[Literal], registers: Sequence[Register]) -> dict[str, Any]:
        """The fields of a circuit whose outputs and then whose `registers` take `sinks`."""
        luts, signals = self.finish(sinks)
        outputs = len(sinks) - len(registers)
        fed = zip(registers, signals[outputs:], strict=True)
        return {
            "luts": luts,
            "drivers": signals[:outputs],
            "registers": tuple(register._replace(source=source) for register, source in fed),
        }

    def finish(self, sinks: Sequence[Literal]) -> tuple[tuple[Lut, ...], tuple[int, ...]]:
        """The LUTs that `sinks` need, and the signal for each sink."""
        wanted = set(sinks)
        live = {literal >> 1 for literal in sinks}
        for lut, signal in reversed(self._signals.items()):
            if signal in live:
                live.update(lut.fanin)

        luts: list[Lut] = []
        placed = {2 * signal: signal for signal in range(self._first_lut)} | {TRUE: 1}

        def place(literal: Literal, pins: Sequence[Literal], table: int) -> None:
            flips = sum((pin not in placed) << index for index, pin in enumerate(pins))
            table = sum(
                ((table >> (entry ^ flips) ^ literal) & 1) << entry
                for entry in range(1 << len(pins))
            )
            luts.append(
                Lut(tuple(placed[pin if pin in placed else pin ^ 1] for pin in pins), table)
            )
            placed[literal] = self._first_lut + len(luts) - 1

        for literal in sorted(wanted - placed.keys()):
            if literal >> 1 < self._first_lut:
                place(literal, [literal ^ 1], WIRE)
        # A sink has no table to take up an inversion, so its LUT is built inverted, or both ways.
        for (fanin, table), signal in self._signals.items():
            if signal in live:
                for literal in sorted({2 * signal, 2 * signal + 1} & wanted) or [2 * signal]:
                    place(literal, [2 * source for source in fanin], table)
        return tuple(luts), tuple(placed[literal] for literal in sinks)


def tidy(circuit: Circuit, lut_size: int = MAX_LUT_SIZE) -> Circuit:
    """The same behaviour, without dead, doubled or trivial LUTs, and none wider than `lut_size`."""
    builder = Builder(circuit.first_lut, lut_size)
    signals = builder.copy(circuit, literals(range(FIRST_INPUT, circuit.first_lut)))
    sinks = [signals[signal] for signal in circuit.sinks]
    return replace(circuit, **builder.logic(sinks, circuit.registers))


@cache
def _normalise(table: int, pins: tuple[Literal, ...]) -> tuple[list[int], int, int]:
    """The signals, from 1 to 4, that matter; a table over them; and whether to invert it."""

    def value(high: int) -> int:
        entry = sum(((high >> (pin >> 1) ^ pin) & 1) << index for index, pin in enumerate(pins))
        return table >> entry & 1

    values = {high: value(high) for high in range(0, 2 << len(pins), 2)}
    needed = [
        signal
        for signal in range(1, len(pins) + 1)
        if any(values[high] != values[high ^ 1 << signal] for high in values)
    ]
    result = 0
    for entry in range(1 << len(needed)):
        high = sum((entry >> index & 1) << signal for index, signal in enumerate(needed))
        result |= (values[high] ^ values[0]) << entry
    return needed, result, values[0]


def _cofactor(table: int, other_pins: int, value: int) -> int:
    """The table over the other pins, with pin 0 held at `value`."""
    return sum((table >> 2 * entry + value & 1) << entry for entry in range(1 << other_pins))
