#!/usr/bin/env python3
"""Measures how often `legalize verify` notices that one operation of a legalized function has been changed.

Some changes make no difference, as in a lane that is later dropped. One that goes unnoticed has no effect if LLVM's
optimizer makes the same code with it as without it. Some of those that count as missed have none either.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

EXIT_WRONG = 3
SHADERS = Path(__file__).with_name("shaders.c")
COMPILER = ["clang-22", "--target=s390x-linux-gnu", "-march=z10", "-O2", "-S", "-emit-llvm"]
OPTIMIZER = ["opt-22", "-S", "-passes=default<O3>,strip", "-vectorize-slp=false", "-vectorize-loops=false"]
SWAPS = [("add", "sub"), ("and", "or"), ("xor", "and"), ("shl", "lshr"), ("ashr", "lshr"), ("mul", "add"),
         ("fadd", "fsub"), ("fmul", "fadd"), ("fdiv", "fmul"), ("smin", "smax"), ("umin", "umax"), ("sext", "zext"),
         ("eq", "ne"), ("ult", "uge"), ("ugt", "ule"), ("slt", "sge"), ("sgt", "sle"), ("olt", "oge"), ("ogt", "ole")]
CHANGES = {**{new: old for old, new in SWAPS}, **dict(SWAPS)}
OPERATION = re.compile(r" = (?:[if]cmp\w* )?(\w+)(?: nuw| nsw| exact| disjoint| nneg)* ")


def mutate(line: str) -> str | None:
    """The line with another operation or test, and without flags, which the new one may not take."""
    found = OPERATION.search(line)
    if not found or found[1] not in CHANGES:
        return None
    return f"{line[:found.start(1)]}{CHANGES[found[1]]} {line[found.end():]}"


def function_names(text: str) -> list[str]:
    return re.findall(r"^function @([\w.$]+)\(.*\{$", text, re.MULTILINE)


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def optimized(tool: str, graph: Path) -> str:
    """Every function is made external first, or the optimizer would delete one that nothing calls."""
    code = run(tool, "--no-legalize", "--emit=llvm", graph)
    code = re.sub(r"^define (internal|private|linkonce\w*) ", "define ", code, flags=re.MULTILINE)
    return subprocess.run(OPTIMIZER, input=code, check=True, stdout=subprocess.PIPE, text=True).stdout


def is_noticed(tool: str, options: list[str], mutant: Path) -> bool:
    verdict = subprocess.run([tool, "verify", *options, str(mutant)], capture_output=True, text=True, check=False)
    if verdict.stderr:
        sys.exit(verdict.stderr)
    return verdict.returncode == EXIT_WRONG


def measure(args: argparse.Namespace, name: str, mutant: Path) -> Counter[str]:
    """Counts the changes to one function by what came of them."""
    options = [f"--function={name}", *([f"--target={args.target}"] if args.target else []), args.module]
    lines = run(args.tool, *options).splitlines()
    first = next(i for i, line in enumerate(lines) if line.startswith(f"function @{name}("))
    places = [i for i in range(first, lines.index("}", first)) if mutate(lines[i])]
    chosen = random.Random(f"{args.seed} {name}").sample(places, min(args.count, len(places)))
    mutant.write_text("\n".join([*lines, ""]), encoding="utf-8")
    unchanged = optimized(args.tool, mutant)
    outcomes: Counter[str] = Counter()
    for i in chosen:
        mutant.write_text("\n".join([*lines[:i], mutate(lines[i]) or "", *lines[i + 1:], ""]), encoding="utf-8")
        outcome = ("noticed" if is_noticed(args.tool, options, mutant)
                   else "harmless" if optimized(args.tool, mutant) == unchanged else "missed")
        outcomes[outcome] += 1
        if args.missed and outcome == "missed":
            print(f"missed in @{name}: {lines[i].strip()}", file=sys.stderr)
    return outcomes


def row(title: str, outcomes: Counter[str]) -> str:
    noticed, missed, harmless = outcomes["noticed"], outcomes["missed"], outcomes["harmless"]
    shares = [f"{noticed / whole:.0%}" if whole else "" for whole in (noticed + missed + harmless, noticed + missed)]
    return f"| {title} | {noticed} | {missed} | {harmless} | {' | '.join(shares)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", nargs="?", default=SHADERS, help=f"LLVM IR, .dag or C; default: {SHADERS.name}")
    parser.add_argument("--tool", default=os.environ.get("LEGALIZE", "build/tools/legalize"),
                        help="default: %(default)s")
    parser.add_argument("--target", help="default: the module's")
    parser.add_argument("--count", type=int, default=20, help="changes to each function; default: %(default)s")
    parser.add_argument("--seed", type=int, default=0, help="chooses the operations")
    parser.add_argument("--missed", action="store_true", help="list each operation whose change went unnoticed")
    args = parser.parse_args()
    print("| Function | Noticed | Missed | No effect | Share of all | Without the last |\n|---|---|---|---|---|---|")
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        if str(args.module).endswith(".c"):
            source, args.module = args.module, Path(folder, "module.ll")
            run(*COMPILER, source, "-o", args.module)
        for name in function_names(run(args.tool, "--no-legalize", args.module)):
            outcomes = measure(args, name, Path(folder, "mutant.dag"))
            print(row(f"`{name}`", outcomes), flush=True)
            total += outcomes
    print(row("all", total))


if __name__ == "__main__":
    main()
