"""The shaders that a benchmark compiles, and how to run a compiler on one. bench/README.md describes the job list."""
from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class CompileError(Exception):
    pass


@dataclass
class Job:
    name: str
    folder: Path
    file: str
    language: str
    flags: list[str]
    glslc_flags: list[str] | None

    def command(self, sheen: str, output: Path | str) -> list[str]:
        if self.language == "hlsl":
            return [sheen, "dxc", *self.flags, "-O3", self.file, "-Fo", str(output)]
        return [sheen, *self.flags, "-O", self.file, "-o", str(output)]

    def run(self, command: list[str]) -> str:
        """Gives what the command wrote to standard error."""
        run = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, errors="replace")
        if run.returncode:
            raise CompileError(f"{self.name}: {run.stderr.partition(chr(10))[0]}")
        return run.stderr

    def count_lines(self, sheen: str, scratch: Path) -> int:
        """Of the file and its includes, each once."""
        depfile = scratch / "lines.d"
        self.run([*self.command(sheen, scratch / "lines.spv"), "-MD", "-MF", str(depfile)])
        files = shlex.split(depfile.read_text().replace("\\\n", " "))[1:]
        return sum((self.folder / file).read_bytes().count(b"\n") for file in files)


def cpu_seconds(command: list[str], folder: Path) -> float:
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise SystemExit(f"cannot find {name}")
    return os.path.abspath(path)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("jobs", nargs="?", type=Path, default=ROOT / "bench/examples.jsonl", help="a job list")
    parser.add_argument("--sheen", type=program, default=str(ROOT / "build/sheen"))
    parser.add_argument("--runs", type=positive, default=3, help="how many times to time each; the least counts")
    parser.add_argument("--only", metavar="REGEX", default="", help="only the jobs whose name matches")
    parser.add_argument("--every", metavar="N", type=positive, default=1, help="only every Nth job")
    return parser


def chosen_jobs(options: argparse.Namespace, languages: set[str]) -> list[Job]:
    try:
        rows = [json.loads(line) for line in options.jobs.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        jobs = [Job(row.get("id", row["file"]), options.jobs.parent.resolve(), row["file"], row.get("lang", "glsl"),
                    row.get("args", []), row.get("glslc", row.get("args", []))) for row in rows]
    except (OSError, ValueError, KeyError) as error:
        raise SystemExit(f"cannot read the job list: {error!r}") from error
    jobs = [job for job in jobs if job.language in languages and re.search(options.only, job.name)][::options.every]
    if not jobs:
        raise SystemExit("there are no jobs")
    return jobs
