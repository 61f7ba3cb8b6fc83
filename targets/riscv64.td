// RV64GC under the LP64D ABI.
include "Target.td"

class RISCV64 : Target {
  let Triple = "riscv64-unknown-linux-gnu";
  let CPU = "generic-rv64";
  let DataLayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128";

  let Legal = [i64, float, double];
  let PointerBits = 64;
  let CompareResultBits = 64;
  let AtomicBits = 64;
  let VectorLacks = RarelyVectorized;

  let IndirectArgumentBits = 128;
  let IndirectResultBits = 128;
  let Pairs = PairsEvenVariadic;
  let IntegerRegisters = 8;
  let FloatRegisters = 8;
  let Carriers = [Carrier<half, float, FillNaNBox>, Carrier<bfloat, float, FillNaNBox>];
  let Convention = [
    "scalar !lane type=half|bfloat: as=float nan-boxed",
    "vector: each-lane",
    "argument integer-parts parts=3..: parts-by-pointer",
    "variadic aligned=16 bits=65..128: even",
    "argument integer-parts parts=2: align=8..256",
    "argument !variadic float-parts: float-registers=8",
    "argument: integer-registers=8 stack=8",
    "result: integer-registers=2 spill"
  ];

  let Routines = !listconcat(IntegerRoutines<["di", "ti"]>.All, FloatRoutines<["tf"]>.All,
                             ResizeRoutines<["sf", "df"], ["tf"]>.All,
                             ConversionRoutines<["sf", "df", "tf"], ["ti"]>.All,
                             ConversionRoutines<["tf"], ["si", "di"]>.All,
                             PowiRoutines<["sf", "df", "tf"]>.All, LibmRoutines<["f", ""]>.All);
  let RenamedRoutines = [LongDouble<"f128">];
}
