"""Damaged files give a spec or our own error, and those past a limit are refused."""

import io
import re
import zipfile

import pytest
from fuzz import SAMPLES, load
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from hwgp import InputError

ODD = [b"", b"\n", b"-1", b"0", b"99999999999", b"1e999", b"\xff", b'"', b"[", b"|", b"null", b"[]"]


@pytest.mark.parametrize("suffix", SAMPLES)
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_damaged_file_raises_nothing_but_our_error(suffix, tmp_path, data):
    tokens = re.findall(rb"\w+|\W", data.draw(st.sampled_from(SAMPLES[suffix])))
    for _ in range(data.draw(st.integers(1, 4))):
        place = data.draw(st.integers(0, len(tokens) - 1))
        tokens[place] = data.draw(st.sampled_from(ODD) | st.sampled_from(tokens))
    path = tmp_path / f"damaged{suffix}"
    path.write_bytes(b"".join(tokens))
    spec = load(path)
    assert spec is None or suffix == ".blif" or spec.outputs


def formula(text):
    return f'inputs = {{ a = 4 }}\noutputs = {{ y = 4 }}\nformula = {{ y = "{text}" }}\n'


def picture(size):
    Image.new("1", size).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def bomb():
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as z:
        z.writestr("xl/workbook.xml", bytes(201 << 20))
    return content.getvalue()


PAST_LIMITS = {
    "power.toml": (lambda: formula("9**9**9"), "0 to 512"),
    "shift.toml": (lambda: formula("1 << (a << 60)"), "bits"),
    "nested.toml": (lambda: formula("(" * 5000 + "a" + ")" * 5000), "cannot read"),
    "long.toml": (lambda: formula("a+" * 10**6 + "a"), "characters"),
    "arrays.toml": (lambda: "rows = " + "[" * 10**5, "not valid TOML"),
    "inputs.toml": (lambda: formula("a").replace("a = 4", "a = 40"), "too many inputs"),
    "rows.csv": (lambda: "a[23:0],,y\n" + "1234567,,1\n" * 1_500_000, "too many rows"),
    "lines.csv": (lambda: "\n" * 10**8, "too many lines"),
    "columns.csv": (lambda: "a," * 10**6 + "\n0,1\n", "limit is"),
    "cubes.csv": (lambda: "a[59:0],,y\nx,,1\n", "1,048,576"),
    "rows.pla": (
        lambda: ".i 30\n.o 1\n.type fr\n" + f"{'1' * 30} 1\n" * 1_100_000,
        "too many rows",
    ),
    "inputs.truth": (lambda: "01" * (1 << 23), "too many inputs"),
    "inputs.kiss2": (lambda: f".i 40\n.o 1\n{'-' * 40} a a 1\n", "too large"),
    "cycles.csv": (lambda: "cycle,y\n" + "".join(f"{n},1\n" for n in range(200_000)), "limit"),
    "picture.png": (lambda: picture((9000, 9000)), "too large"),
    "bomb.xlsx": (bomb, "unpacked"),
    "nested.json": (lambda: "[" * 10**6, "damaged"),
}


@pytest.mark.parametrize("name", PAST_LIMITS)
def test_input_past_a_limit_is_refused(read, name):
    content, words = PAST_LIMITS[name]
    with pytest.raises(InputError, match=words):
        read(name, content())


def test_a_huge_file_is_refused_unread(read, tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 << 20)
    with pytest.raises(InputError, match="larger than 200 MB"):
        read("t.toml", 'table = "huge.csv"')
