"""report.html in a browser."""
import os
import re

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select

from integration.browser import Page, start_browser
from report.reports import (HOSTILE, bars, heat_map, hostile, lines, names, save, table, timeline,
                            whole)
from support import run

FIRST_CELLS = "tbody td:first-child"
CANVAS = ".timeline canvas"
RULER_Y, FIRST_LANE_Y, SECOND_LANE_Y = 12, 42, 62


@pytest.fixture(scope="module")
def driver():
    with start_browser() as started:
        yield started


@pytest.fixture
def page(driver):
    opened = Page(driver)
    opened.prefer("light")
    yield opened
    opened.assert_clean()


@pytest.fixture
def show(page, tmp_path):
    def save_and_open(**report):
        save(tmp_path, **report)
        page.open(tmp_path)
    return save_and_open


def docked(page):
    return page.visible(".dock path.series", "node.dataset.label")


def channels(page, selector, name):
    colour = page.find(selector).value_of_css_property(name)
    return [int(part) for part in re.findall(r"\d+", colour)[:3]]


def test_columns_sort_by_value_with_unknowns_last(page, show):
    show(tables=[table(["q10", "q2", "q9"], rank_by="peak")])
    assert page.visible(FIRST_CELLS) == ["q9", "q2", "q10"]
    # The sizes are unknown, 2.0 KiB and 1000 B.
    for column, expected in ((2, "q10 q2 q9"), (3, "q2 q9 q10"), (3, "q9 q2 q10"),
                             (1, "q2 q9 q10"), (1, "q10 q9 q2"), (1, "q9 q2 q10")):
        page.find(f"th:nth-child({column})").click()
        assert page.visible(FIRST_CELLS) == expected.split()


@pytest.mark.parametrize("query, numbers", [
    ("RTL_299", [299]), ("peak >= 298,000", [298, 299]), ("peak<12000 rtl_1", [1, 10, 11]),
    ("nothing", []),
])
def test_the_filter_searches_rows_that_are_not_yet_shown(page, show, query, numbers):
    show(tables=[table(names(300))])
    page.find(".table input").send_keys(query)
    assert page.visible(FIRST_CELLS) == [names(300)[number] for number in numbers]
    assert page.visible(".table .count") == [f"{len(numbers)} of 300 rows"]


def test_rows_and_detail_columns_come_on_request(page, show):
    columns = [{"name": f"c{number}", "detail": number >= 2} for number in range(12)]
    show(tables=[{"name": "wide", "columns": columns, "rows": [{"cells": [1] * 12}] * 100}])
    assert (len(page.visible("tbody tr")), len(page.visible("th"))) == (15, 2)
    page.press("All columns")
    page.press("Show all 100 rows")
    assert (len(page.visible("tbody tr")), len(page.visible("th"))) == (100, 12)


@pytest.mark.parametrize("part, number", [
    (".finding", 39), ("tbody tr:nth-child(2)", 38), (".bar-row:nth-child(21) .bar", 20),
    ("#graph-edge-2 text", 2), ("#chart-fill .legend > :nth-child(4)", 3),
])
def test_a_click_shows_the_keys_series_on_screen(page, show, part, number):
    key = names(40)[number]
    show(**whole(names(40)))
    page.mouse(part, 4, 4).click().perform()
    assert docked(page) == [key, key]
    assert page.visible(".dock svg.plot", "node.getBoundingClientRect().bottom <= innerHeight") == [
        True, True]
    assert page.visible("#chart-wait .series:not(.faded)", "node.dataset.label") == [key]
    assert page.find("tr.selected").get_attribute("data-key") == key
    page.find("body").send_keys(Keys.ESCAPE)
    assert docked(page) == []


def test_a_node_shows_its_row_and_control_adds_to_the_selection(page, show):
    report = whole(["a", "b"])
    report["tables"].append(table(["unit_0", "unit_1"], name="units"))
    show(**report)
    page.find("#graph-node-1").click()
    assert page.visible(".dock dd") == ["1,000", "2.0 KiB"]
    page.mouse("tr[data-key=a]", 9, 9).click().perform()
    page.mouse("tr[data-key=b]", 9, 9).key_down(Keys.CONTROL).click().key_up(Keys.CONTROL).perform()
    assert sorted(docked(page)) == ["a", "a", "b", "b"]


