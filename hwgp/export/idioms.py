"""What an equation is, in an engineer's words."""

from collections.abc import Iterator, Mapping

from hwgp.export.expression import Expression, Operation, inverse


def idiom(node: Expression, register: int | None) -> str:
    """`register` is the signal whose next value the expression gives, if any."""
    match node:
        case Operation("~", (operand,)) if operand == register:
            return "toggle, every cycle"
        case Operation("^", operands) if register and {register, inverse(register)} & {*operands}:
            return "toggle"
        case Operation("?", (_, high, low)):
            return "load-enable register" if register in (high, low) else "multiplexer"
    return ""


def shift_chains(
    next_values: Mapping[int, Expression],
) -> Iterator[tuple[list[int], Expression | None]]:
    """Runs of registers that each take the one before, always or under one condition."""
    links: dict[Expression | None, dict[int, int]] = {}
    for register, node in next_values.items():
        match node:
            case int(source):
                condition = None
            case Operation("?", (select, int(source), low)) if low == register:
                condition = select
            case Operation("?", (select, high, int(source))) if high == register:
                condition = inverse(select)
            case _:
                continue
        if source != register:
            links.setdefault(condition, {}).setdefault(source, register)
    for condition, after in links.items():
        # Heads first, so that only a ring begins at an arbitrary place.
        for head in sorted(after, key=set(after.values()).__contains__):
            chain = [head]
            while chain[-1] in after:
                chain.append(after.pop(chain[-1]))
            if len(chain) > 2:
                yield chain, condition
