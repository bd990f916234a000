from dataclasses import replace
from random import Random

import pytest
from helpers import ROOT, SPECS, flips, naive_outputs, random_table

import hwgp
from hwgp import Circuit, InputError, Port
from hwgp.verify import amaranth


def test_both_checks_catch_exactly_the_flips_that_matter():
    circuit = hwgp.load_circuit(ROOT / "hdl/seven_segment")
    spec = hwgp.load_spec(SPECS / "seven_segment.csv")
    outcomes = set()
    for flipped in flips(circuit):
        cases = [{"digit": digit} for digit in range(10)]
        wrong = [c for c in cases if naive_outputs(flipped, c) != naive_outputs(circuit, c)]
        verdict = hwgp.check(flipped, spec)
        assert verdict.wrong_rows == len(wrong)
        assert verdict.met or verdict.failure.inputs == wrong[0]
        assert amaranth.second_opinion(flipped, spec, hurried=False)[1] == verdict.failure
        outcomes.add(verdict.met)
    assert outcomes == {True, False}


def test_a_failure_shows_free_bits(read):
    spec = read("t.csv", "a,,y[1:0]\n0,,x0\n1,,x0\n")
    verdict = hwgp.check(Circuit("t", spec.inputs, spec.outputs, (), (2, 1)), spec)
    assert str(verdict.failure) == "at a = 1, y is 0b11 but should be 0bx0"
    assert not verdict


def test_hidden_rows_are_scored_and_do_not_decide(read):
    spec = read("t.toml", 'inputs.a = 2\noutputs.y = 1\nformula.y = "a == 1"\nholdout = "a > 1"')
    verdict = hwgp.check(Circuit("t", spec.inputs, spec.outputs, (), (2,)), spec)
    assert (verdict.met, verdict.rows, verdict.holdout) == (True, 2, (1, 2))
    assert verdict.evidence == "the listed examples only"


def test_ports_must_match():
    circuit = Circuit("t", (Port("x", 1),), (Port("y"),), (), (2,))
    with pytest.raises(InputError, match=r"inputs are x\[1:0\], but the spec's are x\[2:0\]"):
        hwgp.check(circuit, random_table(Random(0), 3, 1))
    with pytest.raises(InputError, match=r"inputs are x\[0:1\]"):
        hwgp.check(replace(circuit, inputs=(Port("x", 0, 1),)), random_table(Random(0), 2, 1))
