"""Tables from CSV, PLA, .truth and the command line."""

import itertools
import random
from collections import Counter
from pathlib import Path

import pytest
from programs import public_file, wta


def listing(*arguments, stdin=None):
    return wta("convert", *arguments, "--to", "csv", stdin=stdin).stdout


def function_of(csv, inputs):
    """Maps each point, such as '01', to its labels, such as '1-'."""
    rows = [line.split(",") for line in csv.splitlines()[1:]]
    return {"".join(row[:inputs]): "".join(row[inputs:]) for row in rows}


def saved(name, text):
    Path(name).write_bytes(text.encode())
    return name


def refusal(name, text, *options):
    return wta("convert", saved(name, text), *options, "--to", "csv", code=2).stderr


CLEAN = "a,b,y1,y2\n1/2,1200,1,0\n-7,1/1000,0,-\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffa,b,y1,y2\r\n0.5,1200,1,0\r\n-7,1e-3,0,-\r\n",
        "a,b,y1,y2\r.5,1.2E+3,TRUE,FALSE\r-7,0.001,false,-",
        '"a","b","y1","y2"\n"0,5","1200","1","0"\n"-7","0,001","0","-"\n',
        "sep=;\na;b;y1;y2\n0,5;1200;1;0\n-7;0,001;0;-\n",
        "a\tb\ty1\ty2\n0,5\t1200\t1.0\t0.0\n\u22127\t1e-3\t0\tx\n",
        "  a     b   y1 y2\n  0.5  1200   1  0\n -7   0.001   0  -\n",
        "a, b, y1, y2,\n+0.5, 1200, yes, no,\n\n,,,,\n-7,\t1e-3, 0, -,\n",
        "Results, first run\nYear,2020\n\na,b,y1,y2\n# a remark\n0.5,1200,1,0\n-7,1e-3,0,-\n",
        "Results;;;\n;;;\na;b;y1;y2\n0,5;1200;1;0\n-7;0,001;0;-\n",
        "a,b,y1,y2\n0.5,1200,1,-\n-7,1e-3,0,-\na,b,y1,y2\n2/4,1200,-,0\n0.50,1200,1,0\n",
        ",a,b,y1,y2\n0,0.5,1200,1,0\n1,-7,1e-3,0,-\n",
        "| a | b | y1 | y2 |\n|---|---|---|---|\n| 0.5 | 1200 | 1 | 0 |\n| -7 | 1e-3 | 0 | - |\n",
        'a,b,y1,y2,Remarks\n0.5,1200,1,0,"two\nlines, ""quoted"""\n-7,1e-3,0,-,\n',
    ],
)
def test_csv_as_people_save_it_is_the_same_table(text):
    assert listing(saved("t.csv", text)) == CLEAN
    assert listing("-", stdin=text) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,y\n5,1\n6,0\n5.0,0\n", "t.csv:4: line 2 has the same inputs and the opposite value of y"),
        ("a,y\n5,-\n5,1\n5,0\n", "t.csv:4: line 3 has the same inputs"),
        ("a;y\n1.234;1\n", "t.csv:2: in '1.234' the '.' may mark decimals or thousands"),
        ('a,y\n"1,234",1\n', "t.csv:2: in '1,234' the ',' may mark decimals or thousands"),
        ("a;y\n0.5;0\n1,234;1\n", "t.csv:3: in '1,234'"),
        ("a,y\n5,1\n0,5,1\n", "t.csv:3: this row has 3 cells, but line 1 has 2"),
        ("a,b,y\n5,1\n", "t.csv:2: column y: the cell is empty"),
        ("a,y\n5,-1\n", "t.csv:2: column y: an output is 0, 1, or -"),
        ("a,y\n-,1\n", "t.csv:2: column a: only an output can be a don't-care"),
        ("a,y\n#DIV/0!,1\n5,0\n", "t.csv:2: column a: '#DIV/0!' is not a number"),
        ("a,y\n#N/A,1\n5,0\n", "t.csv:2: column a: '#N/A' is not a number"),
        ("a,y\ncm,flag\n5,0\n", "t.csv:2: this line and line 1 both have a name for each column"),
        ("name,a,y\nann,5,0\nbob,6,1\n", "t.csv:2: column name: it holds text such as 'ann', and no numbers; to leave"),
        ("a,,y\n1,2,0\n", "column 2 has no name"),
        ('a,y\n"5,0\n', "t.csv:2: a quote is never closed"),
        ("5,0\n6,1\n", "a table needs a header"),
        ("a,b,carry\n0,1,0\n1,1,1\n", "name them with --outputs"),
        ("", "the file is empty"),
    ],
)
def test_unclear_csv_is_refused_with_its_cause(text, message):
    assert message in refusal("t.csv", text)


