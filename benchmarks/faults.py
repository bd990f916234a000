"""Kill `evolve` and `make` at random moments, and time the loading and refusal of large input."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

from harness import HWGP, QUIET, ROOT, header, row

import hwgp

MULTIPLIER, CLOCK = ROOT / "specs/multiplier.toml", ROOT / "specs/digital_clock/clock.toml"
_LOAD = """
import hwgp, sys
try: hwgp.load_spec(sys.argv[1]); print("read")
except hwgp.InputError: print("refused")
print(*[line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line])
"""


def kill_at_a_write(command, folder, random):
    """Half the kills come at any time, and half just after some file has changed."""

    def stamps():
        return (
            {entry.name: entry.inode() for entry in os.scandir(folder)} if folder.exists() else {}
        )

    with subprocess.Popen([*HWGP, *map(str, command)], **QUIET) as process:
        if random.random() < 0.5:
            time.sleep(random.uniform(0.1, 1.2))
        else:
            for _ in range(random.randint(1, 12)):
                before = stamps()
                while stamps() == before and process.poll() is None:
                    pass
        process.kill()
    return process.returncode < 0


def intact(folder, spec, size):
    """The circuit's size, once every stored file has been read and found right."""
    for path in folder.rglob("*.json"):
        json.loads(path.read_text("utf-8"))
    for path in [*folder.glob("front/*.json"), *folder.glob("circuit.json")]:
        assert spec is None or hwgp.check(path, spec).met, path
    assert all(path.read_text().endswith("endmodule\n") for path in folder.glob("*.v"))
    if size is None and not (folder / "circuit.json").exists():
        return None
    now = hwgp.load_circuit(folder).size
    assert size is None or now <= size
    return now


def kills(scratch, count):
    random, spec, killed = Random(0), hwgp.load_spec(MULTIPLIER), Counter()
    for round_ in range(count):
        name = ("evolve", "make")[round_ % 2]
        folder = scratch / f"{name}-{round_}"
        os.environ["HWGP_LIBRARY"] = str(scratch / f"library-{round_ // 10}.sqlite")
        command = [name, MULTIPLIER if name == "evolve" else CLOCK, "-o", folder]
        size = None
        for _ in range(2):
            resume = ["--resume"] * (folder / "checkpoint.json").exists()
            killed[name] += kill_at_a_write([*command, *resume, "--time", 0.6], folder, random)
            size = intact(folder, spec if name == "evolve" else None, size)
        resume = ["--resume"] * (folder / "checkpoint.json").exists()
        subprocess.run([*HWGP, *map(str, command), *resume, "--time", "0"], check=True, **QUIET)
        assert intact(folder, spec if name == "evolve" else None, size)
        if killed.total() >= count:
            break
    print(f"Killed {killed.total()} times: every file read rightly, and every run went on.")


def large_files():
    sys.path.append(str(ROOT / "tests"))
    from test_fuzz import PAST_LIMITS

    def rows(header, spell, count=1 << 20):
        return lambda: header + "".join(spell(n, n * n % 1000003) + "\n" for n in range(count))

    names = ",".join(f"i{n}" for n in range(20))
    for count in (1 << 17, 1 << 20):
        bits = count.bit_length() - 1
        header = f"a[{bits - 1}:0],,y[19:0]\n"
        yield f"decimal-{count}.csv", rows(header, "{},,{}".format, count)
    yield "binary.csv", rows("a[19:0],,y[19:0]\n", "{:020b},,{:020b}".format)
    yield "bits.csv", rows(f"{names},,y\n", lambda a, y: f"{','.join(f'{a:020b}')},,{y & 1}")
    yield "million.pla", rows(".i 20\n.o 20\n", "{:020b} {:020b}".format)
    yield from ((name, content) for name, (content, _) in PAST_LIMITS.items())


def loads(scratch):
    header("File", "MB", "Seconds to load", "Memory, MB")
    refusals = []
    for name, make in large_files():
        content, path = make(), scratch / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        start = time.perf_counter()
        outcome, kib = subprocess.check_output(
            [sys.executable, "-c", _LOAD, path], text=True
        ).split()
        seconds = time.perf_counter() - start
        if outcome == "read":
            row(name, len(content) >> 20, f"{seconds:.1f}", int(kib) >> 10)
        else:
            refusals.append((seconds, int(kib) >> 10))
        path.unlink()
    seconds, megabytes = map(max, zip(*refusals, strict=True))
    print(
        f"\n{len(refusals)} files past a limit: refused within {seconds:.1f} s and {megabytes} MB."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        kills(Path(folder), 100) if sys.argv[1:] == ["kills"] else loads(Path(folder))
