"""State machines in TOML: named states, with formulas for conditions and outputs."""

from collections.abc import Iterator
from functools import cache

from hwgp.circuit.ports import Port, require_name, width
from hwgp.errors import InputError
from hwgp.files import Document, reading
from hwgp.spec import formula
from hwgp.spec.machine import Machine, State, require_states
from hwgp.spec.readers.listing import Unlisted
from hwgp.spec.readers.toml_spec import Rows, TomlSpec, expect, require_key
from hwgp.spec.readers.transitions import Transition, Transitions
from hwgp.spec.table import enumeration, require_ports, union
from hwgp.toml_source import TomlSource

_KEYS = ("name", "inputs", "outputs", "states", "reset", "defaults", "registered", "unlisted")
_FREE = "-"


class MachineReader(TomlSpec):
    def __init__(self, source: TomlSource, unlisted: Unlisted | None) -> None:
        super().__init__(source, _KEYS, "a state machine")
        with self.at("outputs"):
            require_ports(self.inputs, self.outputs, clocked=True)
        self.states = self.get("states", dict, {})
        with self.at("states"):
            require_states(width(self.inputs), len(self.states))
        reset = self.get("reset", str, next(iter(self.states)))
        self.names = sorted(self.states, key=lambda name: name != reset)
        with self.at("reset"):
            require_key(reset, self.names, "states")
        self.unlisted = self.get("unlisted", str, unlisted or "")
        with self.at("unlisted"):
            if self.unlisted not in ("", "stay", "free") or unlisted not in (None, self.unlisted):
                raise InputError('for a state machine, unlisted is either "stay" or "free".')
        self.rows = Rows(self.inputs, enumeration(self.inputs), 1 << width(self.inputs))
        self.every = (1 << self.rows.count) - 1
        self.condition = cache(lambda text: self.rows.where(formula.parse(text, self.inputs)))
        with self.at("defaults"):
            self.defaults = self.values(self.document.get("defaults", {}))

    def machine(self) -> Machine:
        states = tuple(map(self.state, self.names))
        registered = tuple(self.get("registered", list, []))
        with self.at("registered"):
            for name in registered:
                require_key(str(name), [port.name for port in self.outputs], "outputs")
            return Machine(self.name, self.inputs, self.outputs, states, registered)

    def values(self, outputs: object) -> Document:
        values = expect(outputs, dict, "outputs")
        for name in values:
            require_key(name, [port.name for port in self.outputs], "outputs")
        return values

    def state(self, name: str) -> State:
        with self.at("states", name):
            require_name(name)
            state = expect(self.states[name], dict, f"state {name}")
            for key in state:
                require_key(key, ("outputs", "next"), "a state")
            usual = self.defaults | self.values(state.get("outputs", {}))
            entries = state.get("next", [])
            entries = [{"to": entries}] if isinstance(entries, str) else entries
            lines = self.source.item_lines(
                ("states", name, "next"), len(expect(entries, list, "next"))
            )
            written = list(self.transitions(list(zip(lines, entries, strict=True)), usual))
            if rest := self.every & ~union(transition.when for transition in written):
                written.append(self.unlisted_transition(name, rest, usual))
        return Transitions(self.path, self.inputs, self.outputs, self.names).state(name, written)

    def transitions(
        self, entries: list[tuple[int, Document]], usual: Document
    ) -> Iterator[Transition]:
        """One without a condition takes the inputs that no other takes."""
        conditions: list[int | None] = []
        for line, entry in entries:
            with reading(self.path, line):
                for key in expect(entry, dict, "a transition"):
                    require_key(key, ("when", "to", "outputs"), "a transition")
                text = entry.get("when")
                conditions.append(
                    None if text is None else self.condition(expect(text, str, "when"))
                )
        rest = self.every & ~union(when or 0 for when in conditions)
        for (line, entry), when in zip(entries, conditions, strict=True):
            with reading(self.path, line):
                target = expect(entry.get("to"), str, "to, the next state,")
                if target != _FREE:
                    require_key(target, self.names, "states")
                values = usual | self.values(entry.get("outputs", {}))
                transition = self.transition(line, rest if when is None else when, target, values)
            yield transition

    def unlisted_transition(self, name: str, rest: int, usual: Document) -> Transition:
        if not self.unlisted:
            raise InputError(
                f"state {name} has no next state{' at ' * bool(self.inputs)}"
                f"{self.rows.describe(rest)}. Add a transition without `when`, or put unlisted = "
                '"stay" or "free" above the states.'
            )
        if self.unlisted == "stay":
            return self.transition(0, rest, name, usual)
        return self.transition(0, rest, _FREE, {port.name: _FREE for port in self.outputs} | usual)

    def transition(self, line: int, when: int, target: str, values: Document) -> Transition:
        sides = [side for port in self.outputs for side in self.output(port, values, when)]
        number = None if target == _FREE else self.names.index(target)
        return Transition(line, when, number, *zip(*sides, strict=True))

    def output(self, port: Port, values: Document, when: int) -> list[tuple[int, int]]:
        """For each bit, where it is 1 and where it is 0."""
        if port.name not in values:
            raise InputError(
                f'{port.name} has no value here. Give one in outputs or in defaults; "{_FREE}" is '
                "a don't-care."
            )
        value = values[port.name]
        if value == _FREE:
            return [(0, 0)] * port.width
        if isinstance(value, str):
            _, planes = self.rows.output(port, value, when)
        else:
            planes = [self.every * bit for bit in port.bits(value)]
        return [(when & plane, when & ~plane) for plane in planes]
