"""Every input gives a spec or our own error. To look for one that does not:

    pip install atheris && python tests/fuzz.py .csv -max_total_time=60

test_fuzz.py does the same with Hypothesis, on fewer inputs.
"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
_VCD = """$scope module t $end $var wire 1 ! clk $end $var wire 2 " a [1:0] $end
$var reg 1 # y $end $upscope $end $enddefinitions $end
#0 0! b0 " x# #1 1! #2 0! b10 " 1# #3 1! $comment hello $end
"""
_WRITTEN = {
    ".csv": ["I,I,O\nB[2],,D:0\n0,x,1\n1,-,TRUE\n", "a[1:0];;y\n0x1;;1.0\n0b1x;;0\n0;;x\n"],
    ".txt": ["# Table\nA B[3..0] | D[4..0]\n~~~~\n0 x | 1f\n1 ---- | 0101x\n"],
    ".md": ["Text\n\n| a | y |\n|---|---|\n| 0 | 01 |\n| 1 | ** |\n"],
    ".truth": ["0110\n1-00\n"],
    ".blif": [
        ".model m\n.inputs a b\n.outputs y\n.latch y q re clk 0\n.names a q \\\ny\n1- 1\n"
        ".subckt n x=a\n.exdc\n.names b y\n0 1\n.end\n"
    ],
    ".vcd": [_VCD],
}
_STORED = {
    ".csv": ["specs/*.csv"],
    ".pla": ["specs/*.pla"],
    ".kiss2": ["specs/*.kiss2"],
    ".toml": ["specs/[adt]*.toml", "specs/p*.toml", "specs/curves/s*.toml"],
    ".png": ["specs/pictures/*.png"],
    ".json": ["tests/stored/*/spec.json"],
    ".circuit": ["tests/stored/circuit-*.json", "hdl/thesis/counter.vector"],
}
SAMPLES = {
    suffix: [text.encode() for text in _WRITTEN.get(suffix, [])]
    + [p.read_bytes() for pattern in _STORED.get(suffix, []) for p in sorted(ROOT.glob(pattern))]
    for suffix in _WRITTEN | _STORED
}


def load(path):
    import hwgp
    from hwgp.spec.readers.blif import normalised_blif

    with suppress(hwgp.InputError):
        if path.suffix == ".circuit":
            return hwgp.load_circuit(path)
        if path.suffix == ".blif":  # The rest of the way is Yosys's.
            return normalised_blif(path)
        signals = {"clock": "clk", "inputs": ["a"], "outputs": ["y"]}
        return hwgp.load_spec(path, **signals if path.suffix == ".vcd" else {})


def main(suffix, *options):
    import atheris

    with atheris.instrument_imports(include=["hwgp"]):
        import hwgp.circuit.file
        import hwgp.spec.readers  # noqa: F401

    with TemporaryDirectory() as folder, TemporaryDirectory() as corpus:
        for index, sample in enumerate(SAMPLES.get(suffix, [])):
            Path(corpus, str(index)).write_bytes(sample)
        path = Path(folder, f"input{suffix}")

        def attempt(data):
            path.write_bytes(data)
            load(path)

        atheris.Setup([sys.argv[0], "-timeout=20", *options, corpus], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
