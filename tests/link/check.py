#!/usr/bin/env python3
"""Links legalized code with other people's, on each target's real machine, libc and compiler runtime.

  routines    every routine that the target lists is in its runtime
  c           C that was legalized calls, and is called by, C that the machine's own compiler compiled
  signatures  random signatures cross to and from what LLVM compiles of them untouched
  va_arg      the instruction finds what such callers pass
"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import signatures
from machines import MACHINES, Machine, run

HERE = Path(__file__).resolve().parent
SKIPPED = 77


def module_head(machine: Machine) -> str:
    return "".join(re.findall(r"^target .*\n", run(*machine.clang, "-S", "-emit-llvm", "-xc", "-", "-o", "-"), re.M))


def legalized(args: argparse.Namespace, module: Path) -> Path:
    """The module has the machine's triple, but not always its CPU."""
    output = module.with_suffix(".legal.ll")
    run(args.tool, f"--target={args.name}", "--check", "--emit=llvm", module, "-o", output)
    return output


def check_routines(args: argparse.Namespace, machine: Machine, folder: Path) -> list[str]:
    listed = run(args.tool, "targets", args.name).split("\nroutines")[1].split()
    symbols = sorted({name.split("=")[-1] for name in listed})
    if len(symbols) < 40:
        return [f"only {len(symbols)} routines are listed"]
    source = folder / "main.c"
    source.write_text("int main(void) { return 0; }\n")
    option = "--export" if args.name == "wasm32" else "--require-defined"
    machine.link(folder / "program", source, *(f"-Wl,{option}={symbol}" for symbol in symbols))
    return []


def check_c(args: argparse.Namespace, machine: Machine, folder: Path) -> list[str]:
    ours: dict[str, Path] = {}
    theirs: dict[str, Path] = {}
    for side in ("CALLER", "CALLEE"):
        module, theirs[side] = folder / f"{side}.ll", folder / f"{side}.theirs.o"
        run(*machine.clang, "-O1", f"-D{side}", "-S", "-emit-llvm", HERE / "crossing.c", "-o", module)
        ours[side] = machine.assemble(legalized(args, module))
        run(*machine.compiler, "-O1", "-w", f"-D{side}", "-c", HERE / "crossing.c", "-o", theirs[side])
    failures = []
    for side, other in (("CALLER", "CALLEE"), ("CALLEE", "CALLER")):
        lines = machine.execute(machine.link(folder / "program", ours[side], theirs[other])).splitlines()
        failures += [f"the legalized {side.lower()}: {line}" for line in lines if not line.endswith(" ok")]
        if len(lines) < 16:
            failures.append(f"the legalized {side.lower()} stopped early")
    return failures


def cross_signatures(args: argparse.Namespace, machine: Machine, folder: Path,
                     batch: list[signatures.Signature]) -> list[str]:
    """Where LLVM cannot pass a value even to itself, our code need only agree with itself."""
    head = module_head(machine)
    modules = [folder / f"{name}.ll" for name in ("caller", "callee", "direct")]
    for module, text in zip(modules, signatures.modules(batch)):
        module.write_text(head + text)
    run(*machine.compiler, "-O1", "-c", "-xc", "-", "-o", folder / "driver.o", stdin=signatures.driver(len(batch)))

    def lines(*objects: Path) -> list[str]:
        return machine.execute(machine.link(folder / "program", folder / "driver.o", *objects)).split()

    caller, callee, direct = (machine.assemble(legalized(args, module)) for module in modules)
    right = lines(direct)
    failures = [f"{s}: it differs from itself" for s, a, b in zip(batch, right, lines(caller, callee), strict=True)
                if a != b]
    try:
        their_caller, their_callee = (machine.assemble(module) for module in modules[:2])
        theirs = lines(their_caller, their_callee)
    except RuntimeError:
        if len(batch) > 1:
            raise
        return failures
    if theirs != right:
        sound = [s for s, a, b in zip(batch, right, theirs) if a == b]
        return failures + (cross_signatures(args, machine, folder, sound) if sound else [])
    args.compared += len(batch)
    for side, got in (("caller", lines(caller, their_callee)), ("callee", lines(their_caller, callee))):
        failures += [f"{s}: the legalized {side} is wrong" for s, a, b in zip(batch, right, got, strict=True) if a != b]
    return failures


def check_signatures(args: argparse.Namespace, machine: Machine, folder: Path) -> list[str]:
    def by_halves(batch: list[signatures.Signature]) -> list[str]:
        try:
            return cross_signatures(args, machine, folder, batch)
        except RuntimeError as error:
            half = len(batch) // 2
            return by_halves(batch[:half]) + by_halves(batch[half:]) if half else [f"{batch[0]}: {error}"]

    dice = random.Random(f"{args.seed} {args.name}")
    drawn = [signatures.draw(dice) for _ in range(args.count)]
    size = 8 if args.name == "avr" else 50  # its flash is small
    args.compared = 0
    failures = [failure for i in range(0, len(drawn), size) for failure in by_halves(drawn[i:i + size])]
    failures += ["LLVM itself passes under half of them"] * (2 * args.compared < len(drawn))
    return failures + by_halves(signatures.ODD_BYTES)


def check_va_arg(args: argparse.Namespace, machine: Machine, folder: Path) -> list[str]:
    """LLVM has no va_arg for the lists of s390x and aarch64, so front ends never write one there."""
    if machine.triple.startswith(("s390x", "aarch64")):
        return []
    head = module_head(machine)
    caller, callee = folder / "caller.ll", folder / "callee.ll"
    callers, callees, count = signatures.variadic_modules()
    caller.write_text(head + callers)
    callee.write_text(head + callees)
    run(*machine.compiler, "-O1", "-c", "-xc", "-", "-o", folder / "driver.o", stdin=signatures.variadic_driver(count))
    ours = machine.assemble(legalized(args, callee))
    programs = (machine.link(folder / "program", folder / "driver.o", machine.assemble(module), ours)
                for module in (caller, legalized(args, caller)))
    return [line for program in programs for line in machine.execute(program).splitlines() if line != "done"]


CHECKS: dict[str, Callable[[argparse.Namespace, Machine, Path], list[str]]] = {
    "routines": check_routines, "c": check_c, "signatures": check_signatures, "va_arg": check_va_arg}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", default=os.environ.get("LEGALIZE", "build/tools/legalize"))
    parser.add_argument("--target", action="append", choices=MACHINES, help="may be repeated; default: all")
    parser.add_argument("--check", action="append", choices=CHECKS, help="may be repeated; default: all")
    parser.add_argument("--count", type=int, default=16, help="of signatures for each target")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    passed = failed = 0
    for args.name in args.target or MACHINES:
        machine = MACHINES[args.name]
        if not machine.is_installed():
            print(f"SKIP {args.name}")
            continue
        for name in args.check or CHECKS:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    failures = CHECKS[name](args, machine, Path(folder))
                except RuntimeError as error:
                    failures = [str(error)]
            for failure in failures:
                print(f"FAIL {args.name} {name}: {failure}", flush=True)
            passed, failed = passed + (not failures), failed + bool(failures)
    print(f"{passed} passed, {failed} failed")
    sys.exit(1 if failed else 0 if passed else SKIPPED)


if __name__ == "__main__":
    main()
