#!/usr/bin/env python3
"""Weighs AVR code for the integer operations, beside LLVM's own: the bytes of text of one module a width, linked with
the routines that it needs, ours or libgcc's. A kernel is left out if LLVM cannot compile it, or calls a routine that
libgcc lacks.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from compare import record
from measures import run

WIDTHS = (8, 16, 24, 32, 64, 65, 128, 256)
CPU = "atmega1284p"
LLC = ("llc-22", "-O2", "-mtriple=avr", f"-mcpu={CPU}", "-filetype=obj")
LINK = ("avr-gcc", f"-mmcu={CPU}", "-nostartfiles", "-Wl,--defsym=__TEXT_REGION_LENGTH__=8M")


def bodies(t: str) -> list[str]:
    """Each computes %r from %x and %y."""
    lines = [f"%r = {op} {t} %x, %y" for op in "add sub mul and udiv sdiv urem srem shl lshr ashr".split()]
    lines += [f"%r = {op} {t} %x, 5" for op in "add mul udiv srem shl ashr".split()]
    lines += [f"%c = icmp {test} {t} %x, %y\n%r = zext i1 %c to {t}" for test in "eq ult sle".split()]
    lines += [f"%r = call {t} @llvm.{op}({t} %x, {t} %y)" for op in "umin smax uadd.sat ssub.sat".split()]
    lines += [f"%r = call {t} @llvm.{op}({t} %x, i1 false)" for op in "ctlz cttz abs".split()]
    lines += [f"%r = call {t} @llvm.{op}({t} %x)" for op in "ctpop bitreverse".split()]
    lines += [f"%p = call {{{t}, i1}} @llvm.{op}.with.overflow({t} %x, {t} %y)\n%v = extractvalue {{{t}, i1}} %p, 0\n"
              f"%o = extractvalue {{{t}, i1}} %p, 1\n%r = select i1 %o, {t} 0, {t} %v"
              for op in "uadd ssub umul".split()]
    return lines


def kernels(bits: int) -> list[str]:
    t = f"i{bits}"
    return [f"define void @k{i}(ptr %a, ptr %b) {{\n%x = load {t}, ptr %a, align 1\n%y = load {t}, ptr %b, align 1\n"
            f"{body}\nstore {t} %r, ptr %a, align 1\nret void\n}}\n" for i, body in enumerate(bodies(t))]


def text_bytes(code: Path) -> int | None:
    """None if it does not compile or link."""
    compiled, linked = code.with_suffix(".o"), code.with_suffix(".elf")
    for command in ([*LLC, code, "-o", compiled], [*LINK, compiled, "-o", linked]):
        if subprocess.run(list(map(str, command)), capture_output=True, check=False,
                          env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}).returncode:
            return None
    return int(run("avr-size", linked).splitlines()[1].split()[0])


def workable(functions: list[str], source: Path) -> list[str]:
    """Those that LLVM can build, found by halves."""
    source.write_text("".join(functions))
    if text_bytes(source):
        return functions
    middle = len(functions) // 2
    return workable(functions[:middle], source) + workable(functions[middle:], source) if middle else []


def row(tool: str, bits: int, folder: Path) -> str:
    source, legal = folder / "source.ll", folder / "legal.ll"
    functions = workable(kernels(bits), source)
    source.write_text("".join(functions))
    run(tool, "--target=avr", "--emit=llvm", source, "-o", legal)
    run("opt-22", "-S", "-passes=always-inline,globaldce", legal, "-o", legal)
    ours, theirs = text_bytes(legal), text_bytes(source)
    if not ours or not theirs:
        raise SystemExit(f"i{bits}: {'LLVM' if ours else 'our'} code does not build")
    return f"| i{bits} | {len(functions)} | {ours:,} | {theirs:,} | {ours / theirs:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=os.environ.get("LEGALIZE", "build/tools/legalize"),
                        help="default: %(default)s")
    parser.add_argument("--record", action="store_true", help="write the table into docs/performance.md")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(args.tool, bits, Path(folder)) for bits in WIDTHS]
    table = "\n".join(["| type | kernels | ours | LLVM | ratio |", "|---|--:|--:|--:|--:|", *rows])
    print(table)
    if args.record:
        record({"avr": table})


if __name__ == "__main__":
    main()
