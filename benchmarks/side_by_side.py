"""derive and its peers on the same claims, in one run, at 3 s a claim.

A peer is charged its CPU time without parsing; derive is charged the wall clock, reading included.
Only the verdict is asked for, so derive does not look for repairs.
Needs `pip install cvc5` and the `maxima` program for those two peers. POSIX only.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import derive

HERE = Path(__file__).parent
LIMIT = 3.0

Results = dict[str, tuple[str, float]]
"""The verdict and the seconds for each claim's id."""


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def run_derive(claims: list[dict[str, Any]]) -> Results:
    derive.prove("1 < 2", cache=False)
    results = {}
    for claim in claims:
        start = time.perf_counter()
        try:
            status = str(
                derive.prove(claim["claim"], claim["given"], timeout=LIMIT, syntax="latex", cache=False).status
            )
        except derive.ReadError:
            status = "unread"
        results[claim["id"]] = status, time.perf_counter() - start
    return results


def run_peer(peer: str, claims: Path) -> Results:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "results.jsonl")
        command = [sys.executable, "-m", "benchmarks.peers", claims.resolve(), "--peer", peer, "--out", out]
        subprocess.run(command, check=True, cwd=HERE.parent, stderr=subprocess.DEVNULL)
        return {row["id"]: (row["verdict"], row["cpu_s"]) for row in read_lines(out)}


def decided(results: Results, truth: dict[str, bool]) -> dict[str, float]:
    return {
        name: seconds for name, (got, seconds) in results.items() if got == ("proved" if truth[name] else "refuted")
    }


def median_ms(times: list[float]) -> str:
    return f"{1000 * statistics.median(times):.0f} ms" if times else "-"


def table_row(tool: str, results: Results, ours: Results, truth: dict[str, bool]) -> str:
    right, ours_right = decided(results, truth), decided(ours, truth)
    proved, true = sum(truth[name] for name in right), sum(truth.values())
    wrong = sum(got in ("proved", "refuted") for name, (got, _) in results.items() if name not in right)
    par2 = statistics.mean(right.get(name, 2 * LIMIT) for name in truth)
    both = right.keys() & ours_right.keys()
    medians = [median_ms([times[name] for name in both]) for times in (right, ours_right)]
    cells = [tool, f"{proved}/{true}", f"{len(right) - proved}/{len(truth) - true}", wrong, f"{par2:.2f} s", *medians]
    return f"| {' | '.join(map(str, cells))} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", nargs="?", type=Path, default=HERE / "claims" / "textbook.jsonl")
    parser.add_argument("--peers", nargs="*", default=["sympy", "cvc5", "z3", "maxima"])
    arguments = parser.parse_args()
    claims = read_lines(arguments.claims)
    truth = {claim["id"]: claim["truth"] for claim in claims}
    ours = run_derive(claims)
    print("| tool | proved | refuted | wrong | PAR-2 | its median | derive's, on the same claims |\n|-|-|-|-|-|-|-|")
    print(table_row("derive", ours, ours, truth), flush=True)
    for peer in arguments.peers:
        print(table_row(peer, run_peer(peer, arguments.claims), ours, truth), flush=True)


if __name__ == "__main__":
    main()
