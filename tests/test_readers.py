import pytest
from helpers import column, rows_of

from hwgp import InputError, Port, load_spec
from hwgp.spec.file import fingerprint, store

HALF_ADDER = "a,b,,carry,sum\n0,0,,0,0\n0,1,,0,1\n1,0,,0,1\n1,1,,1,0\n"
PORTS = "inputs = { a = 2 }\noutputs = { y = 2 }\n"


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [("f", "1,1,0,0"), ("fd", "1,-,0,-"), ("fr", "1,1,0,-"), ("fdr", "1,-,0,-")],
)
def test_pla_types(read, kind, wanted):
    assert column(read("t.pla", f".i 2\n.o 1\n.type {kind}\n0- 1\n10 0\n-1 -\n")) == wanted


def test_pla_as_people_write_it(read):
    text = "# note\n.i 3\n.o 2\n.p 99\n.phase 01\n1 2\n0|4~ # wrapped\n\n001\t01\n"
    assert column(read("t.pla", text)) == "00,01,00,00,10,00,10,00"


def test_pla_names_become_ports_and_buses(read):
    table = read("t.pla", ".i 3\n.o 2\n.ilb v[0] en v[1]\n.ob 1~Q p[3]\n110 10\n.e\n")
    assert table.inputs == (Port("v", 1), Port("en"))
    assert table.outputs == (Port("1~Q"), Port("p[3]"))
    assert [case for case, result in rows_of(table).items() if result != "0 0"] == [(1, 1)]


def test_pla_of_64_inputs_lists_examples(read):
    table = read("t.pla", f".i 64\n.o 1\n.type fr\n1{'0' * 62}- 1\n{'0' * 64} 0\n")
    assert rows_of(table) == {(0,): "0", (1 << 63,): "1", ((1 << 63) + 1,): "1"}
    assert not table.exhaustive


def test_truth_has_input_0_last(read):
    assert column(read("t.truth", "0010\n1100\n")) == "00,01,10,10"


@pytest.mark.parametrize(
    "text",
    [
        HALF_ADDER.replace(",,", ","),
        HALF_ADDER.replace(",,", ",|,"),
        HALF_ADDER.replace(",", ";"),
        HALF_ADDER.replace(",", "\t"),
        HALF_ADDER.replace(",", " , "),
        HALF_ADDER.replace("\n", "\r\n"),
        HALF_ADDER.replace("\n", ",,\n\n,,,,,,\n"),
        HALF_ADDER.replace("0", "FALSE").replace("1", '"TRUE"'),
        HALF_ADDER.replace("1", "1.0"),
        "\ufeff" + HALF_ADDER,
        "Half adder,,,,\n# a, b\n" + HALF_ADDER.rstrip(),
    ],
)
def test_csv_as_people_save_it(read, text):
    table = read("t.csv", text)
    assert table == read("t.csv", HALF_ADDER)
    assert column(table) == "0 0,0 1,0 1,1 0"


def test_csv_buses_and_dont_cares(read):
    text = "a[1:0],,y[3..0],z[0:1]\n0,,0xA,X\n1,,12,0b1\n2,,1x0-,2\n3,,0b11,-\n"
    table = read("t.csv", text)
    assert table.outputs == (Port("y", 3), Port("z", 0, 1))
    assert column(table) == "1010 --,1100 01,1-0- 10,0011 --"


def test_the_column_tells_hexadecimal_from_a_pattern(read):
    assert column(read("t.csv", "a,,y[2:0],z[2:0]\n0,,0x7,1x1\n1,,0x1,0x1\n")) == "111 1-1,001 0-1"


def test_csv_outputs_by_name(read):
    table = read("t.csv", "y,a\n1,0\n0,1\n", outputs=["y"])
    assert (table.inputs, column(table)) == ((Port("a"),), "1,0")


