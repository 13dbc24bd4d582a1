"""Runs the benchmarks named on the command line, or all, then prints and plots the results."""
import importlib
import subprocess
import sys
from pathlib import Path

from measure import Result, work_folder


def target_text(result: Result) -> str:
    if result.at_least is not None:
        return f"at least {result.at_least:g}"
    return "" if result.at_most is None else f"at most {result.at_most:g}"


def headroom(result: Result) -> float | None:
    """1 is the target, and more is better."""
    if result.at_least is not None:
        return result.value / result.at_least
    return None if result.at_most is None else result.at_most / max(result.value, 1e-9)


def table(results: list[Result]) -> str:
    lines = ["| Measure | Result | Target | Met | Detail |", "|---|---|---|---|---|"]
    for result in results:
        met = "" if headroom(result) is None else "yes" if result.met else "NO"
        lines.append(f"| {result.measure} | {result.value:.3g} {result.unit} "
                     f"| {target_text(result)} | {met} | {result.detail} |")
    return "\n".join(lines) + "\n"


def plot(results: list[Result], folder: Path) -> None:
    rows = [(result, room) for result in results if (room := headroom(result)) is not None]
    if not rows:
        return
    (folder / "targets.dat").write_text("".join(
        f"{result.measure}: {result.value:.3g} {result.unit}\t{room}\t"
        f"{0x0072B2 if result.met else 0xD55E00}\n" for result, room in rows))
    subprocess.run(["gnuplot"], cwd=folder, check=True, text=True, input=f"""
        set terminal svg size 1100,{110 + 26 * len(rows)} noenhanced background 'white'
        set output 'targets.svg'
        set datafile separator tab
        set title 'Results against their targets'
        set xlabel 'Times better than the target (1 just meets it)'
        set logscale x 2
        set xrange [0.25:*]
        set yrange [{len(rows) - 0.5}:-0.5]
        set lmargin at screen 0.55
        set ytics scale 0
        set arrow from 1, graph 0 to 1, graph 1 nohead dashtype 2 front
        plot 'targets.dat' using 2:0:(1):2:($0-0.35):($0+0.35):3:ytic(1) \\
            with boxxyerror fillstyle solid linecolor rgb variable notitle
    """)


def main(names: list[str]) -> None:
    known = sorted(path.stem.removeprefix("bench_")
                   for path in Path(__file__).parent.glob("bench_*.py"))
    if set(names) - set(known):
        sys.exit(f"choose benchmarks from: {' '.join(known)}")
    results: list[Result] = []
    for name in names or known:
        print(f"Measuring {name}", file=sys.stderr)
        results += importlib.import_module(f"bench_{name}").run()
    folder = work_folder("")
    print(table(results), end="")
    (folder / "results.md").write_text(table(results))
    plot(results, folder)
    print(f"Wrote {folder}/results.md and the plots beside it", file=sys.stderr)


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]).split())
