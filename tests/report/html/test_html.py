"""The page as a script reads it, with no browser."""
import os
import random
from html.parser import HTMLParser

from report.reports import HOSTILE, hostile, names, save, table, whole


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.tables, self.text, self.inside = [], [], "", None
        self.feed((folder / "report.html").read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.inside = tag
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("th", "td"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        self.inside = None

    def handle_data(self, data):
        if self.inside in ("th", "td"):
            self.tables[-1][-1][-1] += data
        if self.inside not in ("script", "style"):
            self.text += data


def test_findings_and_ranked_tables_are_plain_html(tmp_path):
    save(tmp_path, actions=["Set the latency."], **whole(["a", "b", "c"]))
    page = Page(tmp_path)
    assert page.tables == [[["name", "peak", "size"], ["c", "2,000", "1000 B"],
                            ["b", "1,000", "2.0 KiB"], ["a", "0", ""]]]
    order = ["Make it deeper", "Set the latency.", "Dataflow", "12,345", "Queues",
             "The most words held", "fill over time", "A note."]
    assert sorted(order, key=page.text.index) == order


def test_each_group_gets_a_table(tmp_path):
    save(tmp_path, tables=[table(["a", "a", "b"], group_by="name", rank_by="peak")])
    assert [[row[1] for row in rows[1:]] for rows in Page(tmp_path).tables] == [["1,000", "0"],
                                                                                ["2,000"]]


def test_a_long_table_keeps_its_leading_rows_and_every_group(tmp_path):
    save(tmp_path, tables=[table(["a"] * 6000 + ["b"], group_by="name", rank_by="peak")])
    page = Page(tmp_path)
    first, second = (rows[1:] for rows in page.tables)
    assert (first[0][1], second[0][1]) == ("5,999,000", "6,000,000")
    assert f"the leading {len(first) + 1:,} of 6,001 rows" in page.text
    assert "queues.csv has them all" in page.text


def test_hostile_text_adds_no_element(tmp_path):
    report = hostile()
    save(tmp_path, **report)
    page = Page(tmp_path)
    assert not {"img", "b"} & set(page.tags)
    assert page.tags.count("script") == 2 + len(report["charts"])
    assert [row[0] for row in page.tables[0][1:]] == [text.replace("\n", " ") for text in HOSTILE]
    assert all(text in page.text for text in HOSTILE)


def test_300_keys_with_three_long_charts_stay_under_10_mb(tmp_path):
    report, numbers = whole(names(300)), random.Random(1)
    report["charts"].append({**report["charts"][1], "name": "third"})
    points = [[x * 19_999_999, numbers.random() * 1e6] for x in range(500)]
    for chart in report["charts"][1:3]:
        for series in chart["series"]:
            series["points"] = points
    save(tmp_path, **report)
    assert 300 * 3 * 500 * 10 < (tmp_path / "report.html").stat().st_size < 10e6


def test_the_printed_page_is_the_saved_one_and_leaves_no_file(tmp_path):
    options = {"env": {**os.environ, "TMPDIR": str(tmp_path)}}
    printed = save("-", options=options, **whole(["a"])).stdout
    assert list(tmp_path.iterdir()) == []
    save(tmp_path, **whole(["a"]))
    assert "<svg" in printed
    assert printed == (tmp_path / "report.html").read_text()


def test_without_a_temporary_folder_the_printed_page_says_why_it_has_no_graph(tmp_path):
    options = {"env": {**os.environ, "TMPDIR": str(tmp_path / "absent")}}
    printed = save("-", options=options, **whole(["a"])).stdout
    assert "Set TMPDIR" in printed and "<svg" not in printed
