"""From unedited sources to a patch, with nothing cached."""
import json
import os
import shutil

from measure import PROGRAM, ROOT, Result, require_agreement, time_once, work_folder


def run() -> list[Result]:
    work = work_folder("resize")
    shutil.rmtree(work)
    shutil.copytree(ROOT / "docs/examples/packets", work)
    cold = {"FLOWGAUGE_CACHE": str(work / "cache"), "CCACHE_DISABLE": "1"}
    before = os.getcwd()
    os.chdir(work)
    try:
        init = time_once([PROGRAM, "init", "rtl/"], cold)
        (work / "design.ini").write_text(init.stdout)
        search = time_once([PROGRAM, "minimize", "design.ini", "--format", "json"], cold)
    finally:
        os.chdir(before)
    report = json.loads(search.stdout)
    facts = report["facts"]
    require_agreement("the answer", (len(report["tables"]["edits"]), facts["verified"]), (5, True))
    return [Result("init and minimize, five FIFOs of the packet example, cold cache",
                   init.seconds + search.seconds, "s", at_most=60,
                   detail=f"{facts['builds']} builds and {facts['runs']} runs")]
