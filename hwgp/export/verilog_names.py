"""Identifiers that Verilog and SystemVerilog tools accept."""

import re

from hwgp.circuit.circuit import Circuit
from hwgp.export.names import legal_names, port_names

# IEEE 1800-2017, and the three words that Icarus adds.
_KEYWORDS = """
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic
    before begin bind bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle
    checker class clocking cmos config const constraint context continue cover covergroup
    coverpoint cross deassign default defparam design disable dist do edge else end endcase
    endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable
    endtask enum event eventually expect export extends extern final first_match for force foreach
    forever fork forkjoin function generate genvar global highz0 highz1 if iff ifnone ignore_bins
    illegal_bins implements implies import incdir include initial inout input inside instance int
    integer interconnect interface intersect join join_any join_none large let liblist library
    local localparam logic longint macromodule matches medium modport module nand negedge nettype
    new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed parameter
    pmos posedge primitive priority program property protected pull0 pull1 pulldown pullup
    pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real
    realtime ref reg reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1
    s_always s_eventually s_nexttime s_until s_until_with scalared sequence shortint shortreal
    showcancelled signed small soft solve specify specparam static string strong strong0 strong1
    struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout
    time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef
    union unique unique0 unsigned until until_with untyped use uwire var vectored virtual void wait
    wait_order wand weak weak0 weak1 while wildcard wire with within wor xnor xor
    bool wone wreal
    """.split()  # noqa: SIM905

# Verilator or Icarus refuses these as ports even when they are escaped.
_UNUSABLE = ("this", "super", "process", "mailbox", "semaphore", "#")


def portable(name: str) -> str:
    """A name, less what could not be in an identifier or in a file's name."""
    return re.sub(r"^-|[^A-Za-z0-9_+-]", "_", name)[:100]


def module_name(circuit: Circuit) -> str:
    """Verilator refuses a top module with a port of its own name, but a stand-in keeps its name."""
    if circuit.order:
        return _spellable(circuit.name)
    name, pins = portable(circuit.name), pin_names(circuit).values()
    while name in pins:
        name += "_top"
    return name


def file_stem(circuit: Circuit) -> str:
    return re.sub(r"^[-.]|[^\w.+-]", "_", module_name(circuit), flags=re.ASCII)[:200]


def pin_names(circuit: Circuit) -> dict[str, str]:
    """Each port's name before escaping: the user's own, unless no identifier can spell it."""
    return legal_names(port_names(circuit), _spellable, () if circuit.order else _UNUSABLE)


def _spellable(name: str) -> str:
    return re.sub(r"[^!-~]|`", "_", name)


def escaped(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) and name not in _KEYWORDS
    return name if plain else f"\\{name} "
