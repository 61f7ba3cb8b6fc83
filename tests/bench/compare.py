#!/usr/bin/env python3
"""Measures the legalizer beside LLVM 22's on the same IR, in one run.

  real       the same as speed, on the files NAME.TARGET.bc in the folder $BENCH_MODULES
  embedding  all the instructions that a JIT spends in the library, counted by callgrind
  speed      time inside type legalization: llc's own timers against `legalize --stats`, best of 3
  growth     our time per operation in blocks of 20,000 operations over that in blocks of 200
  million    a million operations in one function, on a 256 KB stack
  wide       a multiply, a divide and a shift of i65536
  code       machine instructions that llc -O2 makes from our output over those it makes from the input
  memory     the library's peak bytes for each output node
  command    the whole command's time: LLVM's parser and printer against our bridge
  text       how fast .dag text is parsed and printed
  allocator  glibc's malloc against jemalloc
  threads    two threads, with a context each, against one
  work       instructions executed in type legalization, counted by callgrind: slow, but the same on a noisy machine
"""

import argparse
import os
import re
import sys
import tempfile
from datetime import date
from pathlib import Path

import chart
from measures import TARGETS, Workload, run
from tables import MEASURES, SPEED_TARGET

PAGE = Path(__file__).resolve().parents[2] / "docs" / "performance.md"
CHART = "performance.svg"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help="default: all but work; real needs modules")
    parser.add_argument("--workload", action="append", choices=TARGETS, help="may be repeated")
    parser.add_argument("--record", action="store_true", help=f"write the tables and the chart into docs/{PAGE.name}")
    parser.add_argument("--tool", default=os.environ.get("LEGALIZE", "build/tools/legalize"),
                        help="default: %(default)s")
    parser.add_argument("--probe", default="build/tests/bench/probe", help="default: %(default)s")
    args = parser.parse_args()
    for name in args.measures:
        if name not in MEASURES:
            parser.error(f"unknown measure '{name}'; choose from {', '.join(MEASURES)}")
    if args.record and args.workload:
        parser.error("--record takes every workload")
    left_out = ["work"] if os.environ.get("BENCH_MODULES") else ["work", "real"]
    args.measures = args.measures or [name for name in MEASURES if name not in left_out]
    return args


def check_build(tool: str, measures: list[str]) -> None:
    version = run(tool, "--version").splitlines()
    if "a checking build" in version:
        sys.exit(f"{tool} is a checking build, whose times mean nothing: configure without --enable-checking")
    if "allocator" in measures and "with jemalloc" not in version:
        sys.exit(f"{tool} was built without jemalloc, which the measure 'allocator' needs")


def circumstances() -> str:
    cpu = re.findall(r"Model name:\s*(.*)", run("env", "LC_ALL=C", "lscpu"))[0]
    llvm = re.findall(r"LLVM version (\S+)", run("llc-22", "--version"))[0]
    return f"{cpu}, {len(os.sched_getaffinity(0))} cores, LLVM {llvm}, {date.today()}"


def record(sections: dict[str, str]) -> None:
    """Puts each text between the page's <!-- NAME --> and <!-- end -->."""
    page = PAGE.read_text(encoding="utf-8")
    for name, text in sections.items():
        before, start, rest = page.partition(f"<!-- {name} -->\n")
        _, end, after = rest.partition("<!-- end -->")
        if not end:
            sys.exit(f"{PAGE} has no place marked for '{name}'")
        page = f"{before}{start}\n{text}\n\n{end}{after}"
    PAGE.write_text(page, encoding="utf-8")


def main() -> None:
    args = parse_arguments()
    check_build(args.tool, args.measures)
    caption = circumstances()
    print(caption)
    tables = {}
    with tempfile.TemporaryDirectory() as folder:
        for name in args.measures:
            print(f"\n## {name}\n", flush=True)
            measure, usual = MEASURES[name]
            tables[name] = measure([Workload(w, args.tool, args.probe, Path(folder)) for w in args.workload or usual])
            print(tables[name].markdown())
    if "speed" in tables:
        path = PAGE.with_name(CHART) if args.record else Path(CHART)
        path.write_text(chart.draw(tables["speed"].ratios, SPEED_TARGET, caption), encoding="utf-8")
        print(f"\nDrew {path}")
    if args.record:
        sections = {name: table.markdown() for name, table in tables.items() if name != "work"}
        if "speed" in tables:
            sections["run"] = f"Measured on {caption}.\n\n![Times faster than LLVM, by workload]({CHART})"
        record(sections)
        print(f"Wrote {PAGE}")


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"{error.filename}: {error.strerror}")
