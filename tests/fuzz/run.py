"""Runs the fuzz targets, one at a time: for a number of seconds, or a fixed number of inputs."""
import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path[:1] = [str(HERE.parent), str(HERE.parents[1] / "docs/examples/generators")]

from fuzz.seeds import SEEDS  # noqa: E402

# Inputs in the short run: about two seconds' worth.
SHORT_RUNS = {"sources": 5000, "depths_in_text": 2000, "bench_output": 2000,
              "log_lines": 50000, "csv": 5000, "settings": 3000, "tool_output": 5000,
              "ipu_profile": 200, "operator_database": 300}
USUAL_SHORT_RUNS = 500
LONGEST_INPUT = {"netlist": 65536,
                 "ipu_profile": 65536, "operator_database": 16384, "log_lines": 1024}
USUAL_LONGEST_INPUT = 8192


def fill(folder, contents):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, content in enumerate(contents):
        (folder / str(number)).write_bytes(content)
    return folder


def fuzz(build, name, seconds):
    """A timed run adds to the corpus of earlier ones; the short run starts from the seeds alone."""
    work = build / "runs" / name
    seeds = fill(work / "seeds", SEEDS[name]())
    corpus = work / "corpus" if seconds else fill(work / "short", [])
    corpus.mkdir(exist_ok=True)
    # Addresses differ from run to run, and reach the mutations through traced comparisons.
    length = [f"-max_total_time={seconds}"] if seconds else [
        f"-runs={SHORT_RUNS.get(name, USUAL_SHORT_RUNS)}", "-seed=1", "-use_cmp=0", "-reload=0"]
    scratch = fill(work / "scratch", [])
    with open(work / "log", "wb") as log:
        code = subprocess.call(
            [build / f"fuzz_{name}", *length, "-timeout=10", "-rss_limit_mb=2048",
             f"-max_len={LONGEST_INPUT.get(name, USUAL_LONGEST_INPUT)}", "-close_fd_mask=2",
             f"-artifact_prefix={work}/", f"-dict={HERE}/edges.dict", corpus, seeds],
            stderr=log, env={**os.environ, "FUZZ_FOLDER": str(scratch / "files")})
    said = (work / "log").read_text(errors="replace")
    if code:
        print("\n".join(line for line in said.splitlines()[-150:] if not re.match(r"#\d", line)))
        print(f"{name}: failed; to see it again, give the saved input to {build}/fuzz_{name}")
    else:
        inputs, edges = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", said, re.MULTILINE).groups()
        print(f"{name}: {int(inputs):,} inputs reached {int(edges):,} edges", flush=True)
    return code == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seconds", type=int, default=0)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    targets = [path.stem[len("fuzz_"):] for path in sorted(HERE.glob("fuzz_*.c"))]
    names = arguments.only.split() or targets
    for name in set(names) - set(targets):
        parser.error(f"there is no target '{name}'; choose from {', '.join(targets)}")
    return not all([fuzz(arguments.build, name, arguments.seconds) for name in names])


if __name__ == "__main__":
    sys.exit(main())
