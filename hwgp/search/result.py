"""What a run reports, as it goes and when it ends."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from hwgp.circuit.circuit import Circuit
from hwgp.files import Document
from hwgp.search.settings import Settings
from hwgp.search.state import Event, Improvement
from hwgp.verify.verdict import HeldBack, Verdict

Phase: TypeAlias = Literal["compiling", "learning", "searching", "checking"]


class Progress(NamedTuple):
    phase: Phase
    seconds: float
    epochs: int
    moves: int
    history: tuple[Improvement, ...]
    """Its last entry, if it has one, is the best circuit so far."""
    cellular: bool


@dataclass(frozen=True)
class Result:
    circuit: Circuit
    """The smallest that meets the spec and the limits or, if `met` is false, the closest."""
    front: tuple[Circuit, ...]
    """The smallest circuit found for each depth, shallowest first. All are checked."""
    verdict: Verdict
    amaranth_rows: int
    """The rows that were also run in Amaranth's simulator."""
    settings: Settings
    epochs: int
    moves: int
    generations: int | None
    """Of the thesis's algorithm."""
    search_seconds: float
    history: tuple[Improvement, ...]
    events: tuple[Event, ...]
    folder: Path | None
    interrupted: bool
    held_back: HeldBack | None = None
    accelerator: str | None = None

    @property
    def met(self) -> bool:
        return self.verdict.met and self.settings.allows(self.circuit)

    def __bool__(self) -> bool:
        return self.met

    def summary(self) -> Document:
        """The content of `result.json`."""
        circuit, settings = self.circuit, self.settings
        return {
            "name": circuit.name,
            **self.verdict.summary(),
            "met": self.met,
            "held_back": self.held_back
            and {k: v._asdict() for k, v in self.held_back._asdict().items()},
            "amaranth_rows": self.amaranth_rows,
            "luts": circuit.size,
            "registers": len(circuit.registers),
            "depth": circuit.depth,
            "front": [{"depth": other.depth, "luts": other.size} for other in self.front],
            "seed": settings.seed,
            "islands": settings.islands,
            "epochs": self.epochs,
            "lut_size": settings.lut_size,
            "max_depth": settings.max_depth,
            "fabric": settings.fabric,
            "method": settings.method,
            "accelerator": self.accelerator,
            "timing": settings.timing and asdict(settings.timing),
            "cells": settings.cells,
            "recover": settings.recover,
            "codes": {name: f"{code:0{len(circuit.registers)}b}" for name, code in circuit.states},
            "generations": self.generations,
            "moves": self.moves,
            "search_seconds": round(self.search_seconds, 4),
            "interrupted": self.interrupted,
        }


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` is its best so far, if it had one; `folder` can resume it."""

    def __init__(self, result: Result | None, folder: Path | None) -> None:
        super().__init__()
        self.result, self.folder = result, folder
