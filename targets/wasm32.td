// WebAssembly with 32-bit memory, and no SIMD.
include "Target.td"

class Wasm32 : Target {
  let Triple = "wasm32";
  let CPU = "generic";
  let DataLayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";

  let Legal = [i32, i64, float, double];
  let SeparateSpaces = [1, 10, 20];
  let AtomicBits = 64;
  let UnalignedAtomics = true;
  let Lacks = [Ops<HighMultiply>];
  let VectorLacks = RarelyVectorized;

  let Convention = [
    "vector: each-lane",
    "variadic: align=4..65535 stack=4..8",
    "result: integer-registers=1 spill"
  ];

  // compiler-rt's and wasi-libc's, which has no roundeven.
  defvar libm = !filter(stem, LibmRoutines<[""]>.All, !ne(stem, "roundeven"));
  let Routines = IntegerRoutines<["ti"]>.All # !filter(name, SoftFloatRoutines<["si", "di", "ti"]>.All,
                                                       !and(!ne(name, "roundeven"), !ne(name, "roundevenf")));
  let RenamedRoutines = [Renamed<Joined<libm, ["f128"]>.All, Joined<libm, ["l"]>.All>];
}
