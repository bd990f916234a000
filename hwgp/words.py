"""Small pieces of English."""

from decimal import ROUND_CEILING, Context


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe(case: dict[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in case.items())


def error_text(metric: str, error: float) -> str:
    """Rounded up, so that it can be given back as a bound."""
    share = metric in ("mre", "rate")
    number = Context(6, ROUND_CEILING).create_decimal(f"{error * (100 if share else 1):.12g}")
    return f"{metric} {float(number):.12g}{'%' * share}"
