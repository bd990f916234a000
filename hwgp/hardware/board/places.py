"""Which button, LED or header pin each bit of a circuit's ports goes to."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from hwgp.circuit.circuit import Circuit
from hwgp.circuit.ports import Port
from hwgp.errors import InputError
from hwgp.words import count

NOWHERE = "none"
_FITTINGS = {"button": "input", "switch": "input", "led": "output"}


class Place(NamedTuple):
    name: str
    pin: str
    """Of the chip."""
    role: str | None = None
    """A header pin has none, and takes an input or an output."""
    resource: tuple[str, int] | None = None


class Wire(NamedTuple):
    bit: str
    role: str
    place: Place | None


def places_of(platform: Any) -> dict[str, Place]:
    headers = dict(chain.from_iterable(platform.connectors.values()))
    places = [
        Place(f"{name}{number}", headers.get(pin, pin), _FITTINGS[name], (name, number))
        for (name, number), resource in platform.resources.items()
        if name in _FITTINGS
        for pin in resource.ios[0].names
    ]
    places += [
        Place(f"{name}{number}.{label}", pin)
        for (name, number), connector in platform.connectors.items()
        for label, pin in connector.mapping.items()
    ]
    return {place.name: place for place in places}


def reset_port(circuit: Circuit) -> list[Port]:
    used = any(register.reset is not None for register in circuit.registers)
    return [Port(str(circuit.domain.reset))] * used


def wire_up(
    circuit: Circuit, places: Mapping[str, Place], wishes: Mapping[str, str], shared: Sequence[str]
) -> list[Wire]:
    """The reset, the inputs and the outputs. A wish names a port or a bit, and its places."""
    ports = dict.fromkeys([*reset_port(circuit), *circuit.inputs], "input")
    ports |= dict.fromkeys(circuit.outputs, "output")
    roles = {bit: role for port, role in ports.items() for bit in port.bit_names()}
    chosen: dict[str, Place | None] = {}
    users: dict[str, str] = {}
    for bit, name in _wished(list(ports), wishes):
        if bit in chosen:
            raise InputError(f"--pin places {bit} twice.")
        chosen[bit] = place = None if name == NOWHERE else _place(places, name, bit, roles[bit])
        use = f"{bit} on {name}"
        if place and users.setdefault(place.pin, use) != use:
            raise InputError(
                f"{users[place.pin]} and {use} would share the chip's pin {place.pin}. Move one."
            )

    fitted = {place.pin for place in places.values() if place.role}
    headers = [p for p in places.values() if p.pin not in fitted and p.name not in shared]
    for port, role in ports.items():
        bits = [bit for bit in port.bit_names() if bit not in chosen]
        fittings, spare = (
            [place for place in pool if place.pin not in users and place.role in (role, None)]
            for pool in ([p for p in places.values() if p.role], headers)
        )
        free = fittings if len(bits) <= len(fittings) else spare + fittings
        if len(bits) > len(free):
            raise InputError(
                f"{port.name} needs {count(len(bits), 'pin')}, and this board has {len(free)} "
                f"left. Pass --serial, or leave a port out with --pin NAME={NOWHERE}."
            )
        for bit, place in zip(bits, free, strict=False):
            chosen[bit], users[place.pin] = place, bit
    return [Wire(bit, role, chosen[bit]) for bit, role in roles.items()]


def _wished(ports: Sequence[Port], wishes: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    bits_of = {bit: [bit] for port in ports for bit in port.bit_names()}
    bits_of |= {port.name: port.bit_names() for port in ports}
    for name, text in wishes.items():
        if name not in bits_of:
            known = ", ".join(map(str, ports))
            raise InputError(f"--pin names {name!r}, but the ports to place are {known}.")
        bits, targets = bits_of[name], [part.strip().lower() for part in text.split(",")]
        if targets == [NOWHERE]:
            targets *= len(bits)
        if len(targets) != len(bits):
            raise InputError(
                f"{name} has {count(len(bits), 'bit')}, and --pin gives it "
                f"{count(len(targets), 'place')}. List one for each bit, the lowest first."
            )
        yield from zip(bits, targets, strict=True)


def _place(places: Mapping[str, Place], name: str, bit: str, role: str) -> Place:
    usable = [place.name for place in places.values() if place.role in (role, None)]
    if name not in usable:
        raise InputError(
            f"{bit} cannot go to {name!r}. An {role} takes {NOWHERE}, {', '.join(usable)}."
        )
    return places[name]
