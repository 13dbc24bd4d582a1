"""The dimensions of each operator, and the files of `flowgauge shapes`."""
import json
import resource
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ops.profiles import as_op_summary, call, csv_text, read_csv, write, write_calls
from support import findings, refusal, run, run_json

SCRIPT_COLUMNS = ["source_path", "file_name", "sheet_name", "row_num", "type_column", "type_value",
                  "input_shapes", "m", "n", "k", "rule", "error"]
PRODUCT = call("MatMulV2", 1, "2,3;3,4", "2,4")


def shapes(*calls):
    return run_json("shapes", "-", "--op", "all", input=csv_text(calls))


def attention(slots):
    return ";".join(slots.get(i, "") for i in range(30))


@pytest.mark.parametrize("kind, inputs, output, formats, expected", [
    ("MatMul", "16384,1024;1024,512", "16384,512", None, dict(m=16384, k=1024, n=512)),
    ("MatMulV2", "32,4096;32,4096", "4096,4096", None, dict(m=4096, k=32, n=4096)),
    ("MatMulV3", "2,3;4,3;4", "2,4", None, dict(m=2, k=3, n=4, rule="matmul+transposed_b+bias")),
    ("MatMul", "2,3;4,3", None, None, dict(m=2, k=3, n=4, assumed=True)),
    ("MatMul", "2,2048;8,128,16,16", "2,120", "ND;FRACTAL_NZ", dict(m=2, k=2048, n=120)),
    ("MatMul", "128,1,16,16;2048,64", "2,64", "FRACTAL_NZ;ND", dict(m=2, k=2048, n=64)),
    ("MatMul", "128,1,16,16;4,128,16,16", "4,1,16,16", None,
     dict(m=16, k=2048, n=64, rule="matmul+fractal_nz+padded")),
    ("MatMul", "2,64;64,32", "2,32", "ND;FRACTAL_NZ", dict(m=2, k=64, n=32)),
    ("QuantBatchMatmulV3", "5,64;3,4,16,32;1;;96", "5,96", "ND;FRACTAL_NZ", dict(m=5, k=64, n=96)),
    ("BatchMatMul", "12,1024,512;12,512,64", "12,1024,64", None, dict(m=1024, k=512, batch=12)),
    ("BatchMatMulV2", "2,3,16,16;1,3,16,16", "2,3,16,16", "ND;ND", dict(m=16, n=16, batch=6)),
    ("BatchMatMul", "7,5,32;7,4,2,16,16", "7,5,64", "ND;FRACTAL_NZ", dict(k=32, n=64, batch=7)),
    ("GroupedMatmul", "768,2048;16,2048,1536;;;;;;16", "768,1536", None,
     dict(m=768, k=2048, n=1536, groups=16, batch=None)),
    ("GroupedMatmul", "768,64;768,32", "16,64,32", None, dict(m=64, k=768, n=32, groups=16)),
    ("matmul_kernel", "2,3;3,4", "2,4", None, dict(m=2, k=3, n=4)),
    ("RmsNorm", "4096,1,16,128;128", None, None, dict(tokens=65536, hidden=128, m=None)),
    ("FusedInferAttentionScore", attention({0: "90,8,64", 1: "90,2,64", 2: "90,2,64", 5: "3"}),
     None, None, dict(batch=3, tokens=90, heads=8, kv_heads=2, head_dim=64, assumed=False)),
    ("FusedInferAttentionScore", attention({0: "2,7,8,64", 1: "2,100,2,64"}), None, None,
     dict(batch=2, tokens=14, heads=8, kv_heads=2, kv_tokens=200, rule="fia+BSND")),
    ("FusedInferAttentionScore", attention({0: "2,7,4096", 1: "2,99,1024"}), None, None,
     dict(batch=2, tokens=14, hidden=4096, heads=None, rule="fia+BSH")),
    ("FusedInferAttentionScore",
     attention({0: "4,16,1,512", 1: "99,1,128,512", 14: "4,9", 24: "4,16,1,64"}), None, None,
     dict(batch=4, heads=16, kv_heads=1, rope_dim=64, blocks=99, block_size=128, assumed=True)),
    ("AddRmsNormQuant", "3,5,64;3,5,64;64;64", "3,5,64", None, dict(tokens=15, hidden=64)),
    ("InplaceAddRmsNorm", "7,64;7,64;64", None, None, dict(tokens=7, hidden=64)),
    ("FlashAttentionScore", "96,2,512;96,2,128;96,2,128", "2,8,96,8", None,
     dict(batch=2, tokens=192, heads=8, kv_heads=2, head_dim=64, rule="flash_attention+SBH")),
    ("FlashAttentionScore", "2,96,512;2,10,512;2,10,512", "2,4,96,8", None,
     dict(batch=2, kv_tokens=20, head_dim=128, rule="flash_attention+BSH")),
    ("FlashAttentionScore", "2,96,4,32;2,96,4,32;2,96,4,32", "2,4,96,8", None,
     dict(heads=4, tokens=192, rule="flash_attention+BSND")),
    ("FlashAttentionScore", "2,4,96,32;2,4,96,32;2,4,96,32", None, None,
     dict(heads=4, rule="flash_attention+BNSD+assumed")),
    ("FlashAttentionScore", "96,2,512;96,2,512;96,2,512", "6144", None,
     dict(batch=2, heads=4, head_dim=128, assumed=True)),
    ("FlashAttentionScore", "96,2,512;50,2,512;50,2,512", None, None,
     dict(batch=2, heads=None, hidden=512, assumed=False)),
    ("FlashAttentionScoreGrad", "90,4,32;90,2,32;90,2,32;90,4,32;;;;;90,4,8;90,4,8", None, None,
     dict(batch=None, tokens=90, heads=4, kv_heads=2, rule="flash_attention_grad+TND")),
    ("Conv2D", "2,6,30,20;8,3,5,5", "2,8,26,16", "NCHW;NCHW",
     dict(batch=2, channels=6, height=30, width=20, out_channels=8, out_height=26, out_width=16,
          kernel_area=25, groups=2)),
    ("Conv2D", "2,30,20,6;3,3,6,8", "2,8,28,18", "NHWC;HWCN",
     dict(channels=6, height=30, kernel_area=9, groups=None)),
    ("Conv2D", "2,2,9,9,16;18,3,16,16;40", "2,3,7,7,16", "NC1HWC0;FRACTAL_Z;ND",
     dict(channels=32, out_channels=40, kernel_area=9, rule="conv2d+padded")),
    ("Conv2DBackpropInput", "4;18,3,16,16;2,3,7,7,16", "2,2,9,9,16", None,
     dict(height=9, out_height=7, out_channels=48, kernel_area=9)),
    ("Conv2DBackpropFilter", "2,2,9,9,16;4;2,3,7,7,16", "18,3,16,16", None,
     dict(height=9, out_height=7, kernel_area=9)),
])
def test_dimensions(kind, inputs, output, formats, expected):
    row, = shapes(call(kind, 1, inputs, output, formats=formats))["tables"]["shapes"]
    assert {name: row[name] for name in expected} == expected and row["error"] is None


