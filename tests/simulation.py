"""Writes configurations for the designs in tests/designs, and reads what a run left behind."""
import contextlib
import gzip
import subprocess
import time

from support import PROGRAM, ROOT

DESIGNS = ROOT / "tests" / "designs"
GENERATORS = ROOT / "docs/examples/generators"


def configure(folder, top, text="", sources=None):
    """`text` continues the section [design]. Sources that stay in place share one cached build."""
    path = folder / f"{top}.ini"
    path.write_text(
        f'[design]\ntop = {top}\nsources = "{sources or DESIGNS / f"{top}.sv"}"\n{text}\n'
    )
    return path


def configure_source(folder, source, text=""):
    (folder / "top.sv").write_text(source)
    return configure(folder, "top", text, "top.sv")


def small_graph(folder, shape, text=""):
    ties = "" if shape == "two" else "[ports]\nb_* = 0\n"
    return configure(
        folder,
        "small_graph",
        f"parameters = SHAPE={shape}\n{ties}[run]\nwords = 24\nidle_cycles = 200\n{text}",
    )


def faulty(folder, fault, text=""):
    return configure(folder, "faulty", f"[ports]\nfault = {fault}\n{text}")


def settings(*assignments):
    return [word for assignment in assignments for word in ("--set", assignment)]


VERBOSE = settings("log.debug_fifo=true", "log.fifo_log_verbose=true")


def logs(out, phase="fifo_sizing"):
    """Each log's text, by its file's name less the suffix and the extension."""
    found = {}
    for path in sorted((out / "debug" / "fifo_logs" / phase).glob("*/*.log*")):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        found[path.name.rpartition(".log")[0][:-9]] = content.decode()
    return found


def events(log, direction):
    lines = (line.split() for line in log.splitlines() if line[0] != "#")
    return [(int(word, 16), int(cycle)) for word, way, cycle in lines if int(way) == direction]


def write_depths(folder, depths):
    path = folder / "chosen.csv"
    path.write_text("fifo,depth\n" + "".join(f"{name},{depth}\n" for name, depth in depths.items()))
    return path


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@contextlib.contextmanager
def running(*arguments):
    with subprocess.Popen(
        [PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()
