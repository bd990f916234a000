"""What `make` reports of a system."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.files import Document
from hwgp.system.voting import Poll
from hwgp.verify.verdict import Verdict


class PartSummary(NamedTuple):
    path: str
    """Of its first instance."""
    name: str
    origin: str
    """"evolved", "library", "fixed", or "not met"."""
    luts: int | None = None
    registers: int | None = None
    depth: int | None = None
    evidence: str | None = None


@dataclass(frozen=True)
class Made:
    name: str
    parts: tuple[PartSummary, ...]
    circuit: Circuit | None = None
    """The whole, flat. None if a part is not met."""
    verilog: str = field(default="", repr=False)
    """With a module for each part."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    """Of each composition that has a spec, by its path."""
    polls: dict[str, Poll] = field(default_factory=dict)
    folder: Path | None = None

    @property
    def met(self) -> bool:
        return self.circuit is not None and all(self.verdicts.values())

    def __bool__(self) -> bool:
        return self.met

    def summary(self) -> Document:
        """The content of `result.json`."""
        circuit, own = self.circuit, self.verdicts.get(self.name)
        alone = [part.evidence for part in self.parts if part.path == self.name]
        return {
            "name": self.name,
            "met": self.met,
            "evidence": own.evidence if own is not None else [*alone, "its parts only"][0],
            "luts": circuit and circuit.size,
            "registers": circuit and len(circuit.registers),
            "depth": circuit and circuit.depth,
            "settle": circuit and circuit.timing and circuit.timing.settle,
            "parts": [part._asdict() for part in self.parts],
            "checks": [{"path": path, **one.summary()} for path, one in self.verdicts.items()],
            "votes": [
                {"path": path, **one._asdict(), "closest": [d._asdict() for d in one.closest]}
                for path, one in self.polls.items()
            ],
        }
