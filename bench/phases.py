#!/usr/bin/env python3
"""Prints where sheen's time goes, by phase. bench/README.md has the method."""
from __future__ import annotations

import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from jobs import CompileError, Job, chosen_jobs, cpu_seconds, parser_for

REST = "start-up, files and exit"


def seconds_by_phase(job: Job, sheen: str, output: Path, runs: int) -> dict[str, float]:
    command = job.command(sheen, output)
    best: dict[str, float] = {}
    for _ in range(runs):
        phases: dict[str, float] = defaultdict(float)
        for milliseconds, phase in re.findall(r"(?m)^ *([\d.]+) ms  (.+)$", job.run([*command, "--time-passes"])):
            phases[phase.removesuffix("-again")] += float(milliseconds) / 1000
        phases[REST] = max(cpu_seconds(command, job.folder) - phases.pop("total"), 0)
        best = {phase: min(seconds, best.get(phase, seconds)) for phase, seconds in phases.items()}
    return best


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--language", choices=["glsl", "hlsl"], default="glsl")
    options = parser.parse_args()
    jobs = chosen_jobs(options, {options.language})

    totals: dict[str, float] = defaultdict(float)
    shares: dict[str, float] = defaultdict(float)
    lines = 0
    with tempfile.TemporaryDirectory() as scratch:
        for job in jobs:
            lines += job.count_lines(options.sheen, Path(scratch))
            phases = seconds_by_phase(job, options.sheen, Path(scratch, "out.spv"), options.runs)
            for phase, seconds in phases.items():
                totals[phase] += seconds
                shares[phase] += seconds / sum(phases.values()) / len(jobs)

    whole = sum(totals.values())
    print(f"{'ms':>9}{'of all':>9}{'of a job':>10}{'lines a second':>16}")
    for phase in sorted(totals, key=lambda phase: -totals[phase]):
        speed = lines / max(totals[phase], 1e-6)
        print(f"{totals[phase] * 1000:9.1f}{totals[phase] / whole:9.1%}{shares[phase]:10.1%}{speed:16,.0f}  {phase}")
    print(f"{whole * 1000:9.1f}{'':19}{lines / whole:16,.0f}  in all: {len(jobs)} jobs of {lines:,} lines")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except CompileError as error:
        sys.exit(str(error))