def test_unlisted_rows(read):
    text = "a,b,,y,z\n1,x,,1,0\n1,1,,1,x\n"
    free, zero = (read("t.csv", text, unlisted=unlisted) for unlisted in ("free", "zero"))
    assert (column(free), free.exhaustive) == ("- -,- -,1 0,1 0", False)
    assert (column(zero), zero.exhaustive) == ("0 0,0 0,1 0,1 -", True)


def test_a_cover_is_or_ed(read):
    assert column(read("t.csv", "a,b,,y\n1,x,,0\nx,1,,1\n", unlisted="zero")) == "0,1,0,1"


def test_toml_rows_in_each_form(read):
    rows = 'rows = [[0, 3], "01 x", { y = "1x", a = 2 }]\nwhere = "a < 3"'
    table = read("t.toml", PORTS + rows)
    assert (table.name, column(table), table.exhaustive) == ("t", "11,--,1-,--", True)


def test_toml_gives_a_table_file_its_widths(read, tmp_path):
    (tmp_path / "rows.csv").write_text("y,a\n3,0\n2,2\n")
    table = read("t.toml", PORTS + 'table = "rows.csv"\nunlisted = "free"\nholdout = "a == 2"')
    assert (column(table), table.hidden) == ("11,--,10,--", 0b100)


def test_holdout_hides_the_formula_too(read):
    text = PORTS + 'formula = { y = "3 - a" }\n'
    assert read("t.toml", text).structure
    table = read("t.toml", text + "holdout = { a = [1, 2] }")
    assert (table.structure, table.shown) == (None, 0b1001)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.toml", PORTS + 'formula = { y = "3 - a" }'),
        ("t.pla", f".i 30\n.o 1\n.type fr\n{'1' * 29}- 1\n{'0' * 30} 0\n"),
    ],
)
def test_a_stored_spec_reads_back(read, name, text, tmp_path):
    table = read(name, text)
    store(table, tmp_path / "spec.json")
    assert load_spec(tmp_path / "spec.json") == table


def test_the_fingerprint_ignores_the_format(read):
    pla = read("one.pla", ".i 2\n.o 2\n.ilb a b\n.ob carry sum\n11 10\n01 01\n10 01\n")
    assert fingerprint(pla) == fingerprint(read("two.csv", HALF_ADDER))
    assert fingerprint(pla) != fingerprint(read("two.csv", HALF_ADDER[:-2] + "x\n"))


