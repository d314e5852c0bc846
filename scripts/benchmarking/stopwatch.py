"""Run as `stopwatch.py CORES STDIN STDOUT PROGRAM...`: prints status, CPU s, wall s and peak KiB.

Linux counts a parent's memory in its child's peak, so the parent must be as small as this one.
"""

import os
import sys
import time

if __name__ == "__main__":
    cores, stdin, stdout, *program = sys.argv[1:]
    os.sched_setaffinity(0, map(int, cores.split(",")))
    started = time.perf_counter()
    if not (child := os.fork()):
        os.dup2(os.open(stdin, os.O_RDONLY), 0)
        os.dup2(os.open(stdout, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666), 1)
        os.execvp(program[0], program)
    _, status, usage = os.wait4(child, 0)
    wall = time.perf_counter() - started
    print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss)
