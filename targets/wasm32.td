// WebAssembly with 32-bit memory, and no SIMD.
include "Target.td"

class Wasm32 : Target {
  let Triple = "wasm32";
  let CPU = "generic";
  let DataLayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20";

  let Legal = [i32, i64, float, double];
  let SeparateSpaces = [1, 10, 20];
  let AtomicBits = 64;
  let Lacks = [Ops<HighMultiply>];
  let VectorLacks = RarelyVectorized;

  let Routines = IntegerRoutines<["ti"]>.All # SoftFloatRoutines<["si", "di", "ti"]>.All;
  let RenamedRoutines = [LongDouble<"f128">];
}
