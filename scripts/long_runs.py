#!/usr/bin/env python3
"""Repeats the searches that are too long for CI, and records them in data/computed/.

Each is compared with its published table, as far as that goes, with its second computation and with the earlier
record. A search that differs from any is not recorded. docs/performance.md has their times and memory.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent / "data"
RECORDED = ("positions", "gods_number", "counts", "classes", "share")


@dataclass(frozen=True)
class Run:
    """The arguments of `cosetry god`, the published table that it must match, and the arguments of a second search.

    The second may take another `cut` into cosets than the planner's. That names a folder with a share in which no coset
    is done, and a search that has begun keeps its cut.
    """

    question: str
    published: str | None = None
    second: str | None = None
    cut: str | None = None


COSETS = "--method cosets --memory"
# Every move keeps one corner in its place.
CENTRES = "cube:4 --mask 'drop CORNERS WINGS2' --fixed-frame --moves U,Uw,3Uw,R,Rw,3Rw,F,Fw,3Fw"
RUNS = {
    "phase-two": Run("phase-two", "kociemba-2-htm"),
    "edges-no-centres": Run("edges --mask 'drop CENTRES' --up-to-rotation --classes", "edges-nocentres-qtm-modM"),
    "edges-htm": Run("edges --metric htm --classes", "edges-htm", f"edges --metric htm {COSETS} 500M --disk 1G"),
    "edges-qtm": Run("edges --metric qtm --classes", "edges-qtm"),
    "redi": Run("redi --classes", "redi"),
    "two-colour-ufb": Run(f"two-colour {COSETS} 500M --disk 1G", "two-colour-ufb"),
    "cube-depth-10": Run("cube --max-depth 10", "cube3-htm"),
    "cube-depth-11": Run("cube --max-depth 11", "cube3-htm"),
    "cube-given-f2l": Run("cube --given f2l"),
    "cube-u-r-f2": Run(f"cube --moves U,R,F2 {COSETS} 4G", "cube-u-r-f2-htm"),
    "three-colour": Run(
        f"three-colour {COSETS} 16G --antipodes 100",
        second=f"three-colour {COSETS} 21G --antipodes 5000",
        cut="cuts/three-colour",
    ),
    "loopover-3x5": Run("loopover:3x5", second="loopover:5x3"),
    "loopover-3x5-mtm": Run("loopover:3x5 --metric mtm", second="loopover:5x3 --metric mtm"),
    "sample-u-r-f": Run(f"cube --moves U,R,F {COSETS} 16G --part 1/50000"),
    "sample-u-r-m": Run(f"cube --moves U,R,M {COSETS} 16G --part 1/3000"),
    "sample-centres": Run(f"{CENTRES} --max-depth 13 {COSETS} 16G --part 1/250000"),
}


def search(arguments: argparse.Namespace, question: str, cut: str | None = None) -> dict[str, Any]:
    """The table of `question`. Its time and peak memory are printed."""
    command = [arguments.cosetry, "god", *shlex.split(question), "--json", "--threads", arguments.threads]
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        # A search takes up any share below its folder, so the two cuts are kept apart.
        folder = Path(arguments.work_dir or scratch, cut or "planned")
        if cut and not any(folder.glob("*.share")):
            shutil.copytree(DATA / cut, folder, dirs_exist_ok=True)
        if "--part" in question or arguments.work_dir or cut:
            command += ["--work-dir", str(folder)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    times = f"{time.monotonic() - start:.1f} s, {usage.ru_utime + usage.ru_stime:.0f} s of processor time"
    print(f"{question}: {times}, {peak / 1e9:.2f} GB", flush=True)
    table: dict[str, Any] = json.loads(output)
    return table


def check_published(name: str, table: dict[str, Any]) -> None:
    for published in json.loads((DATA / "published.json").read_text()):
        if published["id"] == RUNS[name].published:
            expected = [int(count) for count in published["counts"]]
            found = [int(count) for count in table["classes" if published["id"].endswith("modM") else "counts"]]
            # A table may be the shorter only if it does not claim to be whole.
            ours = found if published["complete"] else found[: len(expected)]
            theirs = expected if table["complete"] else expected[: len(found)]
            if ours != theirs:
                sys.exit(f"{name}: found {found}, but {published['id']} has {expected}")
            return
    if RUNS[name].published:
        sys.exit(f"{name}: no published table is called {RUNS[name].published}")


def antipodes_of(name: str, table: dict[str, Any], second: dict[str, Any] | None) -> list[str]:
    """A scramble for each antipode that either search lists. Together they must not have more than the last level."""
    listed = [antipode for own in (table, second or {}) for antipode in own.get("antipodes", [])]
    scrambles = {json.dumps(antipode["pattern"]): antipode["scramble"] for antipode in listed}
    if len(scrambles) > int(table["counts"][-1]):
        sys.exit(f"{name}: the two searches have different antipodes")
    return list(scrambles.values())


def record(name: str, table: dict[str, Any], second: dict[str, Any] | None) -> None:
    """Writes `table`, unless it differs from what was published, from the `second` or from what was recorded."""
    run, path = RUNS[name], DATA / "computed" / f"{name}.json"
    check_published(name, table)
    if second and second["counts"] != table["counts"]:
        sys.exit(f"{name}: found {table['counts']}, but the second search {second['counts']}")
    earlier = json.loads(path.read_text()) if path.exists() else table
    if any(earlier.get(key) != table.get(key) for key in ("counts", "classes")):
        sys.exit(f"{name}: found {table['counts']}, which differs from {path}")
    begun = f" --work-dir COPY_OF/data/{run.cut}" if run.cut else ""
    heading = {
        "source": "estimated here" if "share" in table else "computed here",
        "command": f"cosetry god {run.question}",
        "agrees_with": run.published,
        "second_computation": run.second and f"cosetry god {run.second}{begun}",
        "checks": table["run"]["checks"],
    }
    found = {key: table[key] for key in RECORDED if key in table}
    if antipodes := antipodes_of(name, table, second):
        found["antipodes"] = antipodes
    path.write_text(json.dumps(heading | found, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(RUNS)}; all by default")
    parser.add_argument("--cosetry", default="cosetry", help="the program to run")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--work-dir", help="where a search keeps its progress, so that it can resume")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(RUNS):
        parser.error(f"there is no run called {name}")
    for name in arguments.names or RUNS:
        run = RUNS[name]
        table = search(arguments, run.question)
        record(name, table, search(arguments, run.second, run.cut) if run.second else None)


if __name__ == "__main__":
    main()
