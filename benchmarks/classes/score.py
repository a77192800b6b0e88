"""Grades labelled classes, and counts the outcomes that agree with the labels."""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path


def score(folder, timeout):
    command = [sys.executable, "-m", "derive", "grade", folder / "assignment.toml", folder / "submissions"]
    run = subprocess.run([*command, "--json", "--no-cache", "--timeout", timeout], capture_output=True, check=True)
    graded = json.loads(run.stdout)["submissions"]
    answers = {(each["path"], problem["name"]): problem for each in graded for problem in each["problems"]}
    counts = Counter()
    for label in map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()):
        answer = answers[label["file"], label["problem"]]
        found, wanted = answer["outcome"], label["outcome"]
        agrees = found in (wanted, *label.get("also", ()))
        unfair = not agrees and found != "review" and (found, wanted) != ("incomplete", "wrong")
        located = found == wanted == "wrong" and answer["first_error"]["line"] == label["line"]
        counts.update(answers=1, agrees=agrees, unfair=unfair, wrong=wanted == "wrong", located=located)
        if not agrees:
            print(f"  {label['file']}, problem {label['problem']}: {found}, not {wanted}: {answer['reason']}")
    summary = "outcomes {agrees}/{answers}, first error located {located}/{wrong}, unfair {unfair}"
    print(f"{folder.name}: {summary.format_map(counts)}")
    return counts["unfair"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--timeout", default="3")
    arguments = parser.parse_args()
    sys.exit(sum(score(folder, arguments.timeout) for folder in arguments.folders) > 0)