@pytest.mark.parametrize(
    ("text", "value"),
    [("a;y\n1,234;1\n", "617/500"), ("a,y\n1.234,1\n", "617/500"), ("a;y\n1.234;1\n0.5;1\n", "617/500")],
)
def test_three_decimals_are_decimals_where_the_file_shows_it(text, value):
    assert listing("-", stdin=text).splitlines()[1] == f"{value},1"


@pytest.mark.parametrize(
    ("header", "options", "taken"),
    [
        ("p,q,B1,b2", [], "p,q,B1,b2"),
        ("p,b1,b2,Y", [], "p,b1,b2,Y"),
        ("p,q,y1,y2", ["--outputs", "Y2"], "p,q,y2"),
        ("p,q,y1,y2", ["--outputs", "y2,3"], "p,q,y2,y1"),
        ("p,q,sum,carry", ["--outputs", "3-4"], "p,q,out:sum,out:carry"),
        ("p,q,sum,carry", ["--outputs", "q"], "p,sum,carry,out:q"),
        ("p,q,sum,carry", ["--outputs", "sum", "--input-columns", "q,p"], "q,p,out:sum"),
        ("p,out:q,r,y", [], "p,r,y,out:q"),
    ],
)
def test_the_outputs_are_the_conventional_or_chosen_columns(header, options, taken):
    table = listing(saved("t.csv", f"{header}\n0,1,1,0\n"), *options)
    assert table.splitlines()[0] == taken
    assert listing("-", stdin=table) == table


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ("y1,y2,p,q\n0,1,2,3\n", "inputs p, q; outputs y1, y2"),
        ("B2,b1,x2,x1\n0,1,1,0\n", "inputs x2, x1; outputs B2, b1"),
        ("y1,x1,x2,y2\n0,1,1,0\n", "inputs x1, x2; outputs y1, y2"),
        ("y,x1,x2\n0,1,1\n", "inputs x1, x2; outputs y"),
        ("ok,age,height\n1,20,1.5\n0,30,1.6\n1,40,1.7\n", "inputs age, height; outputs ok"),
        ("age,ok,note\n20,1,checked\n30,0,\n", "inputs age; outputs ok"),
        ("age,height,ok\n", "inputs age, height; outputs ok"),
    ],
)
def test_outputs_that_are_beyond_doubt_may_stand_anywhere(text, taken):
    done = wta("convert", "--table", saved("t.csv", text), "--to", "csv")
    assert done.stderr == f"columns taken: {taken}\n"
    assert listing("-", stdin=done.stdout) == done.stdout


@pytest.mark.parametrize(
    "text",
    [
        "a1,a0,b1,b0,greater\n1,0,0,1,1\n",
        "x,y,z\n0,1,1\n",
        "x1,x2,f\n0,1,1\n",
        "y,b1,x1\n0,1,1\n",
        "x1,x2,f\n0,5,7\n",
        "y1,y2,x1\n0,2,5\n",
        "smoker,age,class\n0,20,1\n1,30,2\n0,40,2\n",
        "age,smoker,result\n20,0,pass\n30,1,fail\n40,1,fail\n",
        "smoker,age,ill\n0,20,1\n1,30,0\n0,40,11\n",
    ],
)
def test_outputs_that_are_in_doubt_are_asked_for(text):
    assert "name them with --outputs" in refusal("t.csv", text)


@pytest.mark.parametrize("command", ["verify", "certify"])
def test_a_table_is_matched_to_a_circuit_by_its_names(command):
    saved("net.tc", "inputs a b\ny1 = a - b >= 1\ny2 = b >= 1\noutputs y1 y2\n")
    rows = "0,0,0,0\n0,1,0,1\n1,0,1,0\n1,1,1,0\n"
    assert "wrong" not in wta(command, "net.tc", "--table", saved("t.csv", "b,a,y2,y1\n" + rows), code=(0, 1)).stdout
    assert "wrong" in wta(command, "net.tc", "--table", saved("t.csv", "a,b,y1,y2\n" + rows), code=1).stdout


