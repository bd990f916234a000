"""Small systems with state, as plain Python, and random traces of them.

A system is its header, its first state, and a step from the state and the inputs to the outputs
and the next state.
"""

from random import Random


def bcd_counter(random):
    return "enable,,q[3:0]", 0, lambda q, enable: ([q], (q + enable) % 10)


def detector(random):
    return "bit,,found", 0, lambda past, bit: ([int(past == 0b1011)], (past << 1 | bit) & 15)


def mealy_detector(random):
    return "bit,,found", 0, lambda past, bit: ([int((past, bit) == (5, 1))], (past << 1 | bit) & 7)


def shifted(q, bit=0):
    return (q << 1 | (q & 0b10111000).bit_count() & 1 ^ bit) & 255


def lfsr(random):
    return "enable,,q[7:0]", 1, lambda q, enable: ([q], shifted(q) if enable else q)


def serial_lfsr(random):
    return "enable,,y", 1, lambda q, enable: ([q >> 7], shifted(q) if enable else q)


def scrambler(random):
    return "bit,,y", 1, lambda q, bit: ([q >> 7], shifted(q, bit))


def crc16(random):
    def step(crc, valid, bit):
        return [crc], (crc << 1 & 0xFFFF ^ 0x1021 * (crc >> 15 ^ bit)) if valid else crc

    return "valid,bit,,crc[15:0]", 0xFFFF, step


def majority_filter(random):
    return "bit,,y", 0, lambda past, bit: ([int(past.bit_count() > 4)], (past << 1 | bit) & 511)


def random_machine(random, states=8, inputs=1):
    letters = range(1 << inputs)
    table = [
        [([random.randrange(2)], random.randrange(states)) for _ in letters] for _ in range(states)
    ]
    for state, row in enumerate(table):  # A ring, so that every state can be reached.
        letter = random.choice(letters)
        row[letter] = row[letter][0], (state + 1) % states
    return f"x[{inputs - 1}:0],,y", 0, lambda state, x: table[state][x]


def wider_random_machine(random):
    return random_machine(random, inputs=2)


SYSTEMS = [
    bcd_counter, detector, mealy_detector, lfsr, serial_lfsr, scrambler, crc16, majority_filter,
    random_machine, wider_random_machine,
]  # fmt: skip


def traces(system, random: Random, count: int, cycles: int) -> str:
    """As CSV."""
    header, first, step = system
    names = header.split(",,")[0].split(",")
    widths = [int(name.partition("[")[2].partition(":")[0] or 0) + 1 for name in names]
    lines = [f"cycle,{header}"]
    for _ in range(count):
        state = first
        for cycle in range(cycles):
            inputs = [random.getrandbits(width) for width in widths]
            outputs, state = step(state, *inputs)
            lines.append(",".join([str(cycle), *map(hex, inputs), "", *map(hex, outputs)]))
    return "\n".join(lines) + "\n"
