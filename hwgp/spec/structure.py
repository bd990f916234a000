"""A circuit that follows a formula: ripple adders, array multipliers, restoring dividers.

It is only a place for the search to start. Values are two's complement, least significant first.
"""

from collections.abc import Mapping, Sequence
from functools import reduce

from hwgp.circuit.builder import AND, FALSE, MAJORITY, MUX, OR, TRUE, XOR, XOR3, Builder, Literal
from hwgp.circuit.circuit import FIRST_INPUT, Circuit
from hwgp.circuit.ports import Port, by_port, width
from hwgp.spec.formula import Term

_MAX_EFFORT = 20_000  # Roughly, LUTs.

Word = list[Literal]


def structure(
    name: str, inputs: tuple[Port, ...], outputs: tuple[Port, ...], formulas: Mapping[str, Term]
) -> Circuit | None:
    """None if the circuit would be too large to help, or would divide negative numbers."""
    parts = [term for formula in formulas.values() for term in formula.parts()]
    divisions = [term for term in parts if term.operator in ("//", "%")]
    if any(operand.low < 0 for term in divisions for operand in term.operands):
        return None
    if sum(map(_effort, parts)) > _MAX_EFFORT:
        return None
    first_lut = FIRST_INPUT + width(inputs)
    ports = by_port(inputs, range(2 * FIRST_INPUT, 2 * first_lut, 2))
    logic = _Arithmetic(Builder(first_lut), {port.name: bits for port, bits in ports})
    for term in parts:
        logic.add_term(term)
    sinks = [bit for port in outputs for bit in logic.word(formulas[port.name], port.width)]
    return Circuit(name, inputs, outputs, *logic.builder.finish(sinks))


def _effort(term: Term) -> int:
    widths = [operand.width for operand in term.operands]
    return 3 * widths[0] * widths[1] if term.operator in ("*", "//", "%") else sum(widths)


class _Arithmetic:
    def __init__(self, builder: Builder, ports: Mapping[str, Word]) -> None:
        self.builder, self.ports = builder, ports
        self.words: dict[Term, Word] = {}

    def word(self, term: Term, bits: int) -> Word:
        """The term's value, cut or extended to `bits`."""
        word = self.words[term]
        return (word + [word[-1] if term.low < 0 else FALSE] * bits)[:bits]

    def add_term(self, term: Term) -> None:
        self.words[term] = (self.compute(term) + [FALSE] * term.width)[: term.width]

    def compute(self, term: Term) -> Word:
        if not term.operands:
            return self.ports.get(term.name) or [term.low >> i & 1 for i in range(term.width)]
        bits = max(part.width for part in (term, *term.operands)) + 2
        a, b, *rest = (self.word(operand, bits) for operand in term.operands)
        match term.operator:
            case "if":
                return self.select(self.any(a), b, rest[0])
            case "+":
                return self.add(a, b)
            case "-":
                return self.subtract(a, b)
            case "*":
                return self.multiply(a[: term.width], b[: term.width])
            case "//" | "%":
                quotient, remainder = self.divide(*(self.words[part] for part in term.operands))
                return quotient if term.operator == "//" else remainder
            case "<<" | ">>":
                return self.shift(a, self.words[term.operands[1]], left=term.operator == "<<")
            case "<":
                return self.subtract(a, b)[-1:]
            case "==":
                return [self.any(self.bitwise(XOR, a, b)) ^ TRUE]
        return self.bitwise({"&": AND, "|": OR, "^": XOR}[term.operator], a, b)

    def bitwise(self, table: int, *words: Sequence[Literal]) -> Word:
        return [self.builder.lut(table, *bits) for bits in zip(*words, strict=True)]

    def any(self, word: Word) -> Literal:
        return reduce(lambda a, b: self.builder.lut(OR, a, b), word)

    def select(self, condition: Literal, yes: Word, no: Word) -> Word:
        return self.bitwise(MUX, [condition] * len(yes), yes, no)

    def add(self, a: Word, b: Word, carry: Literal = FALSE) -> Word:
        total = []
        for bits in zip(a, b, strict=True):
            total.append(self.builder.lut(XOR3, *bits, carry))
            carry = self.builder.lut(MAJORITY, *bits, carry)
        return total

    def subtract(self, a: Word, b: Word) -> Word:
        return self.add(a, [bit ^ TRUE for bit in b], TRUE)

    def multiply(self, a: Word, b: Word) -> Word:
        total = [FALSE] * len(a)
        for place, bit in enumerate(b):
            row = self.bitwise(AND, a, [bit] * len(a))
            total = self.add(total, ([FALSE] * place + row)[: len(a)])
        return total

    def divide(self, dividend: Word, divisor: Word) -> tuple[Word, Word]:
        quotient: Word = []
        rest = [FALSE] * len(divisor)
        for bit in reversed(dividend):
            rest = [bit, *rest, FALSE]
            difference = self.subtract(rest, [*divisor, FALSE, FALSE])
            quotient.insert(0, difference[-1] ^ TRUE)
            rest = self.select(quotient[0], difference, rest)[: len(divisor)]
        return quotient, rest

    def shift(self, word: Word, amount: Word, left: bool) -> Word:
        for place, bit in enumerate(amount):
            by = min(1 << place, len(word))
            moved = ([FALSE] * by + word)[: len(word)] if left else word[by:] + word[-1:] * by
            word = self.select(bit, moved, word)
        return word
