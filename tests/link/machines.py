"""The real machine of each built-in target: its compiler, its libc and compiler runtime, and its emulator."""

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

BOARDS = Path(__file__).resolve().parent / "boards"
PICOLIBC = "/usr/lib/picolibc/riscv64-unknown-elf"


def run(*command: str | Path, stdin: str = "") -> str:
    done = subprocess.run(list(map(str, command)), input=stdin, capture_output=True, text=True, errors="replace",
                          timeout=300, check=False)
    if done.returncode:
        raise RuntimeError(f"{Path(command[0]).name} exited with {done.returncode}: {done.stderr[:600]}")
    return done.stdout


@dataclass(frozen=True)
class Machine:
    triple: str
    cpu: tuple[str, ...]  # for clang
    emulator: tuple[str, ...]
    own_compiler: tuple[str, ...] = ()  # if it is not the triple's gcc
    link_options: tuple[str, ...] = ("-static", "-Wl,-z,noexecstack", "-lm")

    @property
    def clang(self) -> tuple[str, ...]:
        return ("clang-22", f"--target={self.triple}", *self.cpu, "-w", "-fno-crash-diagnostics")

    @property
    def compiler(self) -> tuple[str, ...]:
        return self.own_compiler or (f"{self.triple}-gcc",)

    def is_installed(self) -> bool:
        return all(map(shutil.which, [self.compiler[0], *self.emulator[:1]]))

    def assemble(self, module: Path) -> Path:
        """Unoptimized, LLVM runs out of the AVR's registers."""
        run(*self.clang, "-O1" if self.triple == "avr" else "-O0", "-c", module, "-o", module.with_suffix(".o"))
        return module.with_suffix(".o")

    def link(self, program: Path, *inputs: str | Path) -> Path:
        run(*self.compiler, *inputs, *self.link_options, "-o", program)
        return program

    def execute(self, program: Path) -> str:
        if self.triple != "avr":
            return run(*self.emulator, program)
        simulator = program.with_name("avr-simulator")
        if not simulator.exists():
            run("gcc", "-w", BOARDS / "avr-simulator.c", "-lsimavr", "-o", simulator)
        return run(simulator, program)


MACHINES = {
    "s390x": Machine("s390x-linux-gnu", ("-march=z10",), ("qemu-s390x",), ("s390x-linux-gnu-gcc", "-march=z10")),
    "s390x-z13": Machine("s390x-linux-gnu", ("-march=z13",), ("qemu-s390x",), ("s390x-linux-gnu-gcc", "-march=z13")),
    "x86-64": Machine("x86_64-linux-gnu", (), ("qemu-x86_64",)),
    "x86-64-v3": Machine("x86_64-linux-gnu", ("-march=x86-64-v3",), ("qemu-x86_64", "-cpu", "max"),
                         ("x86_64-linux-gnu-gcc", "-march=x86-64-v3")),
    "i686": Machine("i686-linux-gnu", ("-march=i686",), ("qemu-i386",)),
    "aarch64": Machine("aarch64-linux-gnu", ("-fno-global-isel",), ("qemu-aarch64",)),
    "arm": Machine("arm-linux-gnueabihf", ("-march=armv7-a", "-mfpu=vfpv3-d16"), ("qemu-arm",)),
    "riscv64": Machine("riscv64-linux-gnu", ("-march=rv64gc",), ("qemu-riscv64",)),
    "riscv32": Machine("riscv32-unknown-elf", ("-march=rv32imac", "-isystem", f"{PICOLIBC}/include"), ("qemu-riscv32",),
                       ("riscv64-unknown-elf-gcc", "-march=rv32imac", "-mabi=ilp32", "-isystem", f"{PICOLIBC}/include"),
                       ("-nostdlib", "-Wl,--no-relax", str(BOARDS / "riscv32.c"), f"-L{PICOLIBC}/lib/rv32imac/ilp32",
                        "-lm", "-lc", "-lgcc")),
    "wasm32": Machine("wasm32-wasi", (), ("node", "--no-warnings", str(BOARDS / "wasi.js")),
                      ("clang-22", "--target=wasm32-wasi", "-w"),
                      ("-Wl,--fatal-warnings", str(BOARDS / "wasi.c"), "-lm")),
    "avr": Machine("avr", ("-mmcu=atmega1284p",), ("simavr",), ("avr-gcc", "-mmcu=atmega1284p"),
                   (str(BOARDS / "avr.c"), "-lm")),
}
