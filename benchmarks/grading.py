"""Times `derive grade` on generated classes, in which no two submissions are the same.

python benchmarks/grading.py --sizes 50 500
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

ASSIGNMENT = r"""
title = "Benchmark"

[[problem]]
given = ['x \ge 0']
goal = '\log(1+x) \ge x - x^2/2'

[[problem]]
given = ['n \in \mathbb{N}', 'X_1, \dots, X_n \text{ i.i.d. Rademacher}', 'S = \sum_{i=1}^n X_i', 't > 0']
goal = '\mathbb{P}(S \ge t) \le e^{-t^2/(2n)}'
may_use = ['markov', '\cosh u \le e^{u^2/2}']

[[problem]]
given = ['a > 0', 'b > 0']
goal = 'a^3 + b^3 \ge ab(a+b)'
"""
FUNCTIONS = ["f", "g", "h", "F", "G", "H", r"\phi", r"\psi"]
LETTERS = ["r", "s", "u", "v", "w", "y", "z", r"\lambda", r"\theta", r"\alpha", r"\beta", r"\tau"]


def logarithm(name, letter, c, slip):
    by_derivative = (
        rf"Let ${name}(x) = {2 * c}\log(1+x) - {2 * c}x + {c}x^2$. Then ${name}(0) = 0$ and"
        rf" $${name}'(x) = \frac{{{2 * c}}}{{1+x}} - {2 * c} + {2 * c - slip}x = \frac{{{2 * c}x^2}}{{1+x}} \ge 0.$$"
        rf" So ${name}(x) \ge 0$, that is, $\log(1+x) \ge x - x^2/2$."
    )
    by_integral = (
        rf"$$\log(1+x) = \int_0^x \frac{{d{letter}}}{{1+{letter}}} \ge \int_0^x (1 - {letter})\,d{letter}"
        rf" = x - \frac{{{c + slip}x^2}}{{{2 * c}}}.$$"
    )
    return [by_derivative, by_integral]


def tail(name, letter, c, slip):
    c = c % 3 + 1
    rate = f"{c}{letter} "
    opening = rf"Let ${letter} > 0$. By Markov's inequality and independence, $$P(S \ge t) \le e^{{-{rate}t}}"
    bound = rf"(\cosh({rate}))^n \le e^{{-{rate}t + n({rate})^2/{2 + 2 * slip}}}.$$"
    closing = rf" Take ${letter} = t/({c}n)$. Then $P(S \ge t) \le e^{{-t^2/(2n)}}$."
    return [rf"{opening} E[e^{{{rate}S}}] = e^{{-{rate}t}} {bound}{closing}", f"{opening} {bound}{closing}"]


def cubes(name, letter, c, slip):
    return [
        rf"$${c}(a^3 + b^3) - {c}ab(a+b) = ({c}a + {c + slip}b)(a-b)^2 \ge 0.$$",
        rf"Put ${letter} = a - b$. Since ${c}{letter}^2 \ge 0$, we have ${c}(a^2 - ab + b^2) \ge {c + slip}ab$."
        r" Multiplying by $a+b$ gives $a^3 + b^3 \ge ab(a+b)$.",
    ]


def write_class(folder, size):
    """Returns the outcome that each answer should get. One in five has a slip."""
    chance, written, expected = random.Random(size), set(), {}
    folder.mkdir()
    while len(written) < size:
        slips = [int(chance.random() < 0.2) for _ in range(3)]
        answers = [
            chance.choice(problem(chance.choice(FUNCTIONS), chance.choice(LETTERS), chance.randint(2, 12), slip))
            for problem, slip in zip((logarithm, tail, cubes), slips, strict=True)
        ]
        text = "".join(f"## Problem {number}\n\n{answer}\n\n" for number, answer in enumerate(answers, 1))
        if text not in written:
            written.add(text)
            name = f"student{len(written):04}.md"
            (folder / name).write_text(text, encoding="utf-8")
            expected[name] = ["wrong" if slip else "correct" for slip in slips]
    return expected


def run(command, output):
    """Wall seconds, CPU seconds and peak bytes, of the command and its workers together."""
    start, peak, cpu = time.perf_counter(), 0, {}
    with output.open("wb") as stream:
        process = psutil.Popen(command, stdout=stream)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                cpu |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
            time.sleep(0.1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, sum(cpu.values()), peak


def measure(size, jobs):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "assignment.toml").write_text(ASSIGNMENT, encoding="utf-8")
        expected = write_class(folder / "class", size)
        command = [sys.executable, "-m", "derive", "grade", folder / "assignment.toml", folder / "class"]
        options = ["--out", folder / "out", "--json", "--no-cache", "--jobs", str(jobs)]
        seconds, cpu, peak = run([*command, *options], folder / "result.json")
        graded = json.loads((folder / "result.json").read_text(encoding="utf-8"))["submissions"]
    pairs = Counter(
        (problem["name"], wanted, problem["outcome"])
        for each in graded
        for wanted, problem in zip(expected[each["path"]], each["problems"], strict=True)
    )
    right = sum(count for (_, wanted, found), count in pairs.items() if wanted == found)
    print(f"{size} submissions: {seconds:.1f} s, {cpu:.1f} s of CPU, {peak / 1e6:.0f} MB, {right}/{3 * size} right")
    for (name, wanted, found), count in sorted(pairs.items()):
        if wanted != found:
            print(f"  problem {name}: {count} {wanted} answers came out {found}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 500])
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    for each_size in arguments.sizes:
        measure(each_size, arguments.jobs)
