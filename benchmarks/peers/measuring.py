"""One attempt, in a process of its own with a limit on its CPU time."""

import os
import resource
import signal
import sys

from benchmarks.peers.claims import UNKNOWN, VERDICTS, Unsupported

CPU_S, WALL_S = 3, 60


def measure(run, claim, name, seconds=None):
    """Run one claim in a child under the CPU limit; the exit status carries the verdict."""
    pid = os.fork()
    if pid == 0:
        verdict = UNKNOWN
        try:
            os.setpgid(0, 0)
            resource.setrlimit(resource.RLIMIT_CPU, (CPU_S, CPU_S))
            if seconds:  # a slice of the budget: SIGPROF's default action kills the child
                signal.setitimer(signal.ITIMER_PROF, seconds)
            verdict = run(claim)
        except Unsupported:
            pass
        except Exception as error:
            print(f"{name}: {type(error).__name__}: {error}"[:300], file=sys.stderr, flush=True)
        finally:
            os._exit(10 + VERDICTS.index(verdict))
    signal.signal(signal.SIGALRM, lambda *_: os.killpg(pid, signal.SIGKILL))
    signal.alarm(WALL_S)
    _, status, usage = os.wait4(pid, 0)
    signal.alarm(0)
    code = os.waitstatus_to_exitcode(status) - 10
    return VERDICTS[code] if 0 <= code < 3 else UNKNOWN, usage.ru_utime + usage.ru_stime
