"""Measure docs/benchmarks.md afresh, in about an hour and a half on two cores.

    python benchmarks/page.py DATA [SECTION...] --abc PATH

The page has the prose. Each section's output replaces what stands between its two comments.
"""

import platform
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import functions
import llvmlite.binding
import numba
from harness import ROOT, parser, program
from records import RECORDS

import hwgp
from hwgp.search.settings import cores

_PAGE = ROOT / "docs/benchmarks.md"
_MACHINES = "lion9", "train11", "bbtas", "dk27", "dk17", "beecount", "bbara", "dk14"
_DESIGNS = "ctrl", "int2float", "cavlc", "s27", "s298", "s386"


def sections(data: Path, abc: Path) -> dict[str, list[object]]:
    def files(folder: str, suffix: str, names: object) -> list[Path]:
        return [data / folder / f"{name}.{suffix}" for name in names]

    iwls, peer = data / "iwls", ["--abc", abc]
    named = [name for name in functions.FUNCTIONS if name != "multiplier_6"]
    return {
        "iwls": ["compare.py", *files("iwls", "truth", RECORDS), *peer],
        "functions": ["compare.py", *named, iwls / "ex08.truth", *peer],
        "contest": ["records.py", "contest", iwls],
        "kept": ["records.py", "kept", iwls, *peer],
        "structure": ["records.py", "structure", iwls],
        "machines": ["sequential.py", "machines", *files("kiss2", "kiss2", _MACHINES), *peer],
        "designs": ["sequential.py", "designs", *files("blif", "blif", _DESIGNS)],
        "large": ["large.py", *peer],
        "ice40": ["trust.py", "ice40"],
        "kernels": ["kernels.py", iwls],
        "starts": ["waits.py", "starts"],
        "commands": ["waits.py", "commands"],
        "loads": ["faults.py"],
        "kills": ["faults.py", "kills"],
    }


def machine(abc: Path) -> str:
    name = platform.processor() or platform.machine()
    with suppress(OSError, TypeError):
        name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    banner = subprocess.check_output([abc, "-q", "version"], text=True).strip()
    return (
        f"{name} (`{llvmlite.binding.get_host_cpu_name()}`), {cores()} cores; "
        f"hwgp {hwgp.__version__}, Python {platform.python_version()}, numba {numba.__version__};\n"
        f"{banner}."
    )


def fill(section: str, text: str) -> None:
    before, opening, rest = _PAGE.read_text("utf-8").partition(f"<!-- {section} -->")
    _, closing, after = rest.partition("<!-- end -->")
    assert closing, f"the page has no section {section}"
    _PAGE.write_text(f"{before}{opening}\n{text.strip()}\n{closing}{after}", "utf-8")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("sections", nargs="*")
    arguments.add_argument("--abc", type=program, default="yosys-abc")
    options = arguments.parse_args()
    commands = sections(options.data.absolute(), options.abc)
    if options.sections and not commands.keys() >= {*options.sections}:
        arguments.error(f"the sections are: {', '.join(commands)}")
    fill("machine", machine(options.abc))
    for section in options.sections or commands:
        print(section, file=sys.stderr)
        script, *words = map(str, commands[section])
        command = [sys.executable, "-X", "utf8", ROOT / "benchmarks" / script, *words]
        fill(section, subprocess.check_output(command, encoding="utf-8"))


if __name__ == "__main__":
    main()
