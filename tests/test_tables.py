"""Tables as other programs write them, and the faults that their users have reported."""

import io
from random import Random

import openpyxl
import pytest
from helpers import column, hwgp_cli, random_table, rows_of, tool

import hwgp
from hwgp import InputError, Port
from hwgp.spec.starters import STARTERS, SUFFIXES
from hwgp.spec.words import first_rows

ROWS = ["0,0,0,0", "0,1,0,1", "1,0,0,1", "1,1,1,0"]
BODY = "".join(f"{row}\n" for row in ROWS)
PARTED = "".join(f"{row[:4]},{row[4:]}\n" for row in ROWS)
PIPED = "".join(f"| {row.replace(',', ' | ')} |\n" for row in ["a,b,carry,sum", *ROWS])
RULED = PIPED.replace("\n", "\n|---|:-:|--:|---|\n", 1)
SPACED = "".join(f"{row[0]} {row[2]} | {row[4]}  {row[6]}\n" for row in ROWS)


def workbook(sheets, number_format=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in sheet["C"] if number_format else ():
            cell.number_format = number_format
    book.save(content := io.BytesIO())
    return content.getvalue()


SHEET = [["a", "b", "carry", "sum"], *([int(cell) for cell in row.split(",")] for row in ROWS)]
FORMS = {
    "roles-above.csv": "I,I,O,O\na,b,carry,sum\n" + BODY,
    "roles-merged.csv": "Inputs,,Outputs,\na,b,carry,sum\n" + BODY,
    "roles-below.csv": "a,b,carry,sum\nin,in,out,out\n" + BODY,
    "title.csv": "Half adder, second draft\n\nsep=,\na,b,carry,sum\n" + BODY,
    "fenced.csv": "```csv\na,b,carry,sum\n" + BODY + "```\n",
    "index.csv": ",a,b,carry,sum\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS)),
    "repeated.csv": "".join(f"a,b,carry,sum\n{row}\n" for row in ROWS),
    "mac.csv": ("a,b,carry,sum\n" + BODY).replace("\n", "\r"),
    "latin.csv": ("# Jos\xe9\na,b,carry,sum\n" + BODY).encode("latin-1"),
    "tabs.txt": ("a,b,carry,sum\n" + BODY).replace(",", "\t"),
    "spaces.txt": "Adder, half\n" + ("a,b,carry,sum\n" + BODY).replace(",", "  "),
    "logisim.txt": "# Table\nSome prose, in words\n\na b | carry sum\n~~~~~\n" + SPACED,
    "remarks.txt": "a b | carry sum\n" + SPACED.replace("\n", " ; why\n", 1),
    "nand.cmp": PIPED,
    "page.md": f"# Adder\n\nAdds a | b.\n\n{RULED.replace('sum', '**sum**')}\nSo `y = a | b`.\n",
    "comment.md": RULED + "<!--\n| 1 | 1 | 0 | 0 |\n-->\n",
    "cell.csv": '"Notes:\n# 12"\na,b,carry,sum\n' + BODY,
    "bare.md": RULED.replace("\n| ", "\n").replace(" |\n", "\n").lstrip("| "),
    "one.xlsx": workbook({"Notes": [["Read me"]], "Table": [["Title"], [], *SHEET]}),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_table(read, name):
    table = read(name, FORMS[name])
    assert (table.inputs, table.outputs) == ((Port("a"), Port("b")), (Port("carry"), Port("sum")))
    assert column(table) == "0 0,0 1,0 1,1 0"


def test_logisim_text_is_binary_at_the_width_and_otherwise_hexadecimal(read):
    table = read(
        "t.txt", "A[1..0] | D[7..0] E[4..0]\n~~~\n0 | 10 1x\n01 | 1010xxxx 0-\n1- | -- 1f\n"
    )
    assert column(table) == "00010000 1----,1010---- 0----,-------- 11111,-------- 11111"


@pytest.mark.parametrize("header", ['"B[1..0]",,"|","D:1","D:0"', "B[2],,|,D[2],"])
def test_logisim_csv_has_a_column_for_each_bit(read, header):
    table = read("t.csv", f"{header}\n0,-,|,1,0\n1,0,|,0,1\n1,1,|,x,1\n")
    assert (table.inputs, table.outputs) == ((Port("B", 1),), (Port("D", 1),))
    assert column(table) == "10,10,01,-1"


def test_a_column_of_binary_values_is_a_bus(read):
    table = read("t.cmp", "| in | out |\n| 0 | 1111 |\n| 1 | **** |\n")
    assert (table.outputs, column(table)) == ((Port("out", 3),), "1111,----")
    assert read("t.csv", "a,,y\n0,,011\n1,,100\n").outputs == (Port("y", 2),)


def test_a_workbook_is_read_as_it_is_shown(read):
    rows = [["a", None, "y[3:0]"], [False, None, 10], [True, None, 1]]
    assert column(read("t.xlsx", workbook({"S": rows}, "0000"))) == "0010,0001"
    with pytest.raises(InputError, match="binary or decimal"):
        read("t.xlsx", workbook({"S": rows}))
    assert read("t.xlsx", workbook({"S": rows, "T": SHEET}), sheet="T").rows == 4


def test_inputs_and_outputs_pick_columns(read):
    text = "name,op,we,note\nload,0,1,first\nstore,1,0,\n"
    assert column(read("t.csv", text, inputs=["op"], outputs=["we"])) == "1,0"


def test_the_cycle_column_may_stand_last(read):
    rows = ["a,,y,cycle", "1,,0,0", "0,,1,1", "0,,0,2"]
    moved = [",".join([row.split(",")[-1], *row.split(",")[:-1]]) for row in rows]
    assert read("t.csv", "\n".join(rows)) == read("t.csv", "\n".join(moved))


@pytest.mark.parametrize("spell", ["{}", "{:08b}", "{:#x}", "{:#b}"])
def test_long_columns_read_as_short_ones_do(read, spell):
    values = Random(0).choices(range(256), k=256)
    rows = "".join(f"{spell.format(a)},,{spell.format(y)}\n" for a, y in enumerate(values))
    assert column(read("t.csv", "a[7:0],,y[7:0]\n" + rows)) == ",".join(f"{y:08b}" for y in values)


@pytest.mark.parametrize(
    ("name", "text", "line", "words"),
    [
        ("t.csv", "instr,we\nadd,1\nstore,0\njump,0\n", 1, "no truth table.*--inputs"),
        ("t.csv", "a,,y\n(bit),,(bit)\n0,,1\n1,,0\n", 2, "both look like the header"),
        ("t.txt", "NOT gate\nin out\n0 1\n1 0\n", 2, "both look like the header"),
        ("t.csv", 'a,b,,y\n0,0,,1\n0,1,,"\n1,0,,"\n1,1,,0\n', 3, "takes in the rows"),
        ("t.csv", "Inputs,,,,Outputs\na,b,,c,s\n" + PARTED, 2, "c would be an input"),
        ("t.csv", "a,,y[2:0]\n0,,0x1\n1,,xxx\n", 2, "hexadecimal, or bits"),
        ("t.csv", "a,,y[19:0]\n0,,1.01E+19\n", 2, "spreadsheet has rounded"),
        ("t.csv", "a,,y\n0,,10\n1,,11\n", 2, "needs its width"),
        ("t.csv", "a,,y[6:0]\n" + "".join(f"0,,{n:b}\n" for n in range(99)), 4, "or decimal"),
        ("t.csv", "a,,y[6:0]\n" + "".join(f"0,,{n}\n" for n in range(200)), 130, "not fit"),
        ("t.csv", "a,,y\n0,,1\n1,,0\n".encode("utf-16"), None, "UTF-8"),
        ("t.csv", "\xe9,,y\n0,,1\n1,,0\n".encode("latin-1"), 1, "UTF-8"),
        ("t.csv", "a," * 2000 + "\n0,1\n", 1, "limit is 1,024"),
        ("t.txt", "a | y[7..0]\n~~~\n0 | 101\n", 3, "neither 8 bits"),
        ("t.txt", "a | y\n0 | 1\ngarbage\n1 | 0\n", 3, "1 cells"),
        ("t.cmp", PIPED + "garbage\n", 6, "1 cells"),
        ("t.md", f"{RULED}\n{RULED}", 9, "second table"),
        ("t.xlsx", workbook({"A": SHEET, "B": SHEET}), None, "--sheet.*A, B"),
        ("t.xlsx", workbook({"A": [*SHEET, [1, 1, "=A1", 0]]}), 6, "no saved value"),
        ("t.xlsx", workbook({"A": SHEET})[:-30], None, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refusal_names_line_and_cause(read, name, text, line, words):
    with pytest.raises(InputError, match=words) as caught:
        read(name, text)
    assert caught.value.line == line


def test_the_rows_are_shown_as_they_were_read(read):
    table = read("t.csv", "s[0],s[1],,y\n1,0,,x\n0,0,,1\n0,1,,0\n1,1,,1\n")
    assert [line.split() for line in first_rows(table)] == [
        ["s[1:0]", "|", "y"], ["00", "|", "1"], ["10", "|", "0"], ["11", "|", "1"],
    ]  # fmt: skip


def test_a_table_of_nine_inputs_shows_its_rows_and_its_progress(tmp_path):
    rows = rows_of(random_table(Random(0), 9, 1, free=0))
    (tmp_path / "t.csv").write_text(
        "x[8:0],,y\n" + "".join(f"{x},,{y}\n" for (x,), y in rows.items())
    )
    done = hwgp_cli("evolve", "t.csv", "--epochs", 2, cwd=tmp_path)
    assert f"000000001 | {rows[1,]}" in done.stderr
    assert "LUTs, depth" in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("constant.csv", "a,,y,z\n0,,1,0\n1,,1,0\n", 0),
        ("unlisted.pla", ".i 2\n.o 1\n.type fr\n00 0\n11 1\n", 0),
        ("off-set.blif", ".inputs a b\n.outputs y\n.names a b y\n11 0\n", 1),
        (
            "names.csv",
            "1~Q,input,,output,wire,same\n0,0,,0,1,0\n0,1,,0,1,0\n1,0,,0,0,0\n1,1,,1,0,1\n",
            2,
        ),
    ],
)
def test_awkward_tables_export_and_read_back(read, name, text, wanted, tmp_path):
    spec = read(name, text)
    circuit = hwgp.evolve(spec, epochs=3).circuit
    assert circuit.size == wanted
    for form, suffix in (("verilog", "v"), ("blif", "blif")):
        (tmp_path / f"back.{suffix}").write_text(hwgp.to_text(circuit, form))
        assert hwgp.check(tmp_path / f"back.{suffix}", spec).met
    tool("yosys", "-qp", "read_verilog back.v; check -assert", cwd=tmp_path)
    if name.startswith("off-set"):
        assert hwgp.Simulator(circuit).step({"a": 0, "b": 1}) == {"y": 1}


@pytest.mark.parametrize("kind", STARTERS)
def test_a_starter_is_a_spec_and_replaces_nothing(kind, tmp_path):
    assert hwgp_cli("new", "mine", "--kind", kind, cwd=tmp_path).returncode == 0
    assert hwgp.evolve(tmp_path / f"mine{SUFFIXES[kind]}", epochs=2).met
    assert "exists" in hwgp_cli("new", "mine", "--kind", kind, cwd=tmp_path).stderr


def test_a_blank_table_has_every_row(tmp_path):
    hwgp_cli("new", "t.csv", "--inputs", "a[1:0],en", "--outputs", "y[2:0]", cwd=tmp_path)
    table = hwgp.load_spec(tmp_path / "t.csv")
    assert (table.exhaustive, column(table)) == (True, ",".join(["---"] * 8))
