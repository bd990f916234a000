"""Shortening a long path by the select transform, as a carry-select adder does.

A LUT that waits for a late signal is computed twice, once for each value of that signal, and the
signal chooses between them. That takes many new LUTs at once, so no move of the walk can do it.
"""

from dataclasses import replace
from random import Random

from hwgp.circuit.builder import AND, MUX, OR, tidy
from hwgp.circuit.circuit import Circuit, Lut

_TRIES = 8
_AND_NOT = 0b0100  # Of (inverted, plain).


def shortcut(circuit: Circuit, lut_size: int, random: Random) -> Circuit | None:
    """The circuit with some LUT of a longest path at a lower level, if a few tries find how."""
    path = _longest_path(circuit, random)
    choice_levels = 1 if lut_size > 2 else 2
    options = []
    for _ in range(_TRIES if len(path) > 2 else 0):
        late, waiting = sorted(random.sample(path, 2))
        between, level = _without(circuit, late, waiting)
        gain = circuit.levels[waiting] - max(level, circuit.levels[late]) - choice_levels
        if gain > 0:
            options.append((gain / (len(between) + 2), late, between))
    if not options:
        return None
    _, late, between = max(options)
    return tidy(_select(circuit, late, between, lut_size), lut_size)


def _longest_path(circuit: Circuit, random: Random) -> list[int]:
    path: list[int] = []
    choices = circuit.drivers
    for level in range(circuit.depth, 0, -1):
        path.append(random.choice([s for s in choices if circuit.levels[s] == level]))
        choices = circuit.luts[path[-1] - circuit.first_lut].fanin
    return path


def _without(circuit: Circuit, late: int, waiting: int) -> tuple[list[int], int]:
    """The LUTs from after `late` up to `waiting`, and its level if `late` were constant."""
    levels = {late: 0}
    for signal in range(late + 1, waiting + 1):
        fanin = circuit.luts[signal - circuit.first_lut].fanin
        if not levels.keys().isdisjoint(fanin):
            levels[signal] = 1 + max(levels.get(s, circuit.levels[s]) for s in fanin)
    needed = {waiting}
    for signal in reversed(levels):
        if signal in needed:
            needed.update(circuit.luts[signal - circuit.first_lut].fanin)
    return [signal for signal in levels if signal in needed and signal != late], levels[waiting]


def _select(circuit: Circuit, late: int, between: list[int], lut_size: int) -> Circuit:
    first, waiting = circuit.first_lut, between[-1]
    luts = list(circuit.luts[: waiting - first])

    def add(table: int, *fanin: int) -> int:
        luts.append(Lut(fanin, table))
        return first + len(luts) - 1

    def copy(signals: range | list[int], names: dict[int, int]) -> dict[int, int]:
        for signal in signals:
            fanin, table = circuit.luts[signal - first]
            names[signal] = add(table, *(names.get(source, source) for source in fanin))
        return names

    low, high = (copy(between, {late: value})[waiting] for value in (0, 1))
    if lut_size > 2:
        chosen = add(MUX, late, high, low)
    else:
        chosen = add(OR, add(AND, late, high), add(_AND_NOT, late, low))
    names = copy(range(waiting + 1, first + circuit.size), {waiting: chosen})
    return replace(
        circuit, luts=tuple(luts), drivers=tuple(names.get(s, s) for s in circuit.drivers)
    )