@pytest.mark.parametrize("kind, inputs, output, contradicts", [
    ("MatMul", "2,3;4,5", None, True), ("MatMul", "2,3;3,4", "2,5", True),
    ("MatMul", "2,3;3,4;7", "2,4", True), ("BatchMatMul", "2,2,3;5,3,4", None, True),
    ("BatchMatMul", "2,2,3;2,3,4", "3,2,4", True), ("RmsNorm", "8,100;128", None, True),
    ("FusedInferAttentionScore", "2,8,1,64;2,2,9,128", None, True),
    ("AddRmsNorm", "8,64;4,64;64", None, True), ("Conv2D", "2,3,9,9;4,3,3,3", "5,4,7,7", True),
    ("Conv2D", "2,3,9,9;4,3,3,3;5", "2,4,7,7", True), ("Conv2D", "2,3,9,9;4,3,3,3", None, False),
    ("FlashAttentionScore", "96,2,500;96,2,500;96,2,500", "2,8,96,8", True),
    ("FlashAttentionScore", "96,0,8;96,0,8;96,0,8", "8", False),
    ("MatMul", None, None, False), ("MatMul", "-1,3;3,4", None, False),
    ("MatMul", "2,3", None, False), ("MatMul", "9999999999,9999999999;1,1", None, False),
    ("AllGatherMatmul", "2,3;3,4", "16,4", False)])
def test_shapes_that_do_not_fit_give_an_error_row(kind, inputs, output, contradicts):
    report = shapes(call(kind, 1, inputs, output))
    row, = report["tables"]["shapes"]
    assert row["error"] and {row[name] for name in ("m", "k", "n", "tokens", "batch")} == {None}
    assert len(findings(report, "shape_conflict")) == contradicts


def stored(rows, columns, transposed, packed):
    if transposed:
        rows, columns = columns, rows
    return f"{-(-columns // 16)},{-(-rows // 16)},16,16" if packed else f"{rows},{columns}"


@settings(max_examples=15)
@given(st.lists(st.tuples(*[st.integers(1, 300)] * 3, *[st.booleans()] * 3), min_size=20))
def test_any_product_is_recovered(products):
    calls = [call("MatMul", 1, f"{stored(m, k, flip_a, False)};{stored(k, n, flip_b, packed)}",
                  f"{m},{n}", formats="ND;FRACTAL_NZ" if packed else "ND;ND")
             for m, k, n, flip_a, flip_b, packed in products]
    assert [(row["m"], row["k"], row["n"]) for row in shapes(*calls)["tables"]["shapes"]] == [
        product[:3] for product in products]


