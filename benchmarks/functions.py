"""Write well-known functions as bare tables, with no formula for hwgp to take structure from.

python benchmarks/functions.py FOLDER
"""

import math
import sys
from collections.abc import Callable
from pathlib import Path

SEGMENTS = [0x7E, 0x30, 0x6D, 0x79, 0x33, 0x5B, 0x5F, 0x70, 0x7F, 0x7B]
WITHHELD = {10, 11, 16, 20, 22, 30, 31, 35, 38, 49, 53, 56, 57, 58, 59, 60, 64, 67, 68, 78, 80, 83}


def ascii_class(code: int) -> int:
    character = chr(code)
    classes = [code < 32, character in " _", character in "!%&*+,-./:;<=>^|~"]
    classes += [character.isdigit(), character.isupper(), character.islower()]
    return sum(member << bit for bit, member in enumerate(classes))


# Inputs, outputs, and the function, which gives None where the outputs are free.
FUNCTIONS: dict[str, tuple[int, int, Callable[[int], int | None]]] = {
    "adder_4": (8, 5, lambda x: (x >> 4) + (x & 15)),
    "adder_8": (16, 9, lambda x: (x >> 8) + (x & 255)),
    "ascii_classes": (7, 6, ascii_class),
    "binary_to_bcd": (7, 9, lambda x: int(str(x), 16)),
    "decoder": (3, 8, lambda x: 1 << x),
    "multiplier_3": (6, 6, lambda x: (x >> 3) * (x & 7)),
    "multiplier_4": (8, 8, lambda x: (x >> 4) * (x & 15)),
    "multiplier_5": (10, 10, lambda x: (x >> 5) * (x & 31)),
    "multiplier_6": (12, 12, lambda x: (x >> 6) * (x & 63)),
    "seven_segment": (4, 7, lambda x: SEGMENTS[x] if x < 10 else None),
    "square": (5, 10, lambda x: x * x),
    "square_root": (8, 4, math.isqrt),
    "three_to_six_set": (9, 1, lambda x: 3 <= x.bit_count() <= 6),
    "times_three": (7, 8, lambda x: 3 * x if x <= 85 and x not in WITHHELD else None),
}


def write(name: str, folder: Path) -> Path:
    inputs, outputs, function = FUNCTIONS[name]
    values = ((x, function(x)) for x in range(1 << inputs))
    rows = "".join(f"{x:0{inputs}b} {y:0{outputs}b}\n" for x, y in values if y is not None)
    path = folder / f"{name}.pla"
    path.write_text(f".i {inputs}\n.o {outputs}\n.type fr\n{rows}.e\n")
    return path


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for function_name in FUNCTIONS:
        write(function_name, Path(sys.argv[1]))
