"""The formats that a circuit can be exported to."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from hwgp.errors import InputError

if TYPE_CHECKING:
    from hwgp.circuit.circuit import Circuit

# Named, not imported: Amaranth takes longer to load than the other formats take to write.
FORMATS = {
    "verilog": "hwgp.export.verilog:to_verilog",
    "blif": "hwgp.export.blif:to_blif",
    "rtlil": "hwgp.hardware.rtlil:to_rtlil",
    "vector": "hwgp.circuit.vector_file:to_vector",
    "words": "hwgp.circuit.vector_file:to_words",
}


def to_text(circuit: "Circuit", to: str = "verilog") -> str:
    """The circuit as the text of a file in one of `FORMATS`."""
    if to not in FORMATS:
        raise InputError(f"there is no format {to!r}. The formats are {', '.join(FORMATS)}.")
    text: str = resolve_name(FORMATS[to])(circuit)
    return text
