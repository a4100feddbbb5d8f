"""Time and memory of reading files, and of `rocktui analyze` on them.

    python benchmarks/files.py           a million cases in each kind of file
    python benchmarks/files.py --large   also ten million CSV rows

Each figure is the best of three fresh processes, imports included. The data are simulated.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

READ = "import sys, rocktui; rocktui.read(sys.argv[1])"
ROCKIT_HEAD = 'Simulated\n"A" "B"\nL L\n'
KINDS = {
    "CSV": ("truth,A,B\n", "{truth},{a:.8f},{b:.8f}\n"),
    "CSV, ids and labels": ("id,state,A,B\n", "P{case},{label},{a:.8f},{b:.8f}\n"),
    "CSV, 5% missing": ("truth,A,B\n", "{truth},{a:.8f},{gappy}\n"),
    "CSV, decimal commas": ("truth;A;B\n", "{truth};{a:.8f};{b:.8f}\n"),
    "CSV, long": (
        "treatment,case,truth,rating\n",
        "A,{case},{truth},{a:.8f}\nB,{case},{truth},{b:.8f}\n",
    ),
    "ROCKIT": (ROCKIT_HEAD, "{a:.8f} {b:.8f}\n"),
    "ROCKIT, described": (ROCKIT_HEAD, "{a:.8f} {b:.8f} case {case}\n"),
}


def write(path, kind, cases):
    import random

    head, row = KINDS[kind]
    with open(path, "w") as file:
        file.write(head)
        for truth, label in enumerate(["normal", "abnormal"]):
            for case in range(truth, cases, 2):
                a, b = random.gauss(1.3 * truth), random.gauss(1.1 * truth)
                gappy = "NA" if random.random() < 0.05 else f"{b:.8f}"
                line = row.format(case=case, truth=truth, label=label, a=a, b=b, gappy=gappy)
                file.write(line.replace(".", ",") if ";" in head else line)
            file.write("*\n" * (head == ROCKIT_HEAD))


def measure(arguments, runs):
    """Seconds on the clock, seconds of CPU, and peak megabytes."""
    figures = []
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {arguments}")
        cpu = usage.ru_utime + usage.ru_stime
        figures.append((time.perf_counter() - start, cpu, usage.ru_maxrss / 1024))
    return tuple(map(min, zip(*figures, strict=True)))


def shown(arguments, runs):
    return "{:7.2f}{:7.2f}{:7.0f}".format(*measure(arguments, runs))


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the command line sets it.
    jobs = [("ROCKIT", 100), ("CSV", 100), *((kind, 10**6) for kind in KINDS)]
    jobs += [("CSV", 10**7)] * ("--large" in sys.argv)
    print(f"{'cases':>33}", *(f"{job:>8}  CPU s     MB" for job in ["read s", "analyze"]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "study")
        for kind, cases in jobs:
            write(path, kind, cases)
            runs = 1 if cases > 10**6 else 3
            reading = shown(["-c", READ, path], runs)
            whole = shown(["-m", "rocktui", "analyze", path], runs)
            print(f"{kind:22}{cases:11,}  {reading}  {whole}", flush=True)


if __name__ == "__main__":
    main()
