"""Writes small Ascend profiles."""
import csv
import gzip
import io
import itertools
import json

from support import ROOT

EXAMPLE = ROOT / "docs" / "examples" / "ops" / "decoder"
RATIOS = ["aic_mac_ratio", "aic_scalar_ratio", "aic_mte1_ratio", "aic_mte2_ratio",
          "aic_fixpipe_ratio", "aiv_vec_ratio", "aiv_scalar_ratio", "aiv_mte2_ratio",
          "aiv_mte3_ratio"]
OP_SUMMARY_NAMES = {"Name": "Op Name", "Type": "OP Type", "Accelerator Core": "Task Type",
                    "Start Time(us)": "Task Start Time(us)", "Duration(us)": "Task Duration(us)"}

_clock = itertools.count(1760000000000000, 100)


def call(kind, duration, shapes=None, output=None, core="AI_CORE", types=None, formats=None,
         **more):
    """A row of kernel_details, with a start time of its own."""
    def quoted(text):
        return "N/A" if text is None else f'"{text}"'
    return {"Name": f"{kind}_1", "Type": kind, "Accelerator Core": core,
            "Start Time(us)": f"{next(_clock)}.125\t", "Duration(us)": duration,
            "Input Shapes": quoted(shapes), "Input Data Types": types or "N/A",
            "Input Formats": formats or "N/A", "Output Shapes": quoted(output), **more}


def as_op_summary(calls):
    return [{OP_SUMMARY_NAMES.get(name, name): cell for name, cell in row.items()} for row in calls]


def csv_text(rows, **dialect):
    out = io.StringIO()
    writer = csv.DictWriter(out, list({name: 0 for row in rows for name in row}), restval="N/A",
                            **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def write(path, content):
    if isinstance(content, list):
        content = csv_text(content)
    data = content if isinstance(content, bytes) else content.encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def write_calls(folder, calls):
    write(folder / "kernel_details.csv", calls)
    return folder


def statistic(kind, count, total, core="AI_CORE"):
    return {"OP Type": kind, "Core Type": core, "Count": count, "Total Time(us)": total}


def write_steps(folder, *steps):
    write(folder / "step_trace_time.csv",
          [dict(zip(["Computing", "Communication(Not Overlapped)", "Free"], s)) for s in steps])


def write_device(folder, cores, megahertz):
    write(folder / "PROF_1" / "device_0" / "info.json.0",
          json.dumps({"DeviceInfo": [{"ai_core_num": cores, "aic_frequency": str(megahertz)}]}))


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def totals(report):
    return {row["OP Type"]: row["total_us"] for row in report["tables"]["operators"]}


def details(report):
    return report["tables"]["op_analysis_details"]
