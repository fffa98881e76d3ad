#!/usr/bin/env python3
"""Times `sheen batch` with one thread and with more, beside a process for each job."""
from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from jobs import Job, chosen_jobs, parser_for, positive


def batch_job(job: Job, output: Path) -> dict[str, object]:
    is_hlsl = job.language == "hlsl"
    return {"tool": "dxc" if is_hlsl else "glslc", "inputs": job.file, "output": str(output),
            "flags": [*job.flags, "-O3" if is_hlsl else "-O"]}


def wall_seconds(commands: list[list[str]], folder: Path) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--threads", type=positive, default=max(os.cpu_count() or 1, 2))
    options = parser.parse_args()
    jobs = chosen_jobs(options, {"glsl", "hlsl"})
    folder = jobs[0].folder

    # A batch's paths start at its list, so that goes beside the one that was given.
    with tempfile.TemporaryDirectory() as scratch, tempfile.NamedTemporaryFile("w", dir=folder) as listing:
        outputs = [Path(scratch, f"{index}.spv") for index in range(len(jobs))]
        json.dump({"version": 1, "jobs": list(map(batch_job, jobs, outputs))}, listing)
        listing.flush()

        batch = [options.sheen, "batch", "--quiet", f"--state={scratch}/state", listing.name]
        ways = {"a process each": [job.command(options.sheen, output) for job, output in zip(jobs, outputs)],
                "1 thread": [[*batch, "--force", "-j1"]],
                f"{options.threads} threads": [[*batch, "--force", f"-j{options.threads}"]],
                "all up to date": [batch]}
        best = dict.fromkeys(ways, float("inf"))
        for _ in range(options.runs):
            for way, commands in ways.items():
                best[way] = min(best[way], wall_seconds(commands, folder))

    for way, seconds in best.items():
        print(f"{seconds:8.3f} s {best['1 thread'] / seconds:7.2f}x  {way}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
