"""What every TOML spec has: a name, ports, and formulas over the inputs."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import TypeVar

from hwgp.circuit.ports import Port, require_name
from hwgp.errors import InputError
from hwgp.spec import formula
from hwgp.spec.bound import Bound
from hwgp.spec.evaluation import evaluate
from hwgp.spec.ideals import bounded
from hwgp.spec.planes import Numbers, pack, planes_of
from hwgp.spec.table import MAX_INPUTS, MAX_OUTPUTS, Table, first_row, require_bits, row_values
from hwgp.toml_source import TomlSource
from hwgp.words import describe

T = TypeVar("T")

_KINDS = {str: "text in quotes", list: "a list in [ ]", dict: "a table in { }", int: "a number"}


def expect(value: object, kind: type[T], what: str) -> T:
    if not isinstance(value, kind) or isinstance(value, bool):
        raise InputError(f"{what} must be {_KINDS[kind]}, not {value!r}.")
    return value


def require_key(key: str, keys: Sequence[str], owner: str) -> None:
    if key not in keys:
        known = get_close_matches(key.lower(), keys, 1) or keys
        raise InputError(f"{key} is not a key of {owner}. Try {', '.join(known)}.")


class TomlSpec:
    port_keys: tuple[str, ...] = ()
    """Besides `width` and `signed`."""

    def __init__(
        self,
        source: TomlSource,
        keys: Sequence[str],
        owner: str,
        most_inputs: int = MAX_INPUTS,
        most_outputs: int = MAX_OUTPUTS,
    ) -> None:
        self.source, self.at = source, source.at
        self.path, self.document = source.path, source.document
        for key in self.document:
            with self.at(key):
                require_key(key, keys, owner)
        self.name = self.get("name", str, self.path.stem)
        with self.at("name"):
            require_name(self.name)
        self.inputs = self.ports("input", most_inputs)
        self.outputs = self.ports("output", most_outputs)

    def get(self, key: str, kind: type[T], default: T) -> T:
        with self.at(key):
            return expect(self.document.get(key, default), kind, key)

    def with_bound(self, table: Table) -> Table:
        if "max_error" not in self.document:
            return table
        with self.at("max_error"):
            return bounded(table, Bound.of(self.document["max_error"]))

    def ports(self, side: str, limit: int) -> tuple[Port, ...]:
        ports, total = list[Port](), 0
        for name, shape in self.get(f"{side}s", dict, {}).items():
            with self.at(f"{side}s", name):
                fields = dict(shape) if isinstance(shape, dict) else {"width": shape}
                bits = expect(fields.pop("width", None), int, f"the width of {name}")
                signed = fields.pop("signed", False)
                if fields.keys() - self.port_keys or bits < 1:
                    raise InputError(f"{name} takes a width of 1 or more, and perhaps `signed`.")
                require_bits(total := total + bits, side, limit)
                ports.append(Port(name, bits - 1, 0, signed))
        return tuple(ports)


class Rows:
    """Combinations of the inputs, on which formulas are worked out."""

    def __init__(self, inputs: Sequence[Port], stimulus: Sequence[int], count: int) -> None:
        self.inputs, self.stimulus, self.count = inputs, stimulus, count

    def describe(self, rows: int) -> str:
        return describe(row_values(self.inputs, self.stimulus, first_row(rows)))

    def where(self, condition: formula.Term) -> int:
        return pack(self.values(condition, -1) != 0)

    def values(self, term: formula.Term, needed: int) -> Numbers:
        values, undefined = evaluate(term, self.inputs, self.stimulus, self.count)
        if bad := pack(undefined) & needed:
            raise InputError(
                "this formula divides by zero or shifts by a negative number at "
                f"{self.describe(bad)}. Leave such inputs out with a condition."
            )
        return values

    def output(self, port: Port, text: str, needed: int) -> tuple[formula.Term, list[int]]:
        """A formula for `port`, and the planes of its bits."""
        term = formula.parse(text, self.inputs, None if port.signed else port.width)
        values = self.values(term, needed)
        if bad := pack((values < port.values.start) | (values >= port.values.stop)) & needed:
            raise InputError(
                f"at {self.describe(bad)}, {port.too_wide(values[first_row(bad)])} Widen the "
                "port, mask the value with &, or leave such inputs out with a condition."
            )
        return term, planes_of(values, port.width)
