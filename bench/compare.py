#!/usr/bin/env python3
"""Runs sheen beside its peer, one process a shader, and prints how they compare. bench/README.md has the method."""
from __future__ import annotations

import statistics
import struct
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jobs import CompileError, Job, chosen_jobs, cpu_seconds, parser_for, program

HEADER_WORDS = 5


@dataclass
class Cost:
    seconds: float
    kibibytes: int
    instructions: int


@dataclass
class Row:
    lines: int
    ours: Cost
    theirs: Cost

    def figures(self) -> list[float]:
        ours, theirs = self.ours, self.theirs
        return [self.lines, ours.seconds * 1000, theirs.seconds * 1000, theirs.seconds / ours.seconds,
                ours.kibibytes / 1024, theirs.kibibytes / 1024, ours.kibibytes / theirs.kibibytes,
                ours.instructions, theirs.instructions, ours.instructions / theirs.instructions]


DECIMALS = [0, 2, 2, 1, 1, 1, 3, 0, 0, 3]


def count_instructions(module: bytes) -> int:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    count, at = 0, HEADER_WORDS
    while at < len(words):
        count, at = count + 1, at + max(words[at] >> 16, 1)
    return count


def peak_kibibytes(job: Job, command: list[str]) -> int:
    """A child's peak starts at its parent's, so the parent here is the small GNU time and not Python."""
    return int(job.run([program("time"), "--quiet", "--format=%M", *command]).splitlines()[-1])


def commands_for(job: Job, language: str, sheen: str, output: Path) -> list[list[str]]:
    """sheen's and the peer's."""
    glslc = [program("glslc"), *(job.glslc_flags or []), job.file]
    if language != "spirv":
        return [job.command(sheen, output), [*glslc, "-O", "-o", str(output)]]
    module = str(output.with_name("in.spv"))
    job.run([*glslc, "-o", module])
    flags = ["-O", "--skip-validation", module, "-o", str(output)]
    return [[sheen, "opt", *flags], [program("spirv-opt"), *flags]]


def measure(job: Job, language: str, sheen: str, runs: int) -> Row:
    """The two programs' runs alternate, so that a busy spell slows both."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out.spv")
        commands = commands_for(job, language, sheen, output)
        costs = [Cost(float("inf"), peak_kibibytes(job, command), count_instructions(output.read_bytes()))
                 for command in commands]
        for _ in range(runs):
            for command, cost in zip(commands, costs):
                output.unlink()
                cost.seconds = min(cost.seconds, cpu_seconds(command, job.folder))
        return Row(job.count_lines(sheen, Path(scratch)), *costs)


def print_row(figures: list[float], name: str) -> None:
    print("".join(f"{figure:9.{decimals}f}" for figure, decimals in zip(figures, DECIMALS)), "", name, flush=True)


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--language", choices=["glsl", "hlsl", "spirv"], default="glsl")
    options = parser.parse_args()
    jobs = [job for job in chosen_jobs(options, {"hlsl" if options.language == "hlsl" else "glsl"})
            if job.glslc_flags is not None]

    print(f"#{'':8}{'CPU time (ms)':>27}{'peak memory (MiB)':>27}{'SPIR-V instructions':>27}")
    headings = ["sheen", "peer", "speed-up", *["sheen", "peer", "ratio"] * 2]
    print(f"#{'lines':>8}" + "".join(f"{heading:>9}" for heading in headings))
    rows = []
    for job in jobs:
        try:
            rows.append(measure(job, options.language, options.sheen, options.runs))
            print_row(rows[-1].figures(), job.name)
        except CompileError as error:
            print(f"# {error}")

    if rows:
        print("\n")
        print_row([statistics.geometric_mean(column) for column in zip(*map(Row.figures, rows))], "geometric mean")
        lines = sum(row.lines for row in rows)
        print(f"# Lines a second, in all: sheen {lines / sum(row.ours.seconds for row in rows):,.0f}, "
              f"peer {lines / sum(row.theirs.seconds for row in rows):,.0f}")
    print(f"# {len(rows)} of {len(jobs)} jobs were compiled by both")
    return 0 if len(rows) == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
