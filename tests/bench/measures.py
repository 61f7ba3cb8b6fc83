"""How each figure is taken, for one workload. docs/performance.md gives the methods in words."""

import json
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import workloads

TARGETS = {"shader": "s390x", "int128": "s390x", "narrow": "riscv64", "int64": "riscv32", "carry": "avr",
           "widen": "s390x-z13", "legal": "s390x"}
LEGALIZE_ONLY = ["-O0", "-fast-isel=false", "-global-isel=false", "-combiner-disabled", "-disable-verify",
                 "-stop-after=finalize-isel", "-filetype=null"]
TIMER = re.compile(r"([\d.]+) \(\s*[\d.]+%\)\s+Type Legalization(?: 2)?$", re.M)
LLC_PATIENCE = 5  # seconds, for a very wide operation
STACK_BYTES = 256 * 1024

generate = cache(workloads.generate)


def run(*command: str | Path, seconds: float | None = None) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, timeout=seconds)
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} failed: {(done.stderr.strip().splitlines() or [''])[0]}")
    return done.stdout + done.stderr


class Workload:
    def __init__(self, name: str, tool: str, probe: str, folder: Path) -> None:
        triple, cpu, _ = workloads.WORKLOADS[name]
        self.name, self.probe_path, self.folder = name, probe, folder
        self.llc = ["llc-22", f"-mtriple={triple}", f"-mcpu={cpu}"] + ["-mattr=+m"] * triple.startswith("riscv")
        self.output = folder / "legal.ll"
        self.tool = [tool, f"--target={TARGETS[name]}"]
        self.legalize = [*self.tool, "--emit=llvm", "-o", str(self.output)]

    def source(self, size: int, functions: int | None = None) -> Path:
        path = self.folder / f"{self.name}-{size}.ll"
        path.write_text("".join(re.findall(r"define .*?\n}\n", generate(self.name, size), re.S)[:functions]))
        return path

    def dag(self, source: Path, *options: str) -> Path:
        path = source.with_suffix(".dag")
        run(*self.tool, *options, source, "-o", path)
        return path

    def statistics(self, *command: str | Path) -> dict[str, float]:
        """Without the huge pages that the command asks for, since an embedder has none."""
        run("env", "MALLOC_CONF=thp:never", *command, f"--stats={self.folder / 'stats.json'}")
        return dict(json.loads((self.folder / "stats.json").read_text()))

    def our_seconds(self, source: Path) -> float:
        return self.statistics(*self.legalize, source)["legalize_seconds"]

    def llvm_seconds(self, source: Path, patience: float | None = None) -> float:
        return sum(map(float, TIMER.findall(run(*self.llc, *LEGALIZE_ONLY, "-time-passes", source, seconds=patience))))

    def probe(self, mode: str, source: Path) -> dict[str, float]:
        """Each figure's best of three runs. In a run with two threads, the slower one counts."""
        def once() -> dict[str, float]:
            lines = run(self.probe_path, mode, TARGETS[self.name], source).splitlines()
            return dict(sorted((name, float(figure)) for name, figure in map(str.split, lines)))

        runs = [once() for _ in range(3)]
        return {name: min(figures[name] for figures in runs) for name in runs[0]}

    def speed(self) -> tuple[float, float]:
        source = self.source(200, 100)
        pairs = [(self.llvm_seconds(source), self.our_seconds(source)) for _ in range(3)]
        return min(theirs for theirs, _ in pairs), min(ours for _, ours in pairs)

    def real(self, module: Path) -> tuple[float, float]:
        """For any NAME.TARGET.bc. LLVM's time is 0 if either side refuses it."""
        target = module.suffixes[0][1:]
        llc = ["llc-22", *LEGALIZE_ONLY, "-time-passes", *["-mattr=+m,+a,+f,+d"] * (target == "riscv64"), str(module)]
        ours = [self.tool[0], f"--target={target}", "-o", "/dev/null", str(module)]
        if any(subprocess.run(command, capture_output=True, check=False).returncode for command in (ours, llc)):
            return 0, 0
        return (min(sum(map(float, TIMER.findall(run(*llc)))) for _ in range(3)),
                min(self.statistics(*ours)["legalize_seconds"] for _ in range(3)))

    def count(self, function: str, *command: str | Path) -> int:
        """The instructions that the command executes inside that function."""
        said = run("valgrind", "--tool=callgrind", f"--callgrind-out-file={self.folder / 'callgrind.out'}",
                   f"--toggle-collect={function}", *command)
        return int(re.findall(r"Collected : (\d+)", said)[0]) or sys.exit(f"{command[0]} never entered {function}")

    def embedding(self, job: str) -> int:
        return self.count("measure", Path(self.probe_path).with_name("embedding"), *job.split())

    def work(self) -> tuple[float, float]:
        source = self.source(200, 5)
        return (self.count("llvm::SelectionDAG::LegalizeTypes()", *self.llc, *LEGALIZE_ONLY, source),
                self.count("lgl_legalize", *self.legalize, source))

    def growth(self) -> tuple[float, float]:
        large, small = self.source(20_000, 2), self.source(200, 200)
        return min(self.our_seconds(large) for _ in range(3)), min(self.our_seconds(small) for _ in range(3))

    def code(self) -> tuple[float, float]:
        def instructions(path: Path) -> int:
            return len(re.findall(r"^\t[a-z]", run(*self.llc, "-O2", path, "-o", "-"), re.M))

        source = self.source(60, 20)
        run(*self.legalize, source)
        run("opt-22", "-S", "-passes=always-inline,globaldce", self.output, "-o", self.folder / "inlined.ll")
        return instructions(self.folder / "inlined.ll"), instructions(source)

    def memory(self, size: int = 200, functions: int = 100) -> tuple[float, float]:
        figures = self.statistics(*self.legalize, self.source(size, functions))
        return figures["peak_bytes"], figures["nodes_after"]

    def million(self) -> dict[str, float]:
        return self.statistics("prlimit", f"--stack={STACK_BYTES}", *self.tool, self.source(1_000_000),
                               "-o", self.folder / "million.dag")

    def command(self) -> dict[str, float]:
        """The seconds of each step of the command."""
        return self.probe("bridge", self.source(200))

    def text(self) -> dict[str, float]:
        legalized = self.dag(self.source(200, 100))
        return {**self.probe("text", legalized), "bytes": legalized.stat().st_size}

    def allocator(self) -> tuple[float, float]:
        source = self.dag(self.source(200, 100), "--no-legalize")
        return self.probe("glibc", source)["legalize"], self.probe("legalize", source)["legalize"]

    def threads(self) -> tuple[float, float]:
        """Modules a second, with two threads and with one."""
        source = self.dag(self.source(200), "--no-legalize")
        return 2 / self.probe("threads", source)["legalize"], 1 / self.probe("legalize", source)["legalize"]

    def wide(self, operation: str) -> tuple[float | None, float]:
        """LLVM's seconds, or None if llc outlasts our patience; and ours."""
        source = self.folder / "wide.ll"
        source.write_text(workloads.module([workloads.wide(operation, 65536)]))
        ours = min(self.our_seconds(source) for _ in range(3))
        try:
            return self.llvm_seconds(source, LLC_PATIENCE), ours
        except subprocess.TimeoutExpired:
            return None, ours
