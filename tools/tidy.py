#!/usr/bin/env python3
"""Runs clang-tidy on C++ files, many to a process.

Nearly all of clang-tidy's time on one file goes to the standard library's headers, so the files of a folder are checked
as one translation unit. Files whose private names clash with others' go into a further unit.
"""
from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

# clang-tidy refuses to run with no check, so a run that only parses names a cheap one.
PARSE_ONLY = "--checks=-*,readability-duplicate-include"


def tidy(build: Path, unit: list[Path], *flags: str) -> subprocess.CompletedProcess[str]:
    includes = [f"--extra-arg=-include{file}" for file in unit[:-1]]
    # The build itself answers for compiler warnings.
    command = ["clang-tidy-14", "--quiet", f"-p={build}", "--extra-arg=-w", "--extra-arg=-ferror-limit=0",
               *includes, *flags, str(unit[-1])]
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


def units_of(build: Path, files: list[Path]) -> list[list[Path]]:
    """Splits files into groups that each compile as one."""
    if len(files) == 1:
        return [files]
    errors = re.findall(r"^(.+?):\d+:\d+: error: .*\[clang-diagnostic-", tidy(build, files, PARSE_ONLY).stdout, re.M)
    if not errors:
        return [files]
    clashing = [file for file in files if str(file) in errors]
    if len(clashing) in (0, len(files)):
        clashing = files[len(files) // 2:]
    return units_of(build, [file for file in files if file not in clashing]) + units_of(build, clashing)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("files", nargs="+", type=Path)
    options = parser.parse_args()

    folders = defaultdict(list)
    for file in options.files:
        folders[file.parent].append(file.resolve())

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        groups = pool.map(lambda files: units_of(options.build, files), folders.values())
        units = sorted((unit for group in groups for unit in group), key=len, reverse=True)
        failures = [run for run in pool.map(lambda unit: tidy(options.build, unit), units) if run.returncode]

    # Every unit repeats the findings in the headers that it includes.
    findings = (finding for run in failures
                for finding in re.split(r"(?m)^(?=\S+ error: )", run.stdout or run.stderr))
    print(*dict.fromkeys(findings), sep="", end="")
    print(f"clang-tidy: {len(options.files)} files in {len(units)} units, of which {len(failures)} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