def test_a_large_graph_opens_legibly_and_finds_a_part(page, show):
    in_frame = ("(({top, left}, frame) => top > frame.top && top < frame.bottom && "
                "left > frame.left && left < frame.right)(node.getBoundingClientRect(), "
                "node.closest('.drawing').getBoundingClientRect())")
    show(**whole(names(300)))
    assert page.find("#graph-node-1 text").rect["height"] > 10
    assert page.visible("#graph-node-1, #graph-edge-250", in_frame) == [True, False]
    page.find(".graph input").send_keys("rtl_250")
    assert page.visible("#graph-node-1, #graph-edge-250", in_frame) == [False, True]
    page.press("Fit")
    assert page.visible("#graph-node-1, #graph-edge-250", in_frame) == [True, True]


def test_charts_give_their_values_under_the_pointer(page, show):
    chart = lines(["a"])
    chart["series"][0]["points"] = [[10**9, 5], [10**9 + 100, 1234567], [10**9 + 300, 0]]
    show(charts=[chart, heat_map(range(100, 140), columns=8)])
    page.mouse("svg.plot", 800, 100).perform()
    assert page.visible(".tooltip") == ["a: 1,234,567 since 1,000,000,100"]
    page.mouse(".heat-map canvas", 56 + 2.5 * 48, 1.5 * 24).perform()
    assert page.visible(".tooltip") == ["Cell: 10\nBytes: 110"]


def test_bars_are_as_long_as_their_values(page, show):
    show(charts=[bars(list("abcd"), featured=2)])
    page.press("Show all")
    widths = page.visible(".bar", "node.getBoundingClientRect().width")
    assert [width / widths[-1] for width in widths] == pytest.approx([4, 3, 2, 1], rel=0.01)


def window_of(page):
    return page.visible(CANVAS, "[+node.dataset.from, +node.dataset.to]")[0]


def x_of(page, time):
    start, end = window_of(page)
    left = float(page.find(CANVAS).get_attribute("data-left"))
    return left + (time - start) / (end - start) * (page.find(CANVAS).rect["width"] - left - 8)


def details(page):
    return dict(zip(page.visible(".details dt"), page.visible(".details dd")))


def test_a_timeline_describes_a_span_and_a_range(page, show):
    show(charts=[timeline(["main", "other"])])
    page.mouse(CANVAS, x_of(page, 140), SECOND_LANE_Y).click().perform()
    assert details(page) == {"Span": "step 1", "Duration": "40 us", "From": "120 to 160 us",
                             "Track": "main", "Kind": "step", "Detail": "on track 0"}
    drag = page.mouse(CANVAS, x_of(page, 10), RULER_Y).click_and_hold()
    drag.move_by_offset(round(x_of(page, 70) - x_of(page, 10)), 0).release().perform()
    assert float(details(page)["Duration"].split()[0]) == pytest.approx(60, abs=0.5)
    assert details(page)["step 0"] == "80 us in 2 spans"


def test_a_timeline_of_50000_spans_zooms_down_to_one_and_pans(page, show):
    show(charts=[timeline(["main"], frames=25000)])
    assert window_of(page) == [0, 2_499_980]
    page.press("+")
    start, end = window_of(page)
    assert (end - start, end + start) == pytest.approx((2_499_980 / 1.6, 2_499_980))
    drag = page.mouse(CANVAS, x_of(page, 1e6), FIRST_LANE_Y).click_and_hold()
    drag.move_by_offset(round(x_of(page, 1.2e6) - x_of(page, 1e6)), 0).release().perform()
    assert window_of(page) == pytest.approx([start - 2e5, end - 2e5], abs=2000)
    assert details(page) == {}

    page.mouse(CANVAS, 600, FIRST_LANE_Y).click().perform()
    frame = int(details(page)["Span"].split()[1])
    page.press("Zoom to selection")
    assert window_of(page) == pytest.approx([100 * frame - 4, 100 * frame + 84], abs=1e-3)
    page.mouse(CANVAS, 600, FIRST_LANE_Y).click().perform()
    ActionChains(page.driver).send_keys("0").perform()
    assert window_of(page) == [0, 2_499_980]


