"""Which FIFOs the charts show, and on which axes."""
from fifo.logs import events_of, verbose_log, write
from report.pictures import colours_by_name, texts
from support import run


def plot(folder, **delays):
    """Each FIFO takes a word in every cycle, and holds it for its delay."""
    for name, delay in delays.items():
        events = events_of(range(2000), range(delay, 2000 + delay))
        write(folder / "logs" / f"{name}.log", verbose_log(events))
    run("report", folder / "logs", "-o", folder)


def is_logarithmic(folder, chart):
    return "set logscale x" in (folder / "plots" / f"{chart}.gp").read_text()


def test_flat_and_repeated_curves_get_no_panel(tmp_path):
    plot(tmp_path, wire=1, long=900, twin=900, short=5, tiny=3, other_wire=1)
    for chart in ("occupancy", "latency", "latency_distribution"):
        assert list(colours_by_name(tmp_path, chart)) == ["long", "short", "tiny"]
    assert any(text.endswith("No other FIFO has a latency above 900 cycles.")
               for text in texts(tmp_path, "latency"))
    assert is_logarithmic(tmp_path, "latency_distribution") and is_logarithmic(tmp_path, "peak")


def test_values_of_one_size_keep_a_linear_axis(tmp_path):
    plot(tmp_path, a=30, b=50, c=20)
    assert not is_logarithmic(tmp_path, "latency_distribution")
    assert not is_logarithmic(tmp_path, "peak")
    assert {"peak 50", "peak 30", "peak 20"} <= set(texts(tmp_path, "occupancy"))


def test_a_design_with_only_flat_curves_still_shows_some(tmp_path):
    plot(tmp_path, **dict.fromkeys("abcde", 1))
    assert list(colours_by_name(tmp_path, "occupancy")) == ["a", "b", "c"]
