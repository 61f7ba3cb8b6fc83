#!/usr/bin/env python3
"""Counts the instructions that each kernel of kernels.c executes under qemu, its routines included, beside LLVM's own.

Both sides start from the same optimized IR, and end in LLVM's code generator at -O2. Ours is legalized in between. They
must give the same results. The table has each group's geomean of ours over LLVM's, and in brackets its worst.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import geometric_mean

from compare import record
from measures import run

KERNELS = Path(__file__).with_name("kernels.c")
TRIALS = 3
# The triple, clang's flags, and the emulator.
MACHINES = {
    "x86-64": ("x86_64-linux-gnu", "", "qemu-x86_64"),
    "x86-64-v3": ("x86_64-linux-gnu", "-march=x86-64-v3", "qemu-x86_64 -cpu max"),
    "i686": ("i686-linux-gnu", "-march=i686", "qemu-i386"),
    "aarch64": ("aarch64-linux-gnu", "", "qemu-aarch64"),
    "arm": ("arm-linux-gnueabihf", "-march=armv7-a -mfpu=vfpv3-d16", "qemu-arm"),
    "riscv64": ("riscv64-linux-gnu", "-march=rv64gc", "qemu-riscv64"),
    "s390x": ("s390x-linux-gnu", "-march=z10", "qemu-s390x"),
    "s390x-z13": ("s390x-linux-gnu", "-march=z13", "qemu-s390x"),
}
DRIVER = """
#include <stdio.h>
const int shift_64 = 64, shift_128 = 128, shift_192 = 192, shift_1024 = 1024;
typedef void kernel(const void *, void *);
kernel %(names)s;
static kernel *const kernels[] = {%(names)s};
static unsigned char in[1024] __attribute__((aligned(64))), out[256] __attribute__((aligned(64)));
__attribute__((noipa)) void enter(void) {}
__attribute__((noipa)) void leave(void) {}
int main(void)
{
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        unsigned state = 1, digest = 0;
        for (int trial = 0; trial < %(trials)d; trial++) {
            for (unsigned i = 0; i < sizeof in; i++)
                in[i] = (state = state * 1664525 + 1013904223) >> 24;
            __builtin_memset(out, 0, sizeof out);
            enter();
            kernels[k](in, out);
            leave();
            for (unsigned i = 0; i < sizeof out; i++)
                digest = digest * 31 + out[i];
        }
        printf("%%u\\n", digest);
    }
}
"""
Outcomes = dict[str, tuple[float, str]]  # instructions a call, and a digest of the results


class Machine:
    def __init__(self, target: str, folder: Path) -> None:
        self.triple, flags, emulator = MACHINES[target]
        self.clang = ["clang-22", f"--target={self.triple}", *flags.split(), "-w", "-O2", "-fno-pic",
                      "-fno-crash-diagnostics"]
        self.emulator, self.folder = emulator.split(), folder

    def compile(self, code: Path) -> Path | None:
        """None if LLVM's code generator fails."""
        output = code.with_suffix(".o")
        command = [*self.clang, "-Xclang", "-disable-llvm-passes", "-c", str(code), "-o", str(output)]
        return None if subprocess.run(command, capture_output=True, check=False).returncode else output

    def count(self, program: Path) -> Counter[int]:
        counts: Counter[int] = Counter()
        calls, is_inside = 0, False
        with subprocess.Popen([*self.emulator, "-singlestep", "-d", "exec,nochain", program],
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as trace:
            for line in trace.stderr or ():
                if line.endswith(b" enter\n"):
                    is_inside = True
                elif line.endswith(b" leave\n"):
                    calls, is_inside = calls + is_inside, False
                elif is_inside and not line.endswith(b" main\n"):
                    counts[calls // TRIALS] += 1
        return counts

    def execute(self, objects: list[Path], names: list[str]) -> Outcomes:
        driver, program = self.folder / "driver.c", self.folder / "program"
        driver.write_text(DRIVER % {"names": ", ".join(names), "trials": TRIALS})
        run(f"{self.triple}-gcc", "-O2", "-fno-pie", "-static", "-Wl,-z,noexecstack", driver, *objects, "-lm", "-o",
            program)
        digests, counts = run(*self.emulator, program).split(), self.count(program)
        return {name: (counts[i] / TRIALS, digests[i]) for i, name in enumerate(names)}


def extract(source: Path, names: list[str], output: Path) -> Path:
    run("llvm-extract-22", "-S", *(f"--func={name}" for name in names), source, "-o", output)
    return output


def measure(tool: str, target: str, only: str, folder: Path) -> dict[str, tuple[float, float]]:
    """Ours and LLVM's, for each kernel that LLVM can compile."""
    machine, source, legal = Machine(target, folder), folder / "kernels.ll", folder / "legal.ll"
    run(*machine.clang, "-ffp-contract=off", "-Xclang", "-fexperimental-max-bitint-width=65536", "-S", "-emit-llvm",
        KERNELS, "-o", source)
    names = [name for name in re.findall(r"^define .*? @(\w+)\(", source.read_text(), re.M) if re.search(only, name)]
    if not names:
        sys.exit(f"no kernel matches '{only}'")
    run(tool, f"--target={target}", "--emit=llvm", extract(source, names, source), "-o", legal)
    run("opt-22", "-S", "-passes=always-inline,globaldce", legal, "-o", legal)
    ours = machine.execute([machine.compile(legal) or sys.exit(f"{target}: LLVM cannot compile our output")], names)
    alone = {name: machine.compile(extract(source, [name], folder / f"{name}.ll")) for name in names}
    compiled = {name: code for name, code in alone.items() if code}
    theirs = machine.execute(list(compiled.values()), list(compiled)) if compiled else {}
    for name in theirs:
        if ours[name][1] != theirs[name][1]:
            sys.exit(f"{target}: {name} gives another result than LLVM's")
    return {name: (ours[name][0], theirs[name][0]) for name in theirs}


def table(ratios: dict[str, dict[str, list[float]]]) -> str:
    groups = list(dict.fromkeys(group for row in ratios.values() for group in row))
    lines = ["| target | " + " | ".join(groups) + " |", "|---" + "|--:" * len(groups) + "|"]
    for target, row in ratios.items():
        cells = (f"{geometric_mean(row[g]):.2f} ({max(row[g]):.2f})" if g in row else "" for g in groups)
        lines.append(f"| {target} | " + " | ".join(cells) + " |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=os.environ.get("LEGALIZE", "build/tools/legalize"),
                        help="default: %(default)s")
    parser.add_argument("--target", action="append", choices=MACHINES, help="may be repeated; default: all")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the kernels that match")
    parser.add_argument("--record", action="store_true", help="write the table into docs/performance.md")
    args = parser.parse_args()
    if args.record and (args.target or args.only):
        parser.error("--record takes every target and kernel")
    ratios: dict[str, dict[str, list[float]]] = {}
    for target in args.target or MACHINES:
        ratios[target] = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            for name, (ours, theirs) in measure(args.tool, target, args.only, Path(folder)).items():
                ratios[target][name.split("_")[0]].append(ours / theirs)
                print(f"{target:11}{name:34}{ours:9.0f}{theirs:9.0f}{ours / theirs:7.2f}", flush=True)
    print(f"\n{table(ratios)}")
    if args.record:
        record({"executed": table(ratios)})


if __name__ == "__main__":
    main()
