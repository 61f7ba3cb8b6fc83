#!/usr/bin/env python3
"""Counts the instructions that generated soft float executes on riscv32, beside libgcc's soft-fp.

Both sides are the same kernels, legalized for riscv32 with and without its routines, and compiled by clang -O2 with no
passes of LLVM's before its code generator. Their operands are normal numbers, and their results must be the same.
"""

import argparse
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

CALLS = 200
OPERATIONS = {"add": "fadd", "multiply": "fmul", "divide": "fdiv", "compare": "fcmp olt"}
PACKING = {"float": "<f4x", "double": "<d"}
KERNELS = [(operation, kind) for kind in PACKING for operation in OPERATIONS]
MACHINE = ("-march=rv32imac", "-mabi=ilp32")
BARE = 'include "riscv32.td"\ndef bare : RISCV32 { let Routines = []; let RenamedRoutines = []; }\n'
START = """
typedef void kernel(const void *, void *);
kernel %(names)s;
static kernel *const kernels[] = {%(names)s};
static const unsigned char in[][2 * 8 * %(calls)d] __attribute__((aligned(8))) = {%(operands)s};
static unsigned long long out[sizeof kernels / sizeof *kernels][%(calls)d];

static inline __attribute__((always_inline)) void system_call(long number, long x, long y, long z)
{
    register long a7 __asm__("a7") = number, a0 __asm__("a0") = x, a1 __asm__("a1") = y, a2 __asm__("a2") = z;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a7), "r"(a1), "r"(a2) : "memory");
}

void _start(void)
{
    for (unsigned k = 0; k < sizeof kernels / sizeof *kernels; k++)
        for (int i = 0; i < %(calls)d; i++)
            kernels[k](&in[k][2 * 8 * i], &out[k][i]);
    system_call(64, 1, (long)out, sizeof out);
    system_call(93, 0, 0, 0);
}
"""


def kernel(operation: str, kind: str) -> str:
    return f"""function @{operation}_{kind}(%in: ptr, %out: ptr) {{
  %second = ptradd %in, i32 8 : ptr
  %x = load %in align 8 : {kind}
  %y = load %second align 8 : {kind}
  %r = {OPERATIONS[operation]} %x, %y : {"i32" if operation == "compare" else kind}
  store %out, %r align 8
  ret
}}
"""


def operands(kind: str) -> str:
    draw = random.Random(kind)
    numbers = (draw.choice((-1, 1)) * draw.uniform(1, 2) * 2.0 ** draw.randint(-8, 8) for _ in range(2 * CALLS))
    return "{" + ",".join(str(byte) for x in numbers for byte in struct.pack(PACKING[kind], x)) + "}"


def run(folder: Path, *command: str) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, cwd=folder, capture_output=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr.decode()[:2000]}")
    return done


def execute(tool: str, target: str, folder: Path) -> tuple[Counter[str], bytes]:
    """The instructions that each kernel and its routines execute, and all the results."""
    run(folder, tool, f"--target={target}", "--emit=llvm", "kernels.dag", "-o", "kernels.ll")
    run(folder, "opt-22", "-passes=always-inline,globaldce", "kernels.ll", "-o", "kernels.bc")
    run(folder, "clang-22", "--target=riscv32-unknown-elf", *MACHINE, "-w", "-O2", "-Xclang", "-disable-llvm-passes",
        "-c", "kernels.bc")
    run(folder, "riscv64-unknown-elf-gcc", *MACHINE, "-O1", "-nostdlib", "-Wl,--no-relax", "start.c", "kernels.o",
        "-lgcc", "-o", "program")
    done = run(folder, "qemu-riscv32", "-singlestep", "-d", "exec,nochain", "program")
    counts: Counter[str] = Counter()
    current = ""
    for function in re.findall(r"^Trace .*\] ?(.*)$", done.stderr.decode(), re.M):
        current = "" if function == "_start" else current or function
        counts[current] += 1
    return counts, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=os.environ.get("LEGALIZE", "build/tools/legalize"),
                        help="default: %(default)s")
    tool = os.path.abspath(parser.parse_args().tool)
    names = [f"{operation}_{kind}" for operation, kind in KERNELS]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bare.td").write_text(BARE)
        (folder / "kernels.dag").write_text("dag 1\n" + "".join(kernel(*k) for k in KERNELS))
        (folder / "start.c").write_text(START % {"names": ", ".join(names), "calls": CALLS,
                                                 "operands": ",".join(operands(kind) for _, kind in KERNELS)})
        ours, our_results = execute(tool, "bare.td", folder)
        theirs, their_results = execute(tool, "riscv32", folder)
    if our_results != their_results or not our_results:
        sys.exit("the generated routines and libgcc's give different results")
    print("| Kernel | Generated | libgcc | Ratio |\n|---|--:|--:|--:|")
    for name in names:
        print(f"| {name.replace('_', ' ')} | {ours[name] / CALLS:.0f} | {theirs[name] / CALLS:.0f} "
              f"| {ours[name] / theirs[name]:.2f} |")
    print(f"| geomean | | | {geometric_mean(ours[name] / theirs[name] for name in names):.2f} |")


if __name__ == "__main__":
    main()
