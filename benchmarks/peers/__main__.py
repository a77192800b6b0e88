"""Run an existing tool on the benchmark:  python -m benchmarks.peers CLAIMS.jsonl --peer NAME --out FILE

Each claim runs in its own forked process, one at a time, and is killed by the kernel after
3 s of CPU. Importing the tool and parsing the claim are not charged. Every output line is
{"id", "verdict": "proved|refuted|unknown", "cpu_s"}. POSIX only.
"""

import argparse
import importlib
import json

import sympy as sp

from benchmarks.peers.claims import Claim
from benchmarks.peers.measuring import measure
from benchmarks.peers.with_maxima import run_maxima
from benchmarks.peers.with_smt import run_cvc5, run_z3
from benchmarks.peers.with_sympy import run_sympy

PEERS = {
    "sympy": (run_sympy, "sympy.physics.units"),
    "z3": (run_z3, "z3"),
    "cvc5": (run_cvc5, "cvc5"),
    "maxima": (run_maxima, None),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims")
    parser.add_argument("--peer", required=True, choices=PEERS)
    parser.add_argument("--out", required=True)
    parser.add_argument("--resume", action="store_true", help="keep FILE and skip the ids in it")
    args = parser.parse_args()
    run, module = PEERS[args.peer]
    if module:
        importlib.import_module(module)
    if args.peer == "sympy":  # pay for SymPy's lazy imports once, outside the clock
        x = sp.Symbol("warm", positive=True)
        sp.simplify(sp.integrate(sp.exp(-x) * x, x) + sp.sin(x) ** 2), sp.ask(x > 1, x > 2)
    with open(args.claims) as lines:
        records = [json.loads(line) for line in lines]
    with open(args.out, "a+" if args.resume else "w+") as out:
        out.seek(0)
        done = {json.loads(line)["id"] for line in out}
        for record in records:
            if record["id"] in done:
                continue
            verdict, cpu = measure(run, Claim(record), record["id"])
            print(json.dumps({"id": record["id"], "verdict": verdict, "cpu_s": round(cpu, 3)}), file=out, flush=True)


if __name__ == "__main__":
    main()
