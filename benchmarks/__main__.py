"""Time lectures_lib beside its peers, and print the tables of docs/performance.md."""

import argparse
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from . import cases, growth, pages

Size = tuple[int, int]
SIZES: dict[str, list[Size]] = {
    "main": [(200, 5), (10**6, 20), (20_000, 300)],
    "other": [(60, 3), (3_000, 12), (300_000, 45), (8_000, 400)],
}


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of two runs or more, and the answer."""
    time.sleep(0.1)  # until the last contestant's BLAS threads stop spinning
    times: list[float] = []
    while len(times) < 2 or sum(times) < 0.3 or (len(times) < 5 and sum(times) < 0.8):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


def duration(seconds: float) -> str:
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def race(case: cases.Case) -> str:
    """The fastest peer's time over ours, in bold if it misses the goal; then ours."""
    ours, answer = best_time(case.ours)
    theirs = []
    for peer in case.peers.values():
        seconds, their_answer = best_time(peer)
        theirs.append(seconds)
        expected = np.ravel(their_answer)
        tiny = 1e-9 * np.abs(expected).max()
        np.testing.assert_allclose(
            np.ravel(answer), expected, rtol=1e-6, atol=tiny, err_msg=case.work
        )
    ratio = min(theirs) / ours
    bold = "**" if ratio < (case.goal or 0) else ""
    return f"{bold}{ratio:.1f}×{bold} ({duration(ours)})"


def show(size: Size) -> str:
    return f"{size[0]:,} × {size[1]:,}"


def print_table(
    header: list[str], text_columns: int, rows: Iterator[list[str]]
) -> None:
    rule = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    print(f"\n| {' | '.join(header)} |\n|{'|'.join(rule)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def races(sizes: list[Size], only: str) -> Iterator[list[str]]:
    at_each_size = [
        chain(cases.through_arrays(*size), cases.through_formulas(*size))
        for size in sizes
    ]
    for row in zip(*at_each_size, strict=True):
        if only in row[0].work:
            peers = dict.fromkeys(x.split(": ")[0] for case in row for x in case.peers)
            goals = ", ".join(f"{x.goal}×" if x.goal else "–" for x in row)
            cells = [race(case) for case in row]
            yield [row[0].work, ", ".join(peers), goals, *cells]


def batches(only: str) -> Iterator[list[str]]:
    for make_case, size in [
        (cases.simulation, (50, 100_000)),
        (cases.simulation, (120, 20_000)),
        (cases.subsets, (200, 12)),
        (cases.subsets, (700, 10)),
    ]:
        if only in (case := make_case(*size)).work:
            yield [case.work, show(size), *case.peers, f"{case.goal}×", race(case)]


def growths() -> Iterator[list[str]]:
    for name, make_work, sizes in growth.WORK:
        for size in sizes:
            X, work = make_work(*size)
            seconds, _ = best_time(work)
            tracemalloc.start()
            work()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield [name, show(size), duration(seconds), f"{peak / X.nbytes:.2f}"]


def imports() -> Iterator[list[str]]:
    for module in ("lectures_lib", "statsmodels.formula.api"):
        timer = f"import time; t = time.perf_counter(); import {module}"
        command = [sys.executable, "-c", f"{timer}; print(time.perf_counter() - t)"]
        seconds = min(float(subprocess.check_output(command)) for _ in range(5))
        yield [f"`{module}`", duration(seconds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tables = ["races", "batches", "growth", "imports", "pages"]
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    parser.add_argument("--sizes", choices=SIZES, default="main", help="of the races")
    parser.add_argument("--only", default="", help="just races with this in their name")
    options = parser.parse_args()
    sizes, only = SIZES[options.sizes], options.only
    chosen = set(options.tables) & set(tables[:2] if only else tables)
    if "races" in chosen:
        print_table(["Work", "Peers", "Goal", *map(show, sizes)], 3, races(sizes, only))
    if "batches" in chosen:
        print_table(["Work", "Size", "Peer", "Goal", "Ratio"], 4, batches(only))
    if "growth" in chosen:
        print_table(["Work", "Size", "Time", "Peak memory / size of X"], 2, growths())
    if "imports" in chosen:
        print_table(["Import", "Time"], 1, imports())
    if "pages" in chosen:
        print()
        if Path("_build/html/index.html").exists():
            pages.main(["--repeats", "3"])
        else:
            print("To time the site's pages too, run `make book` first.")


if __name__ == "__main__":
    main()
