"""An expression tree as text, in each of the languages that hwgp writes."""

from collections.abc import Sequence
from typing import NamedTuple

from hwgp.circuit.circuit import Lut
from hwgp.export.expression import Expression, Operation, expression


class Syntax(NamedTuple):
    """Templates, in which the operands are {0}, {1} and {2}. Nested operations get brackets."""

    negation: str
    conjunction: str
    disjunction: str
    xor: str
    choice: str
    majority: str
    closed: tuple[str, ...] = ()
    """The operators whose template needs no brackets around it or within it."""

    def text(self, node: Expression, names: Sequence[str], nested: bool = False) -> str:
        """`names` has every signal's, the constants' included."""
        if not isinstance(node, Operation):
            return names[node]
        operator, operands = node
        if not operands:
            return names[int(operator)]
        template = {"~": self.negation, "?": self.choice, "maj": self.majority}.get(operator)
        closed = operator in self.closed
        parts = [self.text(operand, names, nested=not closed) for operand in operands]
        if template:
            whole = template.format(*parts)
        else:
            whole = {"&": self.conjunction, "|": self.disjunction, "^": self.xor}[operator].join(
                parts
            )
        return f"({whole})" if nested and not closed and operator != "~" else whole


PLAIN = Syntax("~{0}", " & ", " | ", " ^ ", "{0} ? {1} : {2}", "maj({0}, {1}, {2})", ("maj",))
VERILOG = PLAIN._replace(majority="({0} & {1}) | ({2} & ({0} | {1}))", closed=())
VHDL = Syntax(
    "not {0}", " and ", " or ", " xor ", "({0} and {1}) or (not {0} and {2})",
    "({0} and {1}) or ({2} and ({0} or {1}))",
)  # fmt: skip
UNICODE = PLAIN._replace(negation="¬{0}", conjunction=" ∧ ", disjunction=" ∨ ", xor=" ⊕ ")  # noqa: RUF001
LATEX = Syntax(
    r"\overline{{{0}}}", r" \cdot ", " + ", r" \oplus ", r"\operatorname{{mux}}({0}, {1}, {2})",
    r"\operatorname{{maj}}({0}, {1}, {2})", ("~", "?", "maj"),
)  # fmt: skip


def render(lut: Lut, names: Sequence[str], syntax: Syntax = VERILOG) -> str:
    return syntax.text(expression(lut), names)
