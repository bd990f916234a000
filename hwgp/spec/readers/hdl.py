"""Verilog and BLIF designs, which Yosys turns into gates."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from hwgp.circuit.circuit import Circuit
from hwgp.errors import InputError
from hwgp.files import Document, reading
from hwgp.spec.readers.blif import normalised_blif
from hwgp.spec.readers.netlist import Netlist
from hwgp.spec.readers.reset import with_own_reset, without_input
from hwgp.spec.readers.sources import Sources
from hwgp.spec.reference import Reference
from hwgp.spec.table import MAX_ENUMERATED_INPUTS, MAX_OUTPUTS, require_bits, require_state_bits
from hwgp.tools import YosysError, work_folder, yosys

HDL_SUFFIXES = (".v", ".sv", ".blif")

_STRIP = "delete t:$print; chformal -remove"
_FLATTEN = f"proc -norom; flatten; {_STRIP}; tribuf"
# Nothing here chooses a value for an x, or for a register that has no initial one.
_CLEAN = "opt -keepdc -nosdff -nodffe"
_GATES = f"{_CLEAN}; memory -nordff -norom; techmap; {_CLEAN}; dffunmap; opt_clean"
# The usual flow, except that it may neither recode the registers nor move them into a memory.
_MAP = "synth -flatten -noabc -nofsm -nordff; dffunmap; abc -lut {}; opt_clean"
_HOPELESS_STATE = 256  # Bits. Yosys would take long to find that fewer do not suffice.


def read_hdl(path: Path, top: str | None) -> Reference:
    if top is not None and not re.fullmatch(r"""[^\s;#"'-][^\s;#"']*""", top):
        raise InputError(f"{top!r} cannot be the name of a module.")
    sources, exdc = Sources(path), None
    if path.suffix.lower() == ".blif":
        blif = normalised_blif(path)
        sources.add("design", blif.text)
        read, top, exdc = "read_blif -sop design", top or next(iter(blif.ports)), blif.exdc
        sources.port_order = blif.ports.get(top, [])
    else:
        dialect = "-sv" if path.suffix.lower() == ".sv" else ""
        read = f"read_verilog -noblackbox {dialect} {sources.add_verilog(path)}"
    top = _survey(sources, read, top)
    load = f"{read}; hierarchy -check -top \\{top}"
    netlist = _netlist(sources, f"{load}; {_FLATTEN}; {_GATES}", top)
    circuit, free = netlist.circuit(), netlist.free()
    if exdc and top in exdc:
        sources.add("exdc", exdc[top])
        free = _netlist(sources, "read_blif -sop exdc; techmap; opt_clean", top).free_for(circuit)
    reference = with_own_reset(circuit, free)
    mapper: Callable[[int], Circuit] = partial(_mapping, sources, load, circuit, reference.circuit)
    return replace(reference, mapper=mapper)


def _run(sources: Sources, script: str, *results: str) -> list[str]:
    with work_folder() as folder:
        sources.write(folder)
        try:
            yosys(script, folder)
        except YosysError as error:
            raise sources.placed(str(error)) from None
        return [(folder / name).read_text("utf-8", "replace") for name in results]


def _netlist(sources: Sources, script: str, top: str) -> Netlist:
    (text,) = _run(sources, f"{script}; write_json netlist", "netlist")
    return Netlist(top, json.loads(text)["modules"][top], sources)


def _survey(sources: Sources, read: str, top: str | None) -> str:
    """The top module's name. A design far past the limits is refused before it becomes gates."""
    choice = f"-top \\{top}" if top else "-auto-top"
    hierarchy = f"design -load read; hierarchy -check {choice}"
    steps = (
        f"{read}; design -save read; proc -norom; write_json all",
        f"{hierarchy}; proc -norom -noopt; insbuf; tee -o notes check",
        f"{hierarchy}; {_FLATTEN}; opt_clean; memory_collect; write_json flat",
    )
    *netlists, notes = _run(sources, "; ".join(steps), "all", "flat", "notes")
    modules, flat = (json.loads(text)["modules"] for text in netlists)
    used = {cell["type"] for module in modules.values() for cell in module["cells"].values()}
    roots = [name for name in modules if name not in used]
    if not top and len(roots) != 1:
        several = f"{' and '.join(roots)} could each be the top module. Choose one with --top."
        raise InputError(several if roots else "there is no module in this file.")
    top = top or roots[0]
    Netlist(top, flat[top], sources).require_two_states()
    # Yosys only warns of this, and then lets one of the drivers win.
    if clash := re.search(r"multiple conflicting drivers for (\S+?)\.\\(\S+?):?\s", notes):
        wire = modules.get(clash[1], {}).get("netnames", {}).get(clash[2], {"attributes": {}})
        place = wire["attributes"].get("src", "")
        raise sources.error(f"{clash[2]} has more than one driver.", place)
    bits = {"input": 0, "output": 0}
    for port in flat[top]["ports"].values():
        bits[port["direction"]] += len(port["bits"])
    state = sum(map(_state_bits, flat[top]["cells"].values()))
    require_bits(bits["output"], "output", MAX_OUTPUTS)
    pins = 2 if state else 0  # The clock and the reset do not count.
    if bits["input"] > MAX_ENUMERATED_INPUTS + pins or state > _HOPELESS_STATE:
        require_state_bits(bits["input"], state)
    return top


def _state_bits(cell: Document) -> int:
    def parameter(name: str) -> int:
        return int(cell["parameters"][name], 2)

    if cell["type"] == "$mem_v2":
        return parameter("SIZE") * parameter("WIDTH") * bool(parameter("WR_PORTS"))
    return len(cell["connections"].get("Q", ()))


def _mapping(
    sources: Sources, load: str, plain: Circuit, design: Circuit, lut_size: int
) -> Circuit:
    """`plain` is the design before its reset was told from its inputs."""
    with reading(sources.path):
        script = f"{load}; proc; {_STRIP}; {_MAP.format(lut_size)}"
        mapping = _netlist(sources, script, design.name).circuit(like=plain)
    if design.inputs == plain.inputs:
        return mapping
    return without_input(mapping, design.domain, [r.reset for r in mapping.registers])
