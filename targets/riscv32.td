// RV32IMA, with no float registers.
include "Target.td"

class RISCV32 : Target {
  let Triple = "riscv32-unknown-unknown-elf";
  let CPU = "generic-rv32";
  let DataLayout = "e-m:e-p:32:32-i64:64-n32-S128";

  let Legal = [i32];
  let AtomicBits = 32;
  let VectorLacks = RarelyVectorized;

  let Convention = [
    "vector: each-lane",
    "argument integer-parts parts=3..: parts-by-pointer",
    "variadic aligned=8 bits=33..64: even",
    "argument integer-parts parts=2: align=4..256",
    "argument: integer-registers=8 stack=4",
    "result: integer-registers=2 spill"
  ];

  // libgcc's and picolibc's, whose fma, sqrtl, ceil and trunc are not exact. Its other roundings are left out too.
  defvar floats = ["sf", "df", "tf"];
  defvar libml = Transcendental # ["fmod", "frexp", "ldexp"];
  defvar libm = libml # ["sqrt"];
  let Routines = !listconcat(IntegerRoutines<["si", "di"]>.All, FloatRoutines<floats>.All, PowiRoutines<floats>.All,
                             ResizeRoutines<["sf"], ["df"]>.All, ResizeRoutines<["sf", "df"], ["tf"]>.All,
                             ConversionRoutines<floats, ["si", "di"]>.All, Joined<libm, ["f", ""]>.All);
  let RenamedRoutines = [Renamed<Joined<libml, ["f128"]>.All, Joined<libml, ["l"]>.All>];
}
