#!/usr/bin/env python3
"""Runs sheen beside glslc, one process a shader, and prints how they compare. bench/README.md has the method."""
from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GNU_TIME = "/usr/bin/time"
HEADER_WORDS = 5


@dataclass
class Job:
    name: str
    folder: Path
    arguments: list[str]


@dataclass
class Cost:
    seconds: float
    kibibytes: int
    instructions: int


class CompileError(Exception):
    pass


def example_jobs() -> list[Job]:
    return [Job(path.name, path.parent, [path.name]) for path in sorted((ROOT / "examples").glob("*.*"))
            if path.suffix != ".json"]


def listed_jobs(listing: Path) -> list[Job]:
    rows = [json.loads(line) for line in listing.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    return [Job(row.get("id", row["file"]), listing.parent, [*row.get("args", []), row["file"]])
            for row in rows if row.get("lang", "glsl") == "glsl"]


def count_instructions(module: bytes) -> int:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    count, at = 0, HEADER_WORDS
    while at < len(words):
        count, at = count + 1, at + max(words[at] >> 16, 1)
    return count


def peak_kibibytes(command: list[str], folder: Path) -> int:
    """A child's peak starts at its parent's, so the parent here is the small GNU time and not Python."""
    run = subprocess.run([GNU_TIME, "--quiet", "--format=%M", *command], cwd=folder, capture_output=True, text=True,
                         errors="replace")
    lines = run.stderr.splitlines()
    if run.returncode:
        raise CompileError(f"{Path(command[0]).name} failed: {lines[0]}")
    return int(lines[-1])


def cpu_seconds(command: list[str], folder: Path) -> float:
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def measure(job: Job, programs: list[str], level: str, runs: int) -> list[Cost]:
    """One cost for each program. Their runs alternate, so that a busy spell slows both."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.spv")
        commands = [[program, level, *job.arguments, "-o", str(output)] for program in programs]
        costs = []
        for command in commands:
            kibibytes = peak_kibibytes(command, job.folder)
            costs.append(Cost(float("inf"), kibibytes, count_instructions(output.read_bytes())))
        for _ in range(runs):
            for command, cost in zip(commands, costs):
                output.unlink()
                cost.seconds = min(cost.seconds, cpu_seconds(command, job.folder))
    return costs


def ratios(ours: Cost, theirs: Cost) -> tuple[float, float, float]:
    return theirs.seconds / ours.seconds, ours.kibibytes / theirs.kibibytes, ours.instructions / theirs.instructions


def print_row(name: str, width: int, figures: list[str]) -> None:
    print(f"{name:{width}}" + "".join(f"{figure:>10}" for figure in figures), flush=True)


def compare(jobs: list[Job], programs: list[str], level: str, runs: int) -> bool:
    width = max(len("geometric mean"), *(len(job.name) for job in jobs))
    print(f"{'':{width}}{'CPU time (ms)':>30}{'peak memory (MiB)':>30}{'SPIR-V instructions':>30}")
    print_row("", width, ["sheen", "glslc", "speed-up", *["sheen", "glslc", "ratio"] * 2])

    all_ratios = []
    for job in jobs:
        try:
            ours, theirs = measure(job, programs, level, runs)
        except CompileError as error:
            print(f"{job.name:{width}}  {error}")
            continue
        speed, memory, size = ratios(ours, theirs)
        all_ratios.append((speed, memory, size))
        print_row(job.name, width, [
            f"{ours.seconds * 1000:.2f}", f"{theirs.seconds * 1000:.2f}", f"{speed:.1f}x",
            f"{ours.kibibytes / 1024:.1f}", f"{theirs.kibibytes / 1024:.1f}", f"{memory:.3f}",
            str(ours.instructions), str(theirs.instructions), f"{size:.3f}"])

    if all_ratios:
        speed, memory, size = map(statistics.geometric_mean, zip(*all_ratios))
        print_row("geometric mean", width, ["", "", f"{speed:.1f}x", "", "", f"{memory:.3f}", "", "", f"{size:.3f}"])
    print(f"{len(all_ratios)} of {len(jobs)} jobs were compiled by both")
    return len(all_ratios) == len(jobs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="?", type=Path, help="a job list (default: the shaders in examples/)")
    parser.add_argument("--sheen", default=str(ROOT / "build/sheen"))
    parser.add_argument("--glslc", default="glslc")
    parser.add_argument("--level", choices=["O", "Os", "O0"], default="O")
    parser.add_argument("--runs", type=int, default=5, help="how many times to time each; the least counts")
    parser.add_argument("--only", metavar="REGEX", default="", help="only the jobs whose name matches")
    parser.add_argument("--every", metavar="N", type=int, default=1, help="only every Nth job")
    options = parser.parse_args()

    programs = [os.path.abspath(shutil.which(name) or parser.error(f"cannot find {name}"))
                for name in (options.sheen, options.glslc, GNU_TIME)][:2]
    if min(options.runs, options.every) < 1:
        parser.error("--runs and --every must be at least 1")
    try:
        jobs = listed_jobs(options.jobs) if options.jobs else example_jobs()
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"cannot read the job list: {error!r}")
    jobs = [job for job in jobs if re.search(options.only, job.name)][::options.every]
    if not jobs:
        parser.error("there are no jobs")
    return 0 if compare(jobs, programs, f"-{options.level}", options.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
