"""The choices of the genetic method, which a spec's `[genetic]` table may set."""

from dataclasses import dataclass, fields
from typing import Any

from hwgp.errors import InputError

SELECTIONS = ("tournament", "rank", "roulette", "truncation", "ring", "thesis")
CROSSOVERS = ("one-point", "multi-point", "uniform", "cone")
MUTATIONS = ("node", "cone", "hoist", "shrink", "permutation")
STRATEGIES = "BCDEFG"
MAX_POPULATION = 10_000


@dataclass(frozen=True)
class Scheme:
    """With the selection "thesis", a generation is GenAlg's, and only `population` also counts."""

    population: int = 1
    selection: str = "tournament"
    crossover: str = "cone"
    crossover_rate: float = 0.0
    mutations: tuple[str, ...] = ("node",)
    strength: tuple[int, int] = (1, 1)
    """Bounds on the live cells that a child has mutated. Between them it is a gene, and adapts."""
    feedback: float | None = None
    """How often a new link or table may close a loop. By default never for a table, else always."""
    editing: int = 0
    """Every so many children, one has its wires and inverters bypassed. 0 is never."""
    encapsulation: bool = False
    decimation: int = 1
    """The first population is the best of this many times as many vectors."""
    strategies: str = STRATEGIES

    def __post_init__(self) -> None:
        def whole(value: object, low: int, high: int) -> bool:
            return type(value) is int and low <= value <= high

        def share(value: object) -> bool:
            return isinstance(value, int | float) and 0 <= value <= 1

        def sequence(value: object) -> tuple[Any, ...]:
            return tuple(value) if isinstance(value, list | tuple) else ()

        mutations, strength = sequence(self.mutations), sequence(self.strength)
        rules = {
            "population": (whole(self.population, 1, MAX_POPULATION), f"1 to {MAX_POPULATION:,}"),
            "selection": (self.selection in SELECTIONS, "one of " + ", ".join(SELECTIONS)),
            "crossover": (self.crossover in CROSSOVERS, "one of " + ", ".join(CROSSOVERS)),
            "crossover_rate": (share(self.crossover_rate), "0 to 1"),
            "mutations": (
                0 < len(mutations) <= 16 and all(name in MUTATIONS for name in mutations),
                "a list of " + ", ".join(MUTATIONS),
            ),
            "strength": (
                len(strength) == 2
                and whole(strength[0], 1, 64)
                and whole(strength[1], strength[0], 64),
                "[least, most], from 1 to 64",
            ),
            "feedback": (self.feedback is None or share(self.feedback), "0 to 1"),
            "editing": (whole(self.editing, 0, 1 << 30), "a whole number"),
            "encapsulation": (type(self.encapsulation) is bool, "true or false"),
            "decimation": (whole(self.decimation, 1, 100), "1 to 100"),
            "strategies": (
                isinstance(self.strategies, str) and set(self.strategies) <= set(STRATEGIES),
                f"letters from {STRATEGIES}",
            ),
        }
        for name, (holds, allowed) in rules.items():
            if not holds:
                raise InputError(f"{name} must be {allowed}, not {getattr(self, name)!r}.")
        object.__setattr__(self, "mutations", mutations)
        object.__setattr__(self, "strength", strength)

    @classmethod
    def from_choices(cls, choices: dict[str, Any]) -> "Scheme":
        names = [field.name for field in fields(cls)]
        for name in choices.keys() - names:
            raise InputError(f"{name} is not a choice of the genetic method: {', '.join(names)}.")
        return cls(**choices)


THESIS = Scheme(population=1000, selection="thesis", feedback=1.0, strategies="")
PAINTER = Scheme(population=100, selection="truncation", strength=(1, 8), strategies="")
