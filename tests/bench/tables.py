"""Each measure as a table, with its summary."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from measures import LLC_PATIENCE, TARGETS, Workload

SPEED_TARGET = 18
SHORTEST_TIMED = 0.002  # seconds; llc prints four decimals
# What it is, the arguments of embedding.c, how many it does, and the target for each.
JIT_JOBS = [("from nothing to a target", "start", 1, 100_000),
            ("an i64 operation, in functions of 10", "graph 64 10", 20_000, 1_500),
            ("an i128 operation, in functions of 10", "graph 128 10", 20_000, 3_500),
            ("an i64 operation, in functions of 10,000", "graph 64 10000", 20_000, 1_000),
            ("an i128 operation, in functions of 10,000", "graph 128 10000", 20_000, 2_500),
            ("the same through `walk.h`", "walk 128 10000", 20_000, 2_500),
            ("`lgl_lower`: i64 add", "lower 64 add", 1_000, 250),
            ("`lgl_lower`: i128 add", "lower 128 add", 1_000, 600),
            ("`lgl_lower`: i128 shift", "lower 128 shl", 1_000, 2_000),
            ("`lgl_lower`: i256 multiply", "lower 256 mul", 1_000, 3_500)]
CODE_WITH_TARGET = ("shader", "narrow", "int64", "widen")
COMMAND_STEPS = {"parser": "LLVM's parser", "printer": "LLVM's printer", "reader": "bridge in", "writer": "bridge out",
                 "legalize": "legalizing"}


@dataclass
class Table:
    headings: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    ratios: dict[str, float] = field(default_factory=dict)

    def markdown(self) -> str:
        """Padded, so that it reads as well on a terminal."""
        widths = [max(map(len, column)) for column in zip(self.headings, *self.rows)]
        rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
        lines = ["| " + " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) + " |"
                 for row in (self.headings, rule, *self.rows)]
        return "\n".join(lines + [""] * bool(self.notes) + [f"- {note}" for note in self.notes])

    def summarize(self, what: str, names: tuple[str, ...]) -> None:
        """Notes the geomean, least and greatest of these ratios."""
        ratios = [self.ratios[name] for name in names if name in self.ratios]
        if not ratios:
            return
        mean, least, most = geometric_mean(ratios), min(ratios), max(ratios)
        figures = f"geomean {mean:.2f}, min {least:.2f}, max {most:.2f}" if len(ratios) > 1 else f"{mean:.2f}"
        self.notes.append(f"{what}: {figures}.")


ALL = tuple(TARGETS)
ILLEGAL = tuple(name for name in ALL if name != "legal")


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.2f}"


def whole(figure: float) -> str:
    return f"{figure:,.0f}"


def ratio_table(chosen: list[Workload], measure: Callable[[Workload], tuple[float, float]], headings: list[str],
                spell: Callable[[float], str]) -> Table:
    pairs = {workload.name: measure(workload) for workload in chosen}
    rows = [[name, spell(over), spell(under), f"{over / under:.2f}"] for name, (over, under) in pairs.items()]
    return Table(["workload", *headings], rows, ratios={name: over / under for name, (over, under) in pairs.items()})


def speed(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.speed, ["LLVM, ms", "ours, ms", "times faster"], milliseconds)
    table.summarize("Illegal workloads", ILLEGAL)
    table.summarize("Already legal code", ("legal",))
    return table


def real(chosen: list[Workload]) -> Table:
    """On the modules in $BENCH_MODULES. One that LLVM legalizes too quickly to time is left out."""
    table = Table(["module", "LLVM, ms", "ours, ms", "times faster"], [])
    folder = os.environ.get("BENCH_MODULES")
    for module in sorted(Path(folder).glob("*.bc")) if folder else []:
        theirs, ours = chosen[0].real(module)
        if theirs >= SHORTEST_TIMED:
            table.ratios[module.stem] = theirs / ours
            table.rows.append([module.stem, milliseconds(theirs), milliseconds(ours), f"{theirs / ours:.2f}"])
    table.summarize("All modules", tuple(table.ratios))
    return table


def embedding(chosen: list[Workload]) -> Table:
    rows = [[what, whole(chosen[0].embedding(job) / count), whole(target)] for what, job, count, target in JIT_JOBS]
    return Table(["job", "instructions", "target"], rows)


def work(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.work, ["LLVM", "ours", "times fewer"], whole)
    table.summarize("Illegal workloads", ILLEGAL)
    return table


def growth(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.growth, ["large blocks, ms", "small blocks, ms", "ratio"], milliseconds)
    table.summarize("All workloads", ALL)
    return table


def million(chosen: list[Workload]) -> Table:
    table = Table(["workload", "nodes in", "nodes out", "peak bytes a node", "seconds"], [])
    for workload in chosen:
        figures = workload.million()
        seconds, nodes = figures["legalize_seconds"], figures["nodes_after"]
        table.rows.append([workload.name, whole(figures["nodes_before"]), whole(nodes),
                           whole(figures["peak_bytes"] / nodes), f"{seconds:.2f}"])
    return table


def wide(chosen: list[Workload]) -> Table:
    table = Table(["operation", "target", "LLVM, ms", "ours, ms", "times faster"], [])
    for workload in chosen:
        for operation in ("mul", "udiv", "shl"):
            theirs, ours = workload.wide(operation)
            llvm = f"stopped at {LLC_PATIENCE} s" if theirs is None else milliseconds(theirs)
            ratio = "" if theirs is None else f"{theirs / ours:.2f}"
            table.rows.append([f"{operation} i65536", TARGETS[workload.name], llvm, milliseconds(ours), ratio])
    return table


def code(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.code, ["ours", "LLVM", "ratio"], whole)
    table.summarize(", ".join(f"`{name}`" for name in CODE_WITH_TARGET), CODE_WITH_TARGET)
    return table


def memory(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.memory, ["peak bytes", "output nodes", "bytes a node"], whole)
    table.summarize("All workloads", ALL)
    table.headings.append("in large blocks")
    for row, workload in zip(table.rows, chosen):
        peak, nodes = workload.memory(20_000, 2)
        row.append(f"{peak / nodes:.2f}")
    return table


def command(chosen: list[Workload]) -> Table:
    table = Table(["workload", "all steps, ms", *COMMAND_STEPS.values()], [])
    for workload in chosen:
        figures = workload.command()
        total = sum(figures[step] for step in COMMAND_STEPS)
        shares = {step: figures[step] / total for step in COMMAND_STEPS}
        llvm, bridge = shares["parser"] + shares["printer"], shares["reader"] + shares["writer"]
        cells = [f"{share:.0%}" for share in shares.values()]
        table.rows.append([workload.name, whole(total * 1000), *cells])
        table.notes.append(f"`{workload.name}`: LLVM {llvm:.0%}, the bridge {bridge:.0%}.")
    return table


def text(chosen: list[Workload]) -> Table:
    table = Table(["workload", "MB", "parse, MB/s", "print, MB/s"], [])
    for workload in chosen:
        figures = workload.text()
        size = figures["bytes"] / 1e6
        table.rows.append([workload.name, f"{size:.1f}", *(whole(size / figures[step]) for step in ("parse", "print"))])
    return table


def allocator(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.allocator, ["glibc, ms", "jemalloc, ms", "glibc / jemalloc"], milliseconds)
    table.summarize("Illegal workloads", ILLEGAL)
    return table


def threads(chosen: list[Workload]) -> Table:
    table = ratio_table(chosen, Workload.threads, ["two threads, modules/s", "one, modules/s", "ratio"],
                        "{:.1f}".format)
    table.summarize("Illegal workloads", ILLEGAL)
    return table


# name: (its table, the workloads that it takes by default)
MEASURES: dict[str, tuple[Callable[[list[Workload]], Table], tuple[str, ...]]] = {
    "real": (real, ("legal",)),
    "embedding": (embedding, ("legal",)),
    "speed": (speed, ALL),
    "growth": (growth, ALL),
    "million": (million, ("int64",)),
    "wide": (wide, ("int128",)),
    "code": (code, ALL),
    "memory": (memory, ALL),
    "command": (command, ("shader", "int64", "legal")),
    "text": (text, ("shader", "int64", "legal")),
    "allocator": (allocator, ILLEGAL),
    "threads": (threads, ("shader", "narrow", "int64")),
    "work": (work, ALL),
}
