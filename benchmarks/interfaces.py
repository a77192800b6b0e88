"""Times each interface on small and large inputs, and prints a table. POSIX only.

Memory is the peak of the largest process. `--profile` shows where the slowest claims spend their time.
"""

import argparse
import cProfile
import json
import os
import pstats
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

from generated import chain, document

import derive

ROOT = Path(__file__).parent.parent
PHI_BOUND = r"(1+x)\log(1+x)-x \ge \frac{x^2}{2+2x/3}"
OUT_OF_REACH = [
    r"\sin(\cos x) + e^{-x^2}\sin(y^3) \le 2 + \sin^2(xy)/z^2 - 0.15",
    r"x^{x^x} + y^{y^y} \ge x^{y^x} + y^{x^y} - 9",
]


def row(name: str, figure: str) -> None:
    print(f"| {name} | {figure} |", flush=True)


def run(*arguments: object) -> tuple[float, float]:
    """Seconds and megabytes of one Python process."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def command(name: str, *arguments: object) -> None:
    seconds, megabytes = run("-m", "derive", *arguments)
    row(name, f"{seconds:.2f} s, {megabytes:.0f} MB")


def timed(calls: Iterable[Callable[[], object]]) -> list[float]:
    times = []
    for call in calls:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times


def median(name: str, calls: Iterable[Callable[[], object]]) -> None:
    row(name, f"{1000 * statistics.median(timed(calls)):.1f} ms")


def start_up(_: Path) -> None:
    median("`import sympy`", [lambda: run("-c", "import sympy")] * 9)
    median("`derive --help`", [lambda: run("-m", "derive", "--help")] * 9)
    cold = ("-m", "derive", "prove", PHI_BOUND, "--given", r"x \ge 0", "--no-cache")
    median("`derive prove`, the φ bound, cold", [lambda: run(*cold)] * 9)


def python(_: Path) -> None:
    import sympy

    random, x, y = Random(1), *sympy.symbols("x y", real=True)
    steps = [" ".join(chain(random)[:3]) for _ in range(200)]
    squares = [sympy.Eq((a * x + y) ** 2, sympy.expand((a * x + y) ** 2)) for a in range(2, 202)]
    large = [sympy.Eq((x + y + a) ** 20, sympy.expand((x + y + a) ** 20)) for a in range(2, 7)]
    derive.prove("1 < 2")
    for name, claims in (("string", steps), ("SymPy object", squares), ("SymPy object of 231 terms", large)):
        median(f"`derive.prove`, algebra, {name}", [lambda claim=claim: derive.prove(claim) for claim in claims])
    proof = derive.prove(PHI_BOUND, r"x \ge 0").proof
    median("a proof as LaTeX", [proof.latex])
    undecided = timed(lambda claim=claim: derive.prove(claim, ["0 < x < 3", "0 < y < 3"]) for claim in OUT_OF_REACH)
    row("the slowest of two hard claims, at a 3 s limit", f"{max(undecided):.2f} s")


def documents(folder: Path) -> None:
    for steps in (200, 500, 5000):
        (folder / f"{steps}.tex").write_text(document(steps, seed=steps))
    lecture, tenth, whole = (folder / f"{steps}.tex" for steps in (200, 500, 5000))
    size = {path: f"{path.stat().st_size / 1000:.0f} KB, {path.stem} steps" for path in (lecture, tenth, whole)}
    command(f"`derive check`, {size[lecture]}, cold", "check", lecture)
    lecture.write_text(lecture.read_text().replace(r"\end{document}", "$$(q+1)^2 = q^2+2q+1$$\n\\end{document}"))
    command("the same after a one-line edit", "check", lecture)
    command("the same with `--html`", "check", lecture, "--html", folder / "report.html")
    command(f"`derive check`, {size[tenth]}", "check", tenth, "--no-cache", "--jobs", 2)
    # In turns, as the speed of a shared machine drifts.
    rounds = [[run("-m", "derive", "check", whole, "--no-cache", "--jobs", jobs) for jobs in (2, 1)] for _ in range(3)]
    names = (f"`derive check`, {size[whole]}", "the same with `--jobs 1`")
    for name, runs in zip(names, zip(*rounds, strict=True), strict=True):
        seconds, megabytes = statistics.median_low(runs)
        row(name, f"{seconds:.2f} s, {megabytes:.0f} MB")


def course(folder: Path) -> None:
    lectures = Path(shutil.copytree(ROOT / "lectures", folder / "lectures"))
    command("`derive build`, the course, cold", "build", lectures, "--out", folder / "notes")
    edited = lectures / "lecture_06.py"
    edited.write_text(edited.read_text("utf-8") + '\nlecture.claim(r"(q+1)^2 \\ge 4q")\n', "utf-8")
    command("the same after editing one lecture", "build", lectures, "--out", folder / "notes")


def profile() -> None:
    from derive.judge import trial
    from derive.judge.prove import pose

    rows = map(json.loads, (ROOT / "benchmarks/claims/textbook.jsonl").read_text("utf-8").splitlines())
    profiles = []
    trial.load()
    for claim in rows:
        with cProfile.Profile() as profiler:
            trial.investigate(pose(claim["claim"], claim["given"], "latex", repair=False).claim, 3.0, lambda _: None)
        profiles.append((pstats.Stats(profiler), claim["id"]))
    for stats, name in sorted(profiles, key=lambda each: -each[0].total_tt)[:3]:
        print(name)
        stats.sort_stats("cumulative").print_stats(25)


def main() -> None:
    groups = {group.__name__: group for group in (start_up, python, documents, course)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=groups, default=list(groups))
    parser.add_argument("--profile", action="store_true")
    arguments = parser.parse_args()
    if arguments.profile:
        return profile()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DERIVE_CACHE_DIR"] = str(Path(folder, "cache"))
        print("| interface | time |\n|-|-|")
        for name in arguments.only:
            groups[name](Path(folder))


if __name__ == "__main__":
    main()
