"""The stored examples stay true."""

import pytest
from helpers import ROOT, SPECS

import hwgp


@pytest.mark.parametrize("spec", sorted(SPECS.glob("*.*")), ids=lambda path: path.name)
def test_each_spec_has_a_correct_circuit_and_current_exports(spec):
    folder = ROOT / "hdl" / spec.stem
    circuit = hwgp.load_circuit(folder)
    assert hwgp.check(circuit, hwgp.load_spec(spec)).met
    assert (folder / f"{spec.stem}.v").read_text() == hwgp.to_text(circuit)
    assert (folder / "equations.txt").read_text() == hwgp.explain(circuit)