def test_the_theme_follows_the_system_and_its_button(page, show):
    page.prefer("dark")
    show(**whole(["a", "b"]))
    for dark in (True, False):
        assert (max(channels(page, "body", "background-color")) < 64) == dark
        assert (min(channels(page, "#graph-node-2 text", "fill")) > 192) == dark
        red, green, blue = channels(page, "td.bad", "color")
        assert red > 2 * max(green, blue)
        page.press("Light" if dark else "Dark")


def test_hostile_text_stays_text(page, show):
    show(**hostile())
    assert page.visible("#chart-fill .legend > span") == HOSTILE
    for number, text in enumerate(HOSTILE):
        page.mouse(f"tbody tr:nth-child({number + 1})", 9, 9).click().perform()
        assert docked(page) == [text]
    assert page.driver.find_elements("css selector", "img") == []


def test_without_scripts_every_row_and_the_graph_are_there(page, show):
    page.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        show(**whole(names(40)))
        for selector in (".finding", "tbody tr:last-child", "#graph-node-40"):
            assert page.find(selector).is_displayed()
        assert page.driver.find_elements("css selector", "button") == []
    finally:
        page.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


def test_the_list_at_the_top_jumps_to_a_chart(page, show):
    show(**whole(names(40)))
    Select(page.find(".top select")).select_by_visible_text("wait over time")
    assert 0 < page.visible("#chart-wait", "node.getBoundingClientRect().top")[0] < 100


def write_chain_logs(folder, keys, words):
    """FIFO n joins unit n to the next, and holds each word for 2 to n + 8 cycles."""
    folder.mkdir()
    graph = [f"{key},unit_{number},unit_{number + 1},8\n" for number, key in enumerate(keys)]
    (folder / "graph.csv").write_text("fifo,from,to,width\n" + "".join(graph))
    for number, key in enumerate(keys):
        events = (f"0 0 {400_000 * word}\n0 1 {400_000 * word + 2 + word % 7 + number}\n"
                  for word in range(words))
        (folder / f"{key}.log").write_text("# data dir cycle\n" + "".join(events))


def test_a_report_on_300_fifos_is_small_and_shows_the_one_clicked(page, tmp_path):
    keys = names(300)
    write_chain_logs(tmp_path / "logs", keys, words=2000)
    run("report", tmp_path / "logs", "-o", tmp_path / "out")
    assert (tmp_path / "out" / "report.html").stat().st_size < 10e6
    page.open(tmp_path / "out")
    page.find("#table-fifos input").send_keys("rtl_217")
    page.find("#table-fifos tbody tr:not([hidden]) td").click()
    assert set(docked(page)) == {keys[217]}
    titles = " ".join(page.visible(".panel:has(path.series) h3")).lower()
    assert "occupancy" in titles and "latency" in titles
    page.find("body").send_keys(Keys.ESCAPE)
    page.mouse(".edge.linked[data-key$=rtl_217] text", 4, 4).click().perform()
    assert set(docked(page)) == {keys[217]}


def test_the_page_on_standard_output_has_its_graph_and_leaves_no_file(page, tmp_path):
    write_chain_logs(tmp_path / "logs", ["a", "b"], words=5)
    (tmp_path / "scratch").mkdir()
    done = run("report", tmp_path / "logs", "--format", "html",
               env={**os.environ, "TMPDIR": str(tmp_path / "scratch")})
    assert list((tmp_path / "scratch").iterdir()) == []
    (tmp_path / "report.html").write_text(done.stdout)
    page.open(tmp_path)
    assert len(page.visible(".graph .edge")) == 2