def test_the_only_boolean_column_is_the_output_and_is_named():
    done = wta("convert", "--table", saved("t.csv", "height,age,label\n2,1,1\n1,30,0\n"), "--to", "csv")
    assert done.stderr == "columns taken: inputs height, age; outputs label\n"


@pytest.mark.parametrize(
    ("choice", "message"), [("z", "no column 'z'"), ("4", "from 1 to 3"), ("y,3", "chosen twice"), ("", "no column")]
)
def test_a_wrong_choice_of_outputs_is_refused(choice, message):
    assert message in refusal("t.csv", "a,b,y\n0,0,1\n", "--outputs", choice)


def test_a_wrapped_heading_is_one_line_and_reads_back():
    table = listing("-", stdin='a,"pass\n1 2 3\nmark"\n5,1\n6,0\n7,0\n')
    assert table == 'a,"pass 1 2 3 mark"\n5,1\n6,0\n7,0\n' == listing("-", stdin=table)


def test_names_stay_text_in_csv():
    table = listing(saved("t.pla", '.i 3\n.o 1\n.ilb =1+1 7 a,"b\n.ob @x\n111 1\n'))
    assert table.splitlines()[0] == 'in:=1+1,in:7,"a,""b",out:@x'
    assert listing("-", stdin=table) == table


def test_an_asymmetric_function_is_the_same_in_every_format():
    forms = [
        ["--hex", "2"],
        ["--hex", "0x2"],
        ["--binary", "0010"],
        [saved("f.truth", "0010\n")],
        [saved("f.pla", ".i 2\n.o 1\n10 1\n.e\n")],
        [saved("f.csv", "x1,x2,y\n0,0,0\n0,1,0\n1,0,1\n1,1,0\n")],
        [saved("f.tc", "inputs x1 x2\ny = x1 - x2 >= 1\noutputs y\n")],
        [saved("f.th", "f\n.model f\n.input a b\n.output y\n.threshold g y\n1 1\n.threshold a b g\n1 -1 1\n")],
    ]
    for form in forms:
        assert function_of(listing(*form), 2) == {"00": "0", "01": "0", "10": "1", "11": "0"}, form
        if len(form) == 1:  # with no extension to go by
            assert listing("-", stdin=Path(form[0]).read_text()) == listing(*form)


def test_bit_r_of_a_hex_table_is_row_r():
    numbers = [random.Random(seed).getrandbits(32) for seed in range(3)]
    table = function_of(listing("--hex", ",".join(f"{number:08X}" for number in numbers), "--outputs", "3,1"), 5)
    assert table == {f"{r:05b}"[::-1]: f"{numbers[2] >> r & 1}{numbers[0] >> r & 1}" for r in range(32)}


@pytest.mark.parametrize(
    ("option", "digits", "message"),
    [
        ("--hex", "abc", "power of two"),
        ("--hex", "e8,1", "the first has 2"),
        ("--binary", "01-0", "'-' is not a binary digit"),
        ("--hex", "", "empty"),
    ],
)
def test_a_malformed_truth_table_is_refused(option, digits, message):
    assert message in wta("convert", option, digits, "--to", "csv", code=2).stderr


@pytest.mark.parametrize(
    ("kind", "labels"),
    [(None, "10-0"), ("f", "1000"), ("fd", "10-0"), ("fr", "10--"), ("fdr", "10--"), ("r", "1011"), ("dr", "10-1")],
)
def test_the_type_says_what_unlisted_rows_are(kind, labels):
    text = ".i 2\n.o 1\n" + (f".type {kind}\n" if kind else "") + "00 1\n01 0\n10 -\n"
    table = function_of(listing(saved("t.pla", text)), 2)
    assert "".join(table[point] for point in ("00", "01", "10", "11")) == labels


def test_random_cubes_expand_as_their_definition_says():
    rng = random.Random(1)
    for _ in range(20):
        cubes = [("".join(rng.choices("01-2", k=4)), "".join(rng.choices("0114-2~3", k=2))) for _ in range(5)]

        def label(point, output, cubes=cubes):
            said = {o[output] for i, o in cubes if all(c in "-2" or c == x for c, x in zip(i, point, strict=True))}
            return "-" if said & set("-2") else "1" if said & set("14") else "0"

        text = "a title\n.i 4\n.o 2\n.p 99\n.foo\n" + "".join(f"{i[:2]}\n{i[2:]}|{o[0]}\t{o[1]}# c\n" for i, o in cubes)
        points = map("".join, itertools.product("01", repeat=4))
        assert function_of(listing("-", stdin=text + ".e\njunk"), 4) == {p: label(p, 0) + label(p, 1) for p in points}


