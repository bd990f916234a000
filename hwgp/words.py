"""Small pieces of English."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe(case: dict[str, int]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in case.items())
