"""What `flowgauge trace` is measured against: json.load, then calls and total time by name."""
import json
import sys
from collections import defaultdict


def main(path: str) -> None:
    with open(path, encoding="utf-8") as file:
        events = json.load(file)["traceEvents"]
    calls: defaultdict[str, int] = defaultdict(int)
    total: defaultdict[str, float] = defaultdict(float)
    for event in events:
        if event["ph"] == "X":
            calls[event["name"]] += 1
            total[event["name"]] += event["dur"]
    json.dump({name: [calls[name], total[name]] for name in calls}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1])