@pytest.mark.parametrize(
    ("suffix", "text", "line", "words"),
    [
        ("pla", ".i 2\n.o 1\n00 1\nhello\n11 1\n", 4, "'h' cannot stand here"),
        ("pla", ".i 2\n.o 1\n0 1\n11 1\n00 1\n", 3, r"has 1 \+ 1 values"),
        ("pla", ".i 2\n.o 1\n000 1\n", 3, r"has 3 \+ 1 values"),
        ("pla", ".i 2\n.o 1\n11 1\n0\n.e\n", 4, "has 1 values"),
        ("pla", ".i 2\n.o 1\n.type fr\n1- 1\n00 0\n11 0\n", 6, "y = 0, but line 4 gives 1"),
        ("pla", "# big\n.i 21\n.o 1\n", 2, "too many inputs"),
        ("pla", ".i 4\n.o 2\n01 1\n10 1\n", 3, r"call for 4 \+ 2"),
        ("pla", ".i 3\n.o 2\n0110 1\n", 3, r"has 4 \+ 1"),
        ("csv", "a,,y[2:0]\n0,,0x1\n1,,0x0\n", 2, "hexadecimal, or bits"),
        ("csv", "a,,y\n0,,1\n#REF!,,1\n", 3, "'#ref!' is no value"),
        ("toml", PORTS + '[formula]\ny = "a"\nwhere = "a"', 5, "above the"),
        ("pla", ".i 65\n", 1, "too many inputs"),
        ("pla", ".i 2\n.o 257\n", 2, "too many outputs"),
        ("pla", f".i 40\n.o 1\n.type fr\n{'-' * 40} 1\n", None, "1,048,576"),
        ("pla", ".mv 3 2 4\n", 1, r"\.mv"),
        ("pla", "00 1\n", 1, "must come before"),
        ("pla", ".i 2\n.o 1\n.ilb a\n", 3, "1 names for 2"),
        ("pla", ".i 1\n.o 1\n.ilb a\n.ob a\n", 4, "two ports"),
        ("pla", ".i 1\n.o 1\n.type r\n", 3, "fdr"),
        ("pla", ".i 1\n.o 1\n.e\n1 1\n", 4, "after .e"),
        ("pla", "", None, r"needs \.i"),
        ("truth", "0110\n011\n", 2, "3 characters"),
        ("truth", "011\n", 1, "2, 4, 8"),
        ("truth", "01\n\n0a\n", 3, "character 2"),
        ("csv", "a,,y\n0,,1\n1,,0\n0,,0\n", 4, "but line 2 gives 1.*--unlisted zero"),
        ("csv", "a,b,,y\n0,0,,1\n", None, "1 of the 4 inputs.*--unlisted"),
        ("csv", "a,b,y\n0,0,1\n", 1, "--outputs"),
        ("csv", "a,,y[1:0]\n0,,3\n1,,4\n", 3, r"4 does not fit y\[1:0\]"),
        ("csv", "a,,y[1:0]\n0,,0x3\n1,,0x4\n", 3, "does not fit"),
        ("csv", "a,,y\n0,,2\n", 2, "needs its width"),
        ("csv", "a,,y[3:0]\n0,,1\n1,,10\n", 3, "binary or decimal"),
        ("csv", "a,,y[3:0]\n0,,0009\n1,,0010\n", 3, "binary or decimal"),
        ("csv", "a,,y\n0,,\n1,,1\n", 2, "empty"),
        ("csv", "a,,y\n0,,1\n1,,0,1\n", 3, "4 cells"),
        ("csv", "a,,y\n0,,maybe\n", 2, "'maybe'"),
        ("csv", "0,0\n1,1\n", 1, "name the columns"),
        ("csv", "a,a,,y\n0,0,,1\n", 1, "two ports"),
        ("csv", "a[64:0],,y\n0,,1\n", 1, "too many inputs"),
        ("csv", b"a,,y\n0,,1\n\xff", 3, "UTF-8"),
        ("toml", PORTS + "formula = { y = }", 3, "not valid TOML"),
        ("toml", PORTS + 'formual = { y = "a" }', 3, "Try formula"),
        ("toml", PORTS + '[formula]\ny = "a + 1"', 4, "at a = 3, 4 does not fit"),
        ("toml", PORTS + 'formula = { y = "2 // a" }', 3, "divides by zero"),
        ("toml", PORTS + "formula = {}", 3, "each output: y"),
        ("toml", PORTS + 'formula = { y = "a" }\nwhere = "b"', 4, "b is not an input"),
        ("toml", PORTS + 'formula = { y = "a" }\nholdout = { a = [4] }', 4, "4 does not fit"),
        ("toml", PORTS + 'formula = { y = "a" }\nholdout = "a < 9"', 4, "every row"),
        ("toml", PORTS + "rows = [\n[0, 1], # [,\n[1, 1],\n[0, 2],\n]", 6, "but line 4"),
        ("toml", PORTS + "[[rows]]\na = 0\ny = 0\n[[rows]]\na = 1\ny = 9", 6, "9 does not fit"),
        ("toml", PORTS + "rows = [\n[0],\n]", 4, "each of a, y"),
        ("toml", PORTS + 'table = "gone.csv"', 3, "no file"),
        ("toml", 'outputs = { y = 1 }\ninputs = { a = 21 }\nformula = { y = "0" }', 2, "too many"),
        ("toml", 'inputs = { a = "2" }\nrows = []', 1, "must be a number"),
        ("docx", "", None, "must end in"),
    ],
)
def test_bad_input_names_file_line_and_cause(read, suffix, text, line, words):
    with pytest.raises(InputError, match=words) as caught:
        read(f"bad.{suffix}", text)
    assert (caught.value.path.name, caught.value.line) == (f"bad.{suffix}", line)
