"""The baseline: each verbose log's peak and p99 latency, with pandas."""
import json
import sys

import numpy as np
import pandas as pd


def peak_and_p99(path: str) -> list[int]:
    log = pd.read_csv(
        path, sep=" ", comment="#", header=None, usecols=[1, 2], dtype={1: np.int8, 2: np.int64}
    )
    leaves, cycles = log[1].to_numpy() == 1, log[2].to_numpy()
    ends_cycle = np.append(cycles[1:] != cycles[:-1], True)
    peak = np.cumsum(np.where(leaves, -1, 1))[ends_cycle].max()
    left = cycles[leaves]
    p99 = np.quantile(left - cycles[~leaves][: len(left)], 0.99, method="inverted_cdf")
    return [int(peak), int(p99)]


if __name__ == "__main__":
    print(json.dumps([peak_and_p99(path) for path in sys.argv[1:]]))
