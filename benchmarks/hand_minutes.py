"""Fits the guess of a mined task's hand_minutes to SWE-bench Verified's time labels, and cross-validates it.

python -m benchmarks.hand_minutes FILE, where FILE is the set as JSONL, plain or gzipped.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import brentq

from harness.taskgen.instructions import Diff, hand_minutes
from harness.taskgen.swe_bench import HAND_MINUTES

Values = NDArray[np.float64]


def fit(lines: Values, minutes: Values) -> tuple[float, float]:
    """The scale and power, by Poisson regression, whose guesses add up to the labels' total.

    Least squares on the logarithms would fit the median, and so understate every sum of minutes.
    """
    size = np.log1p(lines)
    wanted = np.average(size, weights=minutes)
    power = brentq(lambda power: np.average(size, weights=(1 + lines) ** power) - wanted, -3, 3)
    return float(minutes.sum() / ((1 + lines) ** power).sum()), float(power)


def fitted(lines: Values, minutes: Values, unseen: Values) -> Values:
    scale, power = fit(lines, minutes)
    return np.array([hand_minutes(one, scale, power) for one in unseen])


GUESSES: dict[str, Callable[[Values, Values, Values], Values]] = {
    "fitted": fitted,
    "constant": lambda lines, minutes, unseen: np.full(len(unseen), minutes.mean()),
    "15 + lines / 2": lambda lines, minutes, unseen: np.minimum(5 * np.round((15 + unseen / 2) / 5), 240),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    records = pd.read_json(parser.parse_args().file, lines=True)
    lines = np.array([Diff(patch, "").source_lines for patch in records["patch"]], dtype=float)
    minutes, repos = (
        np.array([HAND_MINUTES[label] for label in records["difficulty"]], dtype=float),
        records["repo"].to_numpy(),
    )
    print("minutes = {:.2f} * (1 + lines) ** {:.3f}".format(*fit(lines, minutes)))
    print(f"{len(lines)} labels with a mean of {minutes.mean():.1f}, on up to {lines.max():g} lines")
    print(f"Each of {len(set(repos))} repositories is guessed from the others:")
    for name, guess in GUESSES.items():
        guesses = np.zeros(len(lines))
        for repo in set(repos):
            held_out = repos == repo
            guesses[held_out] = guess(lines[~held_out], minutes[~held_out], lines[held_out])
        errors, ratios = guesses - minutes, np.abs(np.log(guesses / minutes))
        print(
            f"{name:15} mean {guesses.mean():.1f}  RMSE {np.sqrt(np.mean(errors**2)):.1f}  "
            f"MAE {np.abs(errors).mean():.1f}  typical factor {np.exp(ratios.mean()):.2f}"
        )


if __name__ == "__main__":
    main()
