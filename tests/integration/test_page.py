"""report.html in a browser, on reports that are described in JSON."""
import functools
import json
import re
import struct
import time
from base64 import b64encode

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from report.reports import (HOSTILE, LINES, PERCENT, POINTS, bars, chain, heat_map, hostile, lines,
                            names, save, table, timeline, whole)

FIRST_CELLS = "tbody td:first-child"
CANVAS = ".timeline canvas"
RULER_Y, FIRST_LANE_Y, SECOND_LANE_Y = 12, 42, 62


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Each distinct report is written once, and without the plots that the page does not need."""
    @functools.cache
    def folder_of(description):
        folder = tmp_path_factory.mktemp("page")
        (folder / "report.html").write_text(save("-", **json.loads(description)).stdout)
        return folder
    return folder_of


@pytest.fixture
def show(page, written):
    return lambda **report: page.open(written(json.dumps(report)))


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


def test_the_filter_takes_what_people_type_or_gives_a_hint(page, show):
    columns = [{"name": "name"}, {"name": "depth", "heading": "in words"}, {"name": "style"},
               {"name": "Total Duration(us)"}, {"name": "share", "style": PERCENT}]
    cells = [["a", 2827, "block_ram", 30000.5, 0.5], ["b", 2, "shift register", 30000.0, 0.07],
             ["c<int>", 20, "block_ram_2", 12.25, None]]
    show(tables=[{"name": "t", "columns": columns, "rows": [{"cells": row} for row in cells]}])
    for query, expected in {
        "2827": "a", "2,827": "a", "depth==2": "b", "depth != 2": "a c<int>", "depth>2k": "a",
        "style=block_ram": "a", 'style = "Shift register"': "b", "Total Duration(us)>30000": "a",
        "total duration(us) >= 3e4 and depth<3": "b", "share<=7%": "b", "c<int>": "c<int>",
        "depth>": "a b c<int>", "in words=20": "c<int>",
    }.items():
        page.type(".table input", query)
        assert page.visible(f"{FIRST_CELLS}, .hint") == expected.split(), query
    for query, hint in {
        "duration > 5": 'No column is called "duration". Try Total Duration(us).',
        "share>5": "share goes from 7.0% to 50.0%.", "zebra": 'No cell has "zebra".',
        "style=uram": 'style has block_ram, "shift register", block_ram_2.',
        "depth=2 block": "Each part matches some row, but no row matches them all.",
    }.items():
        page.type(".table input", query)
        assert page.visible(f"{FIRST_CELLS}, .hint") == [hint]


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
    assert page.visible(".dock td") == ["1,000", "2.0 KiB"]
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
    page.type(".graph input", "rtl_25")
    assert page.visible(".graph .matches") == ["1 of 11"]


def test_charts_give_their_values_under_the_pointer(page, show):
    chart = lines(["a"])
    chart["series"][0]["points"] = [[10**9, 5], [10**9 + 100, 1234567], [10**9 + 300, 0]]
    show(charts=[chart, heat_map(range(100, 140), columns=8)])
    page.mouse("svg.plot", 800, 100).perform()
    assert page.visible(".tooltip") == ["a: 1,234,567 words at 1,000,000,100 cycles"]
    page.mouse(".heat-map canvas", 56 + 2.5 * 48, 1.5 * 24).perform()
    assert page.visible(".tooltip") == ["Cell: 10\nBytes: 110"]


def test_a_dot_gives_its_own_figures_and_a_zoomed_axis_keeps_its_ticks(page, show):
    trials = [(500_000, 170), (140_000, 160), (330_000, 165), (141_000, 210), (150_000, 180)]
    dots = {"label": "Late", "style": POINTS,
            "points": [[*trial, f"trial {number}"] for number, trial in enumerate(trials)]}
    show(tables=[table([f"trial {number}" for number in range(5)])],
         charts=[{"kind": LINES, "name": "trials", "log_x": True, "series": [dots],
                  "x_label": "Size (bits)", "y_label": "Cycles"}])
    places = re.findall(r"M([\d.]+),([\d.]+)", page.find(".series").get_attribute("d"))
    top = float(page.find("svg.plot svg").get_dom_attribute("y")) + 4
    width = float(page.find("svg.plot svg").get_dom_attribute("width")) - 8
    for number, ((bits, cycles), (x, y)) in enumerate(zip(trials, places, strict=True)):
        page.at_x("#chart-trials", float(x) / width, top + float(y)).perform()
        assert page.visible(".tooltip") == [
            f"trial {number}, Late: {cycles} cycles at {bits:,} bits"]
    ActionChains(page.driver).click().perform()
    assert page.figures()["peak"] == ["4,000"]
    page.press("Close")
    page.at_x("#chart-trials", 0.01, 99).click_and_hold().move_by_offset(50, 0).release().perform()
    ticks = [float(tick.replace(",", "")) for tick in page.visible(".x-tick")]
    assert len(ticks) >= 4 and 139_000 < ticks[0] < ticks[-1] < 150_000


def pixel(page, x, y):
    return page.driver.execute_script("""
        const context = new OffscreenCanvas(1, 1).getContext('2d');
        context.drawImage(document.querySelector('.heat-map canvas'), -arguments[0], -arguments[1]);
        return [...context.getImageData(0, 0, 1, 1).data].slice(0, 3);""", x, y)


def test_a_heat_map_has_a_choice_of_scale(page, show):
    show(charts=[heat_map([100, 101, 102, 103, 200], columns=5)])
    colours, spread = map(Select, page.driver.find_elements("css selector", ".heat-map select"))
    colours.select_by_visible_text("Grey")
    lightest, darkest = 0xe6, 0x33
    for choice, share, legend in (("Least to most", 0.02, "100 150 200"),
                                  ("From zero", 0.51, "0 100 200"), ("By rank", 0.5, "100 102 200"),
                                  ("Logarithmic", 0.03, "100 141 200")):
        spread.select_by_visible_text(choice)
        assert pixel(page, 56 + 2 * 48 + 9, 9) == pytest.approx(
            [lightest + share * (darkest - lightest)] * 3, abs=3)
        assert page.visible(".ramp div span") == legend.split()


@pytest.mark.parametrize("name", ["fill", "peaks", "graph", "timeline"])
def test_a_chart_is_saved_as_an_image(page, show, tmp_path, name):
    keys = [*HOSTILE[4:6], "a\x01b"]
    show(charts=[lines(keys), bars(keys), chain(keys), timeline(keys)])
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.find(f"#chart-{name} header button:nth-last-child(2)").click()
    saved = tmp_path / f"{name}.png"
    WebDriverWait(page.driver, 60, 0.05).until(lambda _: saved.exists() and saved.stat().st_size)
    width, = struct.unpack_from(">I", saved.read_bytes(), 16)
    assert width == 2 * page.find(f"#chart-{name}").rect["width"]
    coloured = page.driver.execute_async_script("""
        const [source, done] = arguments, image = new Image();
        image.onload = () => {
          const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
          context.drawImage(image, 0, 0);
          const {data} = context.getImageData(0, 0, image.width, image.height);
          let count = 0;
          for (let i = 0; i < data.length; i += 4) count += Math.abs(data[i] - data[i + 2]) > 60;
          done(count);
        };
        image.src = source;""", f"data:image/png;base64,{b64encode(saved.read_bytes()).decode()}")
    assert coloured > 3000


def test_a_chart_fills_the_screen_and_returns(page, show):
    show(**whole(["a", "b"]))
    size = "node.getBoundingClientRect().height / innerHeight"
    before = page.visible("#chart-fill svg.plot", "node.getBoundingClientRect().height")
    page.find("#chart-fill header button:last-child").click()
    WebDriverWait(page.driver, 60, 0.05).until(
        lambda _: page.visible(":fullscreen #chart-fill", size) == [pytest.approx(1, abs=0.01)])
    assert page.visible("#chart-fill svg.plot", size)[0] > 0.6
    page.press("Leave full screen")
    WebDriverWait(page.driver, 60, 0.05).until(lambda _: not page.visible(":fullscreen"))
    assert page.visible("#chart-fill svg.plot", "node.getBoundingClientRect().height") == before


def test_on_a_phone_names_are_whole_and_stay_beside_their_figures(page, show):
    keys = names(12)
    columns = [{"name": "name"}] + [{"name": f"figure_{number}"} for number in range(9)]
    rows = [{"key": key, "cells": [key] + [10**6] * 9} for key in keys]
    page.resize(390)
    show(tables=[{"name": "wide", "columns": columns, "rows": rows}],
         charts=[lines(keys, panels=True), bars(keys), timeline(keys)])
    assert page.visible("html", "node.scrollWidth <= innerWidth") == [True]
    assert set(page.visible(".bar-label, td.name", "node.scrollWidth - node.clientWidth")) == {0}
    assert page.visible(".heading") == keys[:8]
    assert page.overprinted("svg.plot text, .tick") == []
    page.driver.execute_script("document.querySelector('.scroll').scrollLeft = 9999")
    name, last = page.visible("tbody tr:first-child > :is(.name, :last-child)",
                              "node.getBoundingClientRect().toJSON()")
    assert 0 < name["left"] < name["right"] < last["left"] < last["right"] < 390
    page.driver.execute_script("""
        window.drawn = [];
        CanvasRenderingContext2D.prototype.fillText = text => drawn.push(text);
        dispatchEvent(new Event('resize'));""")
    assert set(keys[:3]) <= set(page.visible("html", "drawn")[0])


def test_bars_are_as_long_as_their_values(page, show):
    show(charts=[bars(list("abcd"), featured=2)])
    page.press("Show all")
    widths = page.visible(".bar", "node.getBoundingClientRect().width")
    assert [width / widths[-1] for width in widths] == pytest.approx([4, 3, 2, 1], rel=0.01)


def window_of(page):
    return page.visible(CANVAS, "[+node.dataset.from, +node.dataset.to]")[0]


def x_of(page, moment):
    start, end = window_of(page)
    left = float(page.find(CANVAS).get_attribute("data-left"))
    return left + (moment - start) / (end - start) * (page.find(CANVAS).rect["width"] - left - 8)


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


def test_finding_a_span_counts_the_matches_and_jumps_to_each(page, show):
    show(charts=[timeline(["main", "other"], frames=300)])
    page.type(".timeline input", "STEP 25")
    for count, frame in ((1, 25), (2, 25), (3, 250)):
        assert page.visible(".matches") == [f"{count} of 22"]
        assert details(page)["Span"] == f"step {frame}"
        assert window_of(page) == pytest.approx([100 * frame - 20, 100 * frame + 100])
        page.find(".timeline input").send_keys(Keys.ENTER)
    page.type(".timeline input", "zebra")
    assert page.visible(".matches") == ["No match"]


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


def test_the_chosen_theme_survives_a_reload(page, show):
    show(**whole(["a", "b"]))
    for label, dark in (("Dark", True), ("Light", False)):
        page.press(label)
        page.driver.refresh()
        assert (max(channels(page, "body", "background-color")) < 64) == dark


def test_hostile_text_stays_text(page, show):
    show(**hostile())
    assert page.visible("#chart-fill .legend > span") == HOSTILE
    for number, text in enumerate(HOSTILE):
        page.mouse(f"tbody tr:nth-child({number + 1})", 9, 9).click().perform()
        assert docked(page) == [text, text]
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


def test_reasons_sort_by_their_numbers_and_shapes_by_their_dimensions(page, show):
    reasons = ["9 cycles lost", "about 56 cycles lost", "at least 300 cycles lost",
               "1,204 cycles lost", "12,000 cycles lost", "deadlock"]
    shapes = ["2,4096", "8,128", "8,1024", "16,128", "16,128;4", "512,2"]
    show(tables=[{"name": "t", "columns": [{"name": "reason"}, {"name": "shape"}],
                  "rows": [{"cells": [reasons[i], shapes[i]]} for i in (3, 5, 0, 2, 4, 1)]}])
    for column in (1, 2):
        page.find(f"th:nth-child({column})").click()
        assert page.visible(FIRST_CELLS) == reasons


# The numbers in a node that lie on more than one line, and how many lines it has.
SPLIT_NUMBERS = """(() => {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT), range = new Range();
    const split = [], tops = new Set();
    while (walker.nextNode()) {
      for (const {0: number, index} of walker.currentNode.data.matchAll(/\\d+/g)) {
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + number.length);
        if (range.getClientRects().length > 1) split.push(number);
        tops.add(range.getBoundingClientRect().top);
      }
    }
    return [split, tops.size > 1];
  })()"""


def test_a_shape_wraps_between_its_numbers(page, show):
    shape = ";".join(["16384,32,12800,128"] * 4 + ["11008,16384", "4096"])
    page.resize(390)
    show(tables=[table([shape, "2,2"])], charts=[bars([shape])],
         findings=[{"kind": "slow", "severity": 1, "subject": shape, "message": "It is slow."}])
    page.click("tbody td")
    parts = page.visible("tr.selected .name, .finding, .bar-label:not(:empty), .dock h2",
                         f"node.textContent.includes(';') && {SPLIT_NUMBERS}")
    assert [part for part in parts if part] == [[[], True]] * 4
    assert page.visible("tr.selected .name") == [shape]


@pytest.mark.parametrize("pause", [0, 0.3], ids=["quick", "slow"])
def test_zooming_out_by_a_double_click_keeps_the_selection(page, show, pause):
    show(tables=[table(["a", "b"])], charts=[lines(["a", "b"], panels=True)])
    page.click("tr[data-key=b] td")
    whole_axis = page.visible("#chart-fill .x-tick")
    page.at_x("#chart-fill", 0.2, 80).click_and_hold().move_by_offset(99, 0).release().perform()
    assert page.visible("#chart-fill .x-tick") != whole_axis
    left, top = page.visible("#chart-fill svg.plot",
                             "(({x, y}) => [x, y])(node.getBoundingClientRect())")[0]

    def click(count):
        for kind in ("mousePressed", "mouseReleased"):
            page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", {
                "type": kind, "x": left + 400, "y": top + 80, "button": "left",
                "clickCount": count})

    click(1)
    time.sleep(pause)
    click(2)
    time.sleep(0.3 - pause)
    assert page.visible("#chart-fill .x-tick") == whole_axis
    assert page.visible(".dock h2") == ["b"]
    click(1)
    assert page.visible(".dock h2") == ["a"]


def test_a_single_click_selects_in_a_zoomed_chart_too(page, show):
    show(charts=[lines(["a", "b"], panels=True)])
    page.at_x("#chart-fill", 0.2, 80).click_and_hold().move_by_offset(99, 0).release().perform()
    page.at_x("#chart-fill", 0.7, 80).click().perform()
    assert WebDriverWait(page.driver, 60, 0.05).until(lambda _: page.visible(".dock h2")) == ["a"]


def test_a_cropped_graph_counts_the_marks_that_are_out_of_sight(page, show):
    graph = chain(names(120))
    graph["edges"][-1]["marked"] = True
    page.resize(390)
    show(charts=[graph])
    assert page.visible(".cropped") == [
        "Part of the graph: drag to pan, or Fit. 1 marked part is out of sight."]
    page.press("Fit")
    assert page.visible(".cropped") == []


def test_on_a_phone_a_leading_table_needs_no_scrolling(page, show):
    cells = ["rtl/a_long_name_of_a_file.sv", 12, "drops words at 51, with a pause at m_axis", None]
    page.resize(390)
    show(tables=[{"name": "edits", "leads": True, "rows": [{"cells": cells}],
                  "columns": [{"name": name} for name in ("file", "line", "reason", "caveat")]}])
    assert page.visible("td", "node.dataset.column") == ["file", "line", "reason"]
    assert max(page.visible("td", "node.getBoundingClientRect().right")) <= 390
