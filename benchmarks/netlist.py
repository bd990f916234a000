"""A reader and simulator for BLIF without latches, to judge every tool by one rule."""

from graphlib import TopologicalSorter
from typing import NamedTuple


class Cover(NamedTuple):
    fanin: list[str]
    rows: list[list[str]]

    @property
    def is_lut(self) -> bool:
        """Wires and constants are free, and an inverter is not."""
        inverts = any(row in (["0", "1"], ["1", "0"]) for row in self.rows)
        return len(self.fanin) > 1 or inverts


class Netlist:
    def __init__(self, text: str) -> None:
        self.text = text
        self.inputs: list[str] = []
        self.outputs: list[str] = []
        covers: dict[str, Cover] = {}
        rows: list[list[str]] = []
        for line in text.replace("\\\n", " ").splitlines():
            match line.partition("#")[0].split():
                case [".inputs", *names]:
                    self.inputs += names
                case [".outputs", *names]:
                    self.outputs += names
                case [".names", *fanin, name]:
                    covers[name] = Cover(fanin, rows := [])
                case [first, *_] as row if not first.startswith("."):
                    rows.append(row)
        order = TopologicalSorter({name: cover.fanin for name, cover in covers.items()})
        names, live = [name for name in order.static_order() if name in covers], {*self.outputs}
        for name in reversed(names):  # Yosys leaves wires that nothing drives or reads.
            live.update(covers[name].fanin * (name in live))
        self.covers = {name: covers[name] for name in names if name in live}
        # ABC copies a LUT that drives several outputs, and is not charged for that.
        self.luts = len({repr(cover) for cover in covers.values() if cover.is_lut})
        self.widest = max(len(cover.fanin) for cover in covers.values())

    @property
    def depth(self) -> int:
        levels = dict.fromkeys(self.inputs, 0)
        for name, cover in self.covers.items():
            levels[name] = max((levels[source] for source in cover.fanin), default=0) + cover.is_lut
        return max(levels[name] for name in self.outputs)

    def simulate(self, inputs: dict[str, int], cases: int) -> dict[str, int]:
        """Every signal's value, as an integer with a bit for each case."""
        every, planes = (1 << cases) - 1, dict(inputs)
        for name, (fanin, rows) in self.covers.items():
            covered = 0
            for row in rows:
                cube = every
                for source, symbol in zip(fanin, row[0], strict=False):
                    cube &= {"1": planes[source], "0": ~planes[source], "-": every}[symbol]
                covered |= cube
            planes[name] = covered ^ every if rows and rows[0][-1] == "0" else covered
        return planes
