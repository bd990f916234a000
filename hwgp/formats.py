"""The formats that a circuit can be exported to."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from hwgp.errors import InputError

if TYPE_CHECKING:
    from hwgp.circuit.circuit import Circuit
    from hwgp.spec.kinds import Spec

# Named, not imported: Amaranth takes longer to load than the other formats take to write.
FORMATS = {
    "verilog": "hwgp.export.verilog:to_verilog",
    "vhdl": "hwgp.export.vhdl:to_vhdl",
    "ice40": "hwgp.export.primitives:to_ice40",
    "ecp5": "hwgp.export.primitives:to_ecp5",
    "testbench": "hwgp.verify.testbench:to_testbench",
    "svg": "hwgp.export.schematic:to_svg",
    "blif": "hwgp.export.blif:to_blif",
    "rtlil": "hwgp.hardware.rtlil:to_rtlil",
    "vector": "hwgp.circuit.vector_file:to_vector",
    "words": "hwgp.circuit.vector_file:to_words",
}


def to_text(circuit: "Circuit", to: str = "verilog", *, spec: "Spec | None" = None) -> str:
    """The circuit as the text of a file in one of `FORMATS`.

    A test bench checks against `spec`, or else against the circuit as it is now.
    """
    if to not in FORMATS:
        raise InputError(f"there is no format {to!r}. The formats are {', '.join(FORMATS)}.")
    if spec and to != "testbench":
        raise InputError("only a test bench takes a spec.")
    text: str = resolve_name(FORMATS[to])(circuit, *filter(None, [spec]))
    return text
