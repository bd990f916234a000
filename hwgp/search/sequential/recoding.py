"""Mutations of the state codes, each with a change to the logic that keeps it right, or nearly."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from hwgp.circuit.circuit import FIRST_INPUT, Lut
from hwgp.search.front import Genome
from hwgp.search.genome import Netlist, pack, unpack
from hwgp.search.sequential.machine_core import MachineCore
from hwgp.spec.table import union

_TRIES = 20
_NOT, _XOR = 0b01, 0b0110
_TOFFOLIS = 0b01101010, 0b10100110, 0b10011010, 0b10101001  # Pin 0, xor one entry of the others.


class Recoding:
    """A genome and its codes, while they are changed."""

    def __init__(self, core: MachineCore, genome: Genome, codes: Sequence[int]) -> None:
        self.core, self.codes = core, list(codes)
        self.luts, self.drivers = unpack(genome, core.outputs + core.bits)
        self.first_bit = FIRST_INPUT + core.inputs
        self.first_lut = self.first_bit + core.bits

    @property
    def used(self) -> list[int]:
        mask = union(self.codes)
        return [bit for bit in range(self.core.bits) if mask >> bit & 1]

    @property
    def movable(self) -> list[int]:
        return [bit for bit in self.used if bit >= len(self.core.pinned)]

    def genome(self) -> Genome:
        return pack(Netlist(self.luts, self.drivers).pruned(self.first_lut))

    def mutate(self, random: Random, lut_size: int) -> bool:
        moves = self.relocate, self.transform, self.widen, self.narrow
        chosen = random.choices(moves, (5, 3, 1, 2), k=_TRIES)
        return bool(self.movable) and any(move(random, lut_size) for move in chosen)

    def relocate(self, random: Random, lut_size: int) -> bool:
        """A state, or all that share its code, go to another. The logic needs mending."""
        state, bits = random.randrange(len(self.codes)), self.movable
        old = self.codes[state]
        new = old ^ union(1 << random.choice(bits) for _ in range(random.choice((1, 1, 2, 3))))
        swap = {old: new, new: old}
        codes = [swap.get(code, code) for code in self.codes]
        if random.random() < 0.3:
            alone = [new if index == state else code for index, code in enumerate(self.codes)]
            codes = alone if self.core.allows(alone) else codes
        self.codes = codes
        return True

    def transform(self, random: Random, lut_size: int) -> bool:
        """A bit is inverted in some codes. That undoes itself, so one LUT does it on each side."""
        bit = random.choice(self.movable)
        others = [other for other in self.used if other != bit]
        controls = random.sample(
            others, min(len(others), lut_size - 1, random.choice((0, 1, 1, 2, 2, 2)))
        )
        table = [_NOT, _XOR, random.choice(_TOFFOLIS)][len(controls)]
        function = Lut((bit, *controls), table)
        self.write(bit, function)
        self.read(bit, function)
        return True

    def widen(self, random: Random, lut_size: int) -> bool:
        """A LUT that reads only the state becomes a register, and is worked out a cycle earlier."""
        free = [bit for bit in range(len(self.core.pinned), self.core.bits) if bit not in self.used]
        state = {self.first_bit + bit for bit in self.used}
        options = [s for s, lut in enumerate(self.luts, self.first_lut) if {*lut.fanin} <= state]
        if not free or not options:
            return False
        signal = random.choice(options)
        fanin, table = self.luts[signal - self.first_lut]
        self.write(free[0], Lut(tuple(source - self.first_bit for source in fanin), table))
        self.rename({signal: self.first_bit + free[0]})
        return True

    def narrow(self, random: Random, lut_size: int) -> bool:
        """A register that follows from a few others becomes a LUT of them."""
        bit = random.choice(self.movable)
        others = [other for other in self.used if other != bit]
        groups = list(combinations(others, min(len(others), lut_size)))
        for group in random.sample(groups, min(len(groups), _TRIES)):
            said = {(_entry(code, group), code >> bit & 1) for code in self.codes}
            if len(said) == len(dict(said)):
                self.read(bit, Lut(group, sum(value << entry for entry, value in said)))
                self.clear(1 << bit)
                return True
        return False

    def write(self, bit: int, function: Lut) -> None:
        """The bit becomes a function of bits, in the codes and in the next state."""
        self.codes = [
            code & ~(1 << bit) | (function.table >> _entry(code, function.fanin) & 1) << bit
            for code in self.codes
        ]
        after = self.drivers[self.core.outputs :]
        self.luts.append(
            _without_zero([after[source] for source in function.fanin], function.table)
        )
        self.drivers[self.core.outputs + bit] = self.first_lut + len(self.luts) - 1

    def read(self, bit: int, function: Lut) -> None:
        """What read the bit now reads a function of bits."""
        later = range(self.first_lut, self.first_lut + len(self.luts))
        self.rename({self.first_bit + bit: self.first_lut} | {s: s + 1 for s in later})
        self.luts.insert(0, Lut(tuple(self.first_bit + b for b in function.fanin), function.table))

    def rename(self, names: dict[int, int]) -> None:
        self.luts = [
            Lut(tuple(names.get(s, s) for s in fanin), table) for fanin, table in self.luts
        ]
        self.drivers = [names.get(driver, driver) for driver in self.drivers]

    def clear(self, bits: int) -> None:
        self.codes = [code & ~bits for code in self.codes]
        for bit in range(self.core.bits):
            if bits >> bit & 1:
                self.drivers[self.core.outputs + bit] = 0

    def dead_bits(self) -> int:
        """Those in use that no output depends on."""
        live: set[int] = set()
        waiting = self.drivers[: self.core.outputs]
        waiting += range(self.first_bit, self.first_bit + len(self.core.pinned))
        while waiting:
            if (signal := waiting.pop()) >= self.first_bit and signal not in live:
                live.add(signal)
                if signal >= self.first_lut:
                    waiting += self.luts[signal - self.first_lut].fanin
                else:
                    waiting.append(self.drivers[self.core.outputs + signal - self.first_bit])
        return sum(1 << bit for bit in self.used if self.first_bit + bit not in live)


def _entry(code: int, bits: Sequence[int]) -> int:
    return sum((code >> bit & 1) << pin for pin, bit in enumerate(bits))


def _without_zero(fanin: list[int], table: int) -> Lut:
    """A kernel takes signal 0 for an unused pin, so a LUT reads it as the inverse of signal 1."""
    flips = sum((not source) << pin for pin, source in enumerate(fanin))
    inverted = sum((table >> (entry ^ flips) & 1) << entry for entry in range(1 << len(fanin)))
    return Lut(tuple(max(source, 1) for source in fanin), inverted)