def test_op_takes_a_family_or_an_exact_type(tmp_path):
    write_calls(tmp_path, [PRODUCT, call("Mul", 1, "2;2"), call("RmsNorm", 1, "2,4;4")])

    def types(*options):
        return [row["type_value"]
                for row in run_json("shapes", tmp_path, *options)["tables"]["shapes"]]
    assert types() == ["MatMulV2"]
    assert types("--op", "mul,RMSNORM") == ["Mul", "RmsNorm"]
    assert "MatMulV2, Mul and RmsNorm" in run("shapes", tmp_path, "--op", "fia").stdout.replace(
        "\n", " ")


def test_the_three_formats_hold_the_same_rows(tmp_path):
    write_calls(tmp_path, [call("Add", 1), PRODUCT, call("=MatMul()", 1, "1")])
    for ending in ("csv", "json", "xlsx", "xlsx"):
        run("shapes", "--input", tmp_path, "--output", tmp_path / "new" / f"s.{ending}")
    listed = json.loads((tmp_path / "new" / "s.json").read_text())
    assert list(listed[0].items())[:12] == list(zip(SCRIPT_COLUMNS, [
        str(tmp_path / "kernel_details.csv"), "kernel_details.csv", None, 3, "Type", "MatMulV2",
        "2,3;3,4", 2, 4, 3, "matmul", None]))
    assert [(row["type_value"], row["n"]) for row in read_csv(tmp_path / "new" / "s.csv")] == [
        ("MatMulV2", "4"), ("'=MatMul()", "")]
    sheet = openpyxl.load_workbook(tmp_path / "new" / "s.xlsx")["shapes"]
    assert list(sheet.values) == [tuple(listed[0])] + [tuple(row.values()) for row in listed]
    assert sheet["F3"].data_type == "s"


@pytest.mark.parametrize("missing_bytes", [1, 20000])
def test_a_workbook_that_does_not_fit_leaves_the_old_one(tmp_path, missing_bytes):
    book = tmp_path / "s.xlsx"
    run("shapes", write_calls(tmp_path, [PRODUCT] * 200), "--output", book)
    before = book.read_bytes()
    limit = zipfile.ZipFile(book).getinfo("xl/worksheets/sheet1.xml").file_size - missing_bytes
    assert "File too large" in refusal(
        "shapes", tmp_path, "--output", book,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert book.read_bytes() == before and not list(tmp_path.glob(".*.part"))


def test_output_replaces_no_file_of_the_users(tmp_path):
    before = (write_calls(tmp_path, [PRODUCT]) / "kernel_details.csv").read_bytes()
    assert "will not replace" in refusal("shapes", tmp_path, "--output",
                                         tmp_path / "kernel_details.csv")
    assert (tmp_path / "kernel_details.csv").read_bytes() == before
    assert ".xlsx" in refusal("shapes", tmp_path, "--output", tmp_path / "s.xls")


def test_patterns_add_files(tmp_path):
    for name in ("op_summary.csv", "a/first.csv", "b/second.txt", "other.csv"):
        write(tmp_path / name, as_op_summary([call("MatMul", 1, "2,3;3,4")]))
    report = run_json("shapes", tmp_path, "--pattern", "first", "--pattern", "sec*.txt")
    assert {row["file_name"] for row in report["tables"]["shapes"]} == {
        "op_summary.csv", "first.csv", "second.txt"}


def test_a_pivot_is_read_where_there_are_no_calls(tmp_path):
    write_calls(tmp_path, [call("MatMul", 1, "8,2;8,2", "2,2")] * 2)
    run("ops", "--input-path", tmp_path)
    assert run_json("shapes", tmp_path)["facts"]["calls"] == 2
    row, = run_json("shapes", tmp_path / "output")["tables"]["shapes"]
    assert (row["m"], row["k"], row["n"], row["assumed"]) == (2, 8, 2, False)


def test_html_file_rewrites_only_the_operators_own_cells(tmp_path):
    write(tmp_path / "op_analysis_details.csv",
          [{"OP Type": kind, "Input Shapes": '"2,3;3,4"'} for kind in ("MatMul", "Add")])
    cell = "&quot;2,3;3,4&quot;"
    before = "".join(f"<h2>算子: {kind}</h2><table><tr><td>{cell}</td><td>1</td></tr></table>\n"
                     for kind in ("MatMul", "Add", "Other"))
    page = write(tmp_path / "page.html", before)
    for changed in (1, 0):
        assert run_json("shapes", tmp_path, "--html-file", page)["facts"][
            "cells_rewritten"] == changed
        assert page.read_text() == before.replace(
            cell, '<span title="2,3;3,4">M=2, K=3, N=4 (assumed)</span>', 1)
    assert "not an HTML page" in refusal("shapes", tmp_path, "--html-file",
                                         tmp_path / "op_analysis_details.csv")