def test_a_wide_pla_with_both_sets_has_only_its_listed_rows():
    text = f".i 60\n.o 2\n.type fr\n{'1' * 59}- 1~\n{'1' * 60} ~0\n"
    assert function_of(listing("-", stdin=text), 60) == {"1" * 59 + "0": "1-", "1" * 60: "10"}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        *((f"{word} 1\n", f"'{word}' changes") for word in (".mv", ".phase", ".pair", ".symbolic", ".kiss")),
        (".type esop\n", "'.type esop' is not supported"),
        ("00 1\n.type fr\n", "must come before the cubes"),
        (".type fr\n0- 1\n11 0\n-0 0\n", "t.pla:6: this cube and the one on line 4"),
        (".type fr\n00 3\n", "t.pla:4:4: '3' is not a symbol for an output"),
        ("0x 1\n", "t.pla:3:2: 'x' is not a symbol for an input"),
        ("00 1\n01\n", "t.pla:4: the symbols do not come out even"),
        ("000 1\n001 1\n010 1\n", "t.pla:3: the symbols do not come out even"),
        (".ilb a\n00 1\n", "'.ilb' lists 1 names for 2"),
        (".i 3\n", "was given as 2"),
    ],
)
def test_a_pla_that_we_would_misread_is_refused(body, message):
    assert message in refusal("t.pla", ".i 2\n.o 1\n" + body)


def test_a_table_may_have_no_rows_or_only_dont_cares():
    for text in ("x1,x2,y\n", "x1,x2,y\n0,1,-\n"):
        assert listing(saved("t.csv", text)) == text


# Inputs, outputs, and how many entries are on, off and don't-care.
PUBLIC_COUNTS = {
    "pla/check.pla": (4, 1, 4, 9, 3),
    "pla/con1.pla": (7, 2, 156, 100, 0),
    "pla/dc1.pla": (4, 7, 47, 65, 0),
    "pla/dekoder.pla": (4, 7, 49, 21, 42),
    "pla/inc.pla": (7, 9, 281, 767, 104),
    "pla/mytest.pla": (2, 2, 4, 2, 2),
    "pla/newbyte.pla": (5, 8, 8, 248, 0),
    "pla/newcwp.pla": (4, 5, 42, 38, 0),
    "pla/newill.pla": (8, 1, 142, 114, 0),
    "pla/newtag.pla": (8, 1, 234, 22, 0),
    "pla/rd53.pla": (5, 3, 42, 54, 0),
    "pla/rd73.pla": (7, 3, 192, 192, 0),
    "pla/rd84.pla": (8, 4, 411, 613, 0),
    "pla/squar5.pla": (5, 8, 85, 171, 0),
    "pla/tcheck.pla": (3, 3, 6, 18, 0),
    "pla/tms.pla": (8, 16, 790, 3306, 0),
    "pla/wim.pla": (4, 7, 51, 19, 42),
    "pla/xor5.pla": (5, 1, 16, 16, 0),
    "truth/ex00.truth": (6, 1, 26, 38, 0),
    "truth/ex10.truth": (5, 1, 16, 16, 0),
    "truth/ex11.truth": (7, 1, 64, 64, 0),
    "truth/ex16.truth": (5, 5, 80, 80, 0),
    "truth/ex17.truth": (6, 6, 192, 192, 0),
    "truth/ex41.truth": (5, 3, 42, 54, 0),
    "truth/ex42.truth": (7, 3, 192, 192, 0),
}


@pytest.mark.parametrize("name", PUBLIC_COUNTS)
def test_a_public_table_has_its_known_counts(name):
    inputs, outputs, *wanted = PUBLIC_COUNTS[name]
    table = function_of(listing(public_file(name)), inputs)
    counts = Counter("".join(table.values()))
    assert len(table) == 2**inputs and {len(labels) for labels in table.values()} == {outputs}
    assert [counts["1"], counts["0"], counts["-"]] == wanted


@pytest.mark.parametrize(
    ("truth", "pla", "order", "inputs"), [("ex42", "rd73", "1-3", 7), ("ex41", "rd53", "2,1,3", 5)]
)
def test_public_tables_in_two_formats_agree(truth, pla, order, inputs):
    from_pla = listing(public_file(f"pla/{pla}.pla"), "--outputs", order)
    assert function_of(listing(public_file(f"truth/{truth}.truth")), inputs) == function_of(from_pla, inputs)
